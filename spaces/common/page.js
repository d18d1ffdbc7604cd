// What every page's script starts with. Gradio gives it `element`, and page.py gives it COMPONENT.
// Gradio's `server` and `upload` are passed over, since neither can be cancelled or tells a refusal from a cut.
const API = gradio_config.root.replace(/\/$/, "") + gradio_config.api_prefix;
const RETRY_MS = 1000;
const RETRIES = 120;

const find = (selector) => element.querySelector(selector);
const findAll = (selector) => [...element.querySelectorAll(selector)];
const result = find(".result");
const hint = find(".message").textContent.trim();

/** A failure whose message is for the reader. */
class Refusal extends Error {}

/** Show one line about the page's state, in place of the last. `kind` is "empty", "busy" or "error". */
function say(text = "", kind = "") {
  const line = Object.assign(document.createElement("p"), { textContent: text, className: kind });
  line.role = kind === "error" ? "alert" : "status";
  find(".message").replaceChildren(...(text ? [line] : []));
}

let running = new AbortController();

/** Take back the last question, so that its reply is never shown. */
function takeBack() {
  running.abort();
  running = new AbortController();
  return running.signal;
}

/** Run `task(signal)` in place of the last one. It must check the signal after each wait, as `post` does. */
async function latest(task) {
  const signal = takeBack();
  try {
    await task(signal);
  } catch (error) {
    if (signal.aborted) return;
    say(error instanceof Refusal ? error.message : "Something went wrong on this page. Try again.", "error");
  }
}

/** The server's JSON reply. What the network cuts off is sent again. */
async function post(route, options, signal) {
  for (let tries = 0; tries < RETRIES; tries++) {
    const response = await fetch(`${API}/${route}`, { method: "POST", signal, ...options }).catch(() => null);
    const reply = response?.ok && (await response.json().catch(() => null));
    signal.throwIfAborted();
    if (reply) return reply;
    if (response?.status === 413) throw new Refusal("This is more than the server takes at once.");
    // A proxy answers 502 to 504 for a server that it cannot reach.
    if (response && !response.ok && ![502, 503, 504].includes(response.status)) {
      throw new Refusal(`The server could not do this (error ${response.status}). Try again.`);
    }
    say("The connection was lost. Trying again…", "error");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  signal.throwIfAborted();
  throw new Refusal("The server cannot be reached. What you entered is kept: try again once it is back.");
}

/** Put a question to the page's `answer` in Python. */
function ask(data, signal) {
  const body = JSON.stringify({ data, component_id: COMPONENT, fn_name: "ask", session_hash: "page" });
  return post("component_server", { body, headers: { "Content-Type": "application/json" } }, signal);
}
