// A page that sends a form and shows the reply. The form stands beside the result, or is itself the last result.

function forgetResult() {
  takeBack();
  result.replaceChildren();
  say(hint, "empty");
}

// A result never stands beside a text that it was not made from.
element.addEventListener("input", ({ target }) => result.contains(target) || forgetResult());

element.addEventListener("submit", (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  if (submitter?.dataset.example) form.elements.report.value = submitter.dataset.example;
  const fields = Object.fromEntries(new FormData(form, submitter));
  form.inert = result.contains(form);
  if (!form.inert) {
    forgetResult();
    say("Reading the report…", "busy");
  }
  latest(async (signal) => {
    const reply = await ask(fields, signal).finally(() => (form.inert = false));
    signal.throwIfAborted();
    if (reply.error) throw new Refusal(reply.error);
    result.innerHTML = reply.html;
    say();
    result.querySelector("[autofocus]")?.focus();
  });
});
