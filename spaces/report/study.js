// The Report page. It holds one open study, and keeps the screen true by three rules:
//   1. When the study's films change, the result goes at once, before anything is sent.
//   2. Only the reply to the latest question is shown.
//   3. A reply brings its films and its draft together.
const form = find("form.study");
const { indication, overrule } = form.elements;
const MAX_FILES = Number(form.dataset.maxFiles);
const MAX_MB = Number(form.dataset.maxMb);
const JOIN_OFFER = " If it is the last patient's, press “Join with the previous study”.";
const hint = find(".message").textContent.trim();

/** A film is {name, file}, and gets its `path` once the server has it. */
function newStudy(films, more = {}) {
  const uploads = { controller: new AbortController(), of: new Map() };
  return { films, founders: [...films], indication: "", edits: {}, previous: null, uploads, ...more };
}

let study = newStudy([]);

function replaceStudy(next) {
  study.uploads.controller.abort();
  study.previous = null;
  study = next;
  indication.value = study.indication;
  overrule.checked = Boolean(study.overrule);
  filmsChanged();
}

/** An indication that was written afresh, and not applied to the open study, is for the next. Any other is not. */
function typedForNextStudy() {
  return study.retyped || !study.films.length ? indication.value.trim() : "";
}

function begin(films) {
  const previous = [study.films, films].every((its) => its.some((film) => film.file)) ? study : null;
  replaceStudy(newStudy(films, { indication: typedForNextStudy(), previous }));
}

function add(films) {
  if (!study.films.length) return begin(films);
  study.films = [...study.films, ...films];
  Object.assign(study, { indication: indication.value, retyped: false });
  filmsChanged();
}

function remove(film) {
  study.films = study.films.filter((other) => other !== film);
  // With none of its first films left, it may be another patient's.
  if (study.founders.some((first) => study.films.includes(first))) filmsChanged();
  else replaceStudy(newStudy(study.films));
}

function joinPrevious() {
  const { previous } = study;
  replaceStudy(
    newStudy([...previous.films, ...study.films], {
      founders: (previous.lateralAlone ? study : previous).founders,
      indication: indication.value.trim() || previous.indication,
      edits: { ...previous.edits, ...study.edits },
      overrule: previous.overrule,
    }),
  );
}

function filmsChanged() {
  result.replaceChildren();
  study.shownIndication = null;
  find(".open-study").hidden = !study.films.length;
  find("[data-action=join]").hidden = !study.previous;
  find(".files").replaceChildren(...study.films.map(fileItem));
  refresh();
}

function fileItem(film) {
  const item = Object.assign(document.createElement("li"), { textContent: film.name });
  const button = { type: "button", textContent: "×", ariaLabel: `Remove ${film.name}`, onclick: () => remove(film) };
  item.append(Object.assign(document.createElement("button"), button));
  return item;
}

function checkLimits(films) {
  if (films.length > MAX_FILES) {
    throw new Refusal(`This study has ${films.length} files, and the limit is ${MAX_FILES}. Remove some.`);
  }
  const megabytes = films.reduce((sum, film) => sum + (film.file?.size ?? 0), 0) / 2 ** 20;
  if (megabytes > MAX_MB) {
    throw new Refusal(`This study is too big: ${Math.ceil(megabytes)} MB, and the limit is ${MAX_MB} MB.`);
  }
}

async function upload(film, signal) {
  // To `fetch`, a file that cannot be read looks like a lost connection.
  await film.file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Refusal(`${film.name} cannot be read. It is a folder, or it has been moved or changed.`);
  });
  const body = new FormData();
  body.append("files", film.file, "film");
  [film.path] = await post("upload", { body }, signal);
}

/** An upload belongs to its study, so a new question about the same study does not start it again. */
function send(film, { controller, of }) {
  if (!of.has(film)) of.set(film, upload(film, controller.signal).finally(() => of.delete(film)));
  return of.get(film);
}

async function askForDraft(signal) {
  const { films, previous, uploads } = study;
  const unsent = films.filter((film) => !film.path);
  if (unsent.length) say(`Sending ${unsent.map((film) => film.name).join(", ")}…`, "busy");
  await Promise.all(unsent.map((film) => send(film, uploads)));
  signal.throwIfAborted();

  say(result.firstChild ? "Rewriting the report…" : "Drafting the report…", "busy");
  const sent = (films) => films.filter((film) => film.path).map(({ name, path }) => ({ name, path }));
  const inputs = {
    films: sent(films),
    indication: study.indication,
    adapters: new FormData(form).getAll("adapters"),
    ignore_tags: Boolean(study.overrule),
  };
  const key = JSON.stringify(inputs);
  const drafted = study.drafted?.key === key ? study.drafted.triples : null;
  const earlier = sent(previous?.films ?? []).slice(0, MAX_FILES);
  const reply = await ask({ ...inputs, edits: study.edits, drafted, previous: earlier }, signal);
  signal.throwIfAborted();
  if (reply.drafted) study.drafted = { key, triples: reply.drafted };
  return { ...reply, indication: inputs.indication };
}

function refresh() {
  result.ariaBusy = "true";
  showIndicationHint();
  latest(async (signal) => {
    if (!study.films.length) return say(hint, "empty");
    checkLimits(study.films);
    let reply = await askForDraft(signal);
    if (reply.expired) {
      for (const film of study.films) if (film.file) delete film.path;
      reply = await askForDraft(signal);
    }
    study.lateralAlone = reply.lateral;
    // A lateral film that comes alone, first or second, is joined unasked only where the tags show one study.
    if (reply.belong && (study.lateralAlone || study.previous.lateralAlone)) return joinPrevious();
    if (!reply.html) {
      result.replaceChildren();
      const offer = reply.lateral && study.previous ? JOIN_OFFER : "";
      throw new Refusal((reply.error ?? "The server is too busy to keep these films. Try again.") + offer);
    }
    show(reply.html);
    study.shownIndication = reply.indication;
    showIndicationHint();
    result.ariaBusy = "false";
    say();
  });
}

/** A part that has not changed is left alone, so that a reply closes no menu and keeps the chosen heat map. */
function show(html) {
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html }).content;
  const parts = [...fresh.querySelectorAll("[data-part]")];
  const rowsOf = (part) => [part.textContent, ...[...part.querySelectorAll("select")].map((menu) => menu.value)].join();
  const focused = document.activeElement?.ariaLabel;
  for (const part of parts) part.source = part.innerHTML;
  if (!result.firstChild) result.append(fresh);
  for (const part of parts) {
    const old = find(`[data-part=${part.dataset.part}]`);
    const same = part.dataset.part === "rows" ? rowsOf(old) === rowsOf(part) : old.source === part.source;
    if (!same) old.replaceWith(part);
  }
  const control = findAll("[aria-label]").find((each) => each.ariaLabel === focused);
  control?.focus({ preventScroll: true });
  showHeatMap();
}

function showHeatMap() {
  const label = find("[name=heat-map]:checked").value;
  for (const layer of findAll(".heat")) layer.hidden = layer.dataset.label !== label;
}

function showIndicationHint() {
  const unused = study.shownIndication != null && indication.value.trim() !== study.shownIndication.trim();
  const next = typedForNextStudy() ? ", or drop in the study that it is for" : "";
  find(".indication small").textContent = unused ? `Not in this draft. Press Enter to use it${next}.` : "";
}

function edit(subject, fact) {
  study.edits[subject] = fact;
  refresh();
}

async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.text);
    button.textContent = "Copied";
  } catch {
    // Browsers give the clipboard only to localhost and HTTPS.
    getSelection().selectAllChildren(button.closest(".draft"));
    button.textContent = "Press Ctrl-C";
  }
}

const filmsOf = (files) => [...files].map((file) => ({ name: file.name, file }));

function onChoice(picker, use) {
  picker.addEventListener("change", () => {
    if (picker.files.length) use(filmsOf(picker.files));
    picker.value = ""; // Or choosing the same file again would do nothing.
  });
}

const morePicker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
onChoice(find("input[type=file]"), begin);
onChoice(morePicker, add);

// A file that misses the drop zone would otherwise replace the whole page.
for (const kind of ["dragover", "drop"]) {
  window.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (kind !== "drop" || !element.checkVisibility()) return;
    (event.target.closest?.(".open-study") ? add : begin)(filmsOf(event.dataTransfer.files));
  });
}

const actions = {
  sample: ({ dataset: { name, path } }) => begin([{ name, path }]),
  add: () => morePicker.click(),
  join: joinPrevious,
  close: () => replaceStudy(newStudy([])),
  copy,
  enlarge: (button) => findAll(".pictures button").forEach((each) => each.classList.toggle("large", each === button)),
  undo() {
    study.edits = {};
    refresh();
  },
  "remove-fact"(button) {
    const row = button.closest(".fact");
    row.remove();
    edit(row.dataset.subject, null);
  },
};

element.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  actions[button?.dataset.action]?.(button);
});

element.addEventListener("change", ({ target }) => {
  const row = target.closest(".fact");
  if (row) {
    edit(row.dataset.subject, Object.fromEntries([...row.querySelectorAll("select")].map((m) => [m.name, m.value])));
  } else if (target.dataset.adds && target.value) {
    edit(target.value, { status: target.dataset.adds });
    target.value = "";
  } else if (target.name === "heat-map") {
    showHeatMap();
  } else if (target.type === "checkbox") {
    study.overrule = overrule.checked;
    refresh();
  }
});

// What is typed while a study's first draft is on its way, or under its refusal, is that study's.
indication.addEventListener("beforeinput", () => {
  const afresh = indication.selectionEnd - indication.selectionStart === indication.value.length;
  study.retyped ||= afresh && study.shownIndication != null;
});

indication.addEventListener("input", () => {
  if (study.shownIndication == null && !study.retyped) study.indication = indication.value;
  showIndicationHint();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!study.films.length) return say("Drop in a film first, or try the sample.", "error");
  Object.assign(study, { indication: indication.value, retyped: false });
  refresh();
});
