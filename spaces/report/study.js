// The Report page. It holds one open study, and keeps the screen true by four rules:
//   1. When the study's films change, the result goes at once, before anything is sent.
//   2. Only the reply to the latest question is shown.
//   3. A reply brings its films and its draft together.
//   4. The open study and the next each have a field for their indication. Text moves only when a study begins.
const next = find("form.next");
const form = find("form.study");
const MAX_FILES = Number(form.dataset.maxFiles);
const MAX_MB = Number(form.dataset.maxMb);
const JOIN_OFFER = " If it is the last patient's, press “Join with the previous study”.";

/** A film is {name, file}, and gets its `path` once the server has it. */
function newStudy(films, more = {}) {
  const uploads = { controller: new AbortController(), of: new Map() };
  return { films, founders: [...films], indication: "", prior: "", ignore_tags: false, edits: {}, previous: null, uploads, ...more };
}

let study = newStudy([]);

const isEdited = () => Object.keys(study.edits).length > 0;
const mayClose = () => !isEdited() || confirm("Close the open study, and discard your edits to its report?");
window.addEventListener("beforeunload", (event) => isEdited() && event.preventDefault());

function replaceStudy(other) {
  study.uploads.controller.abort();
  study.previous = null;
  study = other;
  for (const name of ["indication", "prior"]) form.elements[name].value = study[name];
  form.elements.ignore_tags.checked = study.ignore_tags;
  filmsChanged();
}

function begin(films) {
  if (!mayClose()) return;
  const previous = [study.films, films].every((its) => its.some((film) => film.file)) ? study : null;
  replaceStudy(newStudy(films, { indication: next.elements.indication.value.trim(), previous }));
  next.elements.indication.value = "";
}

function add(films) {
  study.films = [...study.films, ...films];
  filmsChanged();
}

function remove(film) {
  const films = study.films.filter((other) => other !== film);
  if (study.founders.some((first) => films.includes(first))) {
    study.films = films;
    filmsChanged();
  } else if (mayClose()) {
    replaceStudy(newStudy(films)); // With none of its first films left, it may be another patient's.
  }
}

function joinPrevious() {
  const { previous } = study;
  replaceStudy(
    newStudy([...previous.films, ...study.films], {
      founders: (previous.lateralAlone ? study : previous).founders,
      indication: [...new Set([previous.indication, study.indication])].filter(Boolean).join("; "),
      edits: { ...previous.edits, ...study.edits },
      prior: previous.prior || study.prior,
      ignore_tags: previous.ignore_tags,
    }),
  );
}

function filmsChanged() {
  result.replaceChildren();
  for (const each of findAll(".when-open")) each.hidden = !study.films.length;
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
  const { films, previous, uploads, indication, prior, ignore_tags } = study;
  const unsent = films.filter((film) => !film.path);
  if (unsent.length) say(`Sending ${unsent.map((film) => film.name).join(", ")}…`, "busy");
  await Promise.all(unsent.map((film) => send(film, uploads)));
  signal.throwIfAborted();

  say(result.firstChild ? "Rewriting the report…" : "Drafting the report…", "busy");
  const sent = (films) => films.filter((film) => film.path).map(({ name, path }) => ({ name, path }));
  const inputs = { films: sent(films), indication, prior, ignore_tags, adapters: new FormData(next).getAll("adapters") };
  const key = JSON.stringify(inputs);
  const drafted = study.drafted?.key === key ? study.drafted.triples : null;
  const earlier = sent(previous?.films ?? []).slice(0, MAX_FILES);
  const reply = await ask({ ...inputs, edits: study.edits, drafted, previous: earlier }, signal);
  signal.throwIfAborted();
  if (reply.drafted) study.drafted = { key, triples: reply.drafted };
  return reply;
}

function refresh() {
  result.ariaBusy = "true";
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
    // An indication that came with the second film may have been typed for the next patient.
    const oneStudy = reply.belong && !study.indication;
    if (oneStudy && (study.lateralAlone || study.previous.lateralAlone)) return joinPrevious();
    if (!reply.html) {
      result.replaceChildren();
      const offer = reply.lateral && study.previous ? JOIN_OFFER : "";
      throw new Refusal((reply.error ?? "The server is too busy to keep these films. Try again.") + offer);
    }
    show(reply.html);
    result.ariaBusy = "false";
    say();
  });
}

/** A part that has not changed is left alone, so that a reply closes no menu and keeps the chosen heat map. */
function show(html) {
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html }).content;
  const parts = [...fresh.querySelectorAll("[data-part]")];
  const focused = document.activeElement?.ariaLabel;
  const settled = (field) => (field.type === "text" && field.ariaLabel === focused ? "" : field.value);
  const rowsOf = (part) => [part.textContent, ...[...part.querySelectorAll("[name]")].map(settled)].join();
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

function enlarge(picture) {
  for (const each of findAll(".pictures button")) each.classList.toggle("large", each === picture);
}

/** A heat map that has just been chosen brings its film to the front. */
function showHeatMap() {
  const label = find("[name=heat-map]:checked").value;
  for (const layer of findAll(".heat")) {
    if (layer.hidden && layer.dataset.label === label) enlarge(layer.parentElement);
    layer.hidden = layer.dataset.label !== label;
  }
}

/** Change some fields of a fact. Its row is read only once, so a choice that keys merely pass over leaves no trace. */
function edit(subject, fields) {
  const menus = findAll(`[data-subject="${subject}"] [name]`).map((menu) => [menu.name, menu.value]);
  study.edits[subject] = fields && { ...(study.edits[subject] ?? Object.fromEntries(menus)), ...fields };
  refresh();
}

function addFact(field) {
  const subject = field.value.trim().toLowerCase();
  const known = [...field.list.options].some((option) => option.value === subject);
  if (!known) return say("Nothing was added. Choose a name from the list that opens as you type.", "error");
  field.value = "";
  edit(subject, { status: field.dataset.adds });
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

const newPicker = find("input[type=file]");
const morePicker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
onChoice(newPicker, begin);
onChoice(morePicker, add);

// A file that misses the drop zone would otherwise replace the whole page. No drop ever adds to the open study.
for (const kind of ["dragover", "drop"]) {
  window.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (kind === "drop" && element.checkVisibility()) begin(filmsOf(event.dataTransfer.files));
  });
}

const actions = {
  sample: ({ dataset: { name, path } }) => begin([{ name, path }]),
  add: () => morePicker.click(),
  join: joinPrevious,
  close: () => mayClose() && replaceStudy(newStudy([])),
  copy,
  enlarge,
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
  if (row && target.reportValidity()) edit(row.dataset.subject, { [target.name]: target.value });
  else if (target.name === "heat-map") showHeatMap();
  else if (target.name === "adapters") refresh();
});

form.addEventListener("input", ({ target }) => {
  study[target.name] = target.type === "checkbox" ? target.checked : target.value.trim();
  refresh();
});

element.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target === next) newPicker.click();
  else if (event.target === form) refresh();
  else addFact(event.target.elements.subject);
});
