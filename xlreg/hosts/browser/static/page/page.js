// The web page: a file, the controls, and the report that follows them. engine/page.py is the other end.
import { showColumns } from "./columns.js";
import { byId, element, showFailure } from "../dom.js";
import { request, start } from "../engine.js";
import { control, folds, valuesOf } from "../form.js";
import site from "../generated.js";
import { showReport } from "../report.js";

const FIRST_FIELDS = ["model", "curve"];
/** @type {OldChoice} */
const UNSET = { sheet: "", y: [], x: null, settings: {} };
const [columns, settings] = [byId("columns", HTMLFormElement), byId("settings", HTMLFormElement)];
const [controls, narrow] = [byId("controls", HTMLDetailsElement), matchMedia("(max-width: 820px)")]; // as in style.css
const [picker, download] = [byId("file", HTMLInputElement), byId("download", HTMLButtonElement)];

/** @type {OldChoice} What the user has set. xlreg proposes the rest. */
let choice = UNSET;
/** @type {OldChoice} */
let firstChoice = choice;
let [queue, waiting, changes] = [Promise.resolve(), 0, 0];

/**
 * Do one job after another, while the page shows that it is busy.
 * @param {() => Promise<unknown>} job
 */
function enqueue(job) {
  waiting++;
  document.body.ariaBusy = "true";
  queue = queue
    .then(job)
    .catch(showFailure)
    .then(() => void (document.body.ariaBusy = String(--waiting > 0)));
}

/** @param {boolean} hasData */
function showWorkspace(hasData) {
  byId("welcome").hidden = hasData;
  byId("workspace").hidden = byId("tools").hidden = !hasData;
  showFailure("");
  if (hasData) byId("report").before(byId("failure"));
  else byId("welcome").querySelector(".drop")?.after(byId("failure"));
}

/** @type {(name: string, fetchFile: () => Promise<Blob>, first?: Partial<OldChoice>) => void} */
function open(name, fetchFile, first = {}) {
  enqueue(async () => {
    const file = await fetchFile();
    // Python refuses a file that is too large by its size, so one is never read.
    const bytes = new Uint8Array(file.size > site.mostBytes ? [] : await file.arrayBuffer());
    await request("open", { name, size: file.size }, bytes);
    firstChoice = { ...UNSET, ...first };
    byId("file-name").textContent = name;
    reset();
    const fit = await request("fit", choice);
    showWorkspace(true);
    controls.open = !narrow.matches || !fit.report; // on a narrow screen they would push the answer out of sight
    show(fit);
    scrollTo(0, 0);
    byId("results").focus({ preventScroll: true });
  });
}

function reset(to = firstChoice) {
  choice = to;
  const fields = site.fields.map((field) => ({ ...field, value: choice.settings[field.name] ?? "" }));
  const [first, rest] = [true, false].map((isFirst) =>
    fields.filter(({ name }) => FIRST_FIELDS.includes(name) === isFirst),
  );
  const more = element("details", {}, element("summary", { id: "more" }), ...folds(rest));
  settings.replaceChildren(...first.map((field) => control(field)), more);
  byId("field-curve", HTMLInputElement).placeholder = "A name or an equation";
}

/** @param {Partial<OldChoice>} change */
function refit(change) {
  choice = { ...choice, ...change };
  const number = ++changes;
  enqueue(async () => {
    const fit = number === changes && (await request("fit", choice));
    if (number === changes) show(fit); // else a later change is waiting its turn
  });
}

/** @param {Fit} fit */
function show(fit) {
  showColumns(columns, fit);
  showFailure(fit.failure);
  download.disabled = !fit.report;
  const set = Object.keys(choice.settings).filter((name) => !FIRST_FIELDS.includes(name)).length;
  byId("more").textContent = set ? `More options (${set} set)` : "More options";
  const automatic = fit.model && !choice.settings.model ? `Automatic: ${fit.model}` : "Automatic";
  byId("field-model", HTMLSelectElement).options[0].text = automatic;
  for (const { name, suggestions } of site.fields.filter((field) => site.columnOptions.includes(field.name))) {
    byId(`field-${name}-list`).replaceChildren(
      ...[...suggestions, ...fit.columns.map((each) => each.name)].map((text) => new Option(text)),
    );
  }
  showReport(byId("report"), fit.report, { extra: fit.formula ? [formulaBox(fit.formula)] : [] });
}

/** @param {string} formula */
function formulaBox(formula) {
  const copy = element("button", { type: "button" }, "Copy");
  copy.onclick = () => navigator.clipboard.writeText(formula).then(() => (copy.textContent = "Copied"), showFailure);
  return element(
    "div",
    { className: "formula" },
    element("small", {}, "As a formula"),
    element("code", {}, formula),
    copy,
  );
}

columns.onchange = ({ target }) => {
  const [values, changed] = [new FormData(columns), /** @type {HTMLInputElement} */ (target).name];
  const [sheet, y] = [String(values.get("sheet") ?? ""), values.getAll("y").map(String).filter(Boolean)];
  if (changed !== "sheet") return refit({ sheet, y, x: changed === "y" ? null : values.getAll("x").map(String) });
  reset(sheet === firstChoice.sheet ? firstChoice : { ...UNSET, sheet }); // options name the last sheet's columns
  refit({});
};
settings.onchange = ({ target }) => {
  const movesTable = ["range", "encoding"].includes(/** @type {HTMLInputElement} */ (target).name);
  refit({ settings: valuesOf(settings), ...(movesTable && { y: [], x: null }) });
};
columns.onsubmit = settings.onsubmit = (event) => event.preventDefault();
byId("reset").onclick = () => (reset(), refit({}));
narrow.onchange = () => (controls.open ||= !narrow.matches);
byId("home").onclick = () => showWorkspace(false);

download.onclick = () =>
  enqueue(async () => {
    const { name, file } = await request("download", {});
    const href = URL.createObjectURL(new Blob([file]));
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });

/** @param {File | undefined} file */
const openFile = (file) => file && open(file.name, async () => file);
/** @param {string} text */
const openText = (text) =>
  text.trim()
    ? open("Pasted cells.txt", async () => new Blob(["\ufeff", text]))
    : showFailure("Copy some cells first, with their headers.");

byId("open").onclick = byId("open-another").onclick = () => picker.click();
picker.onchange = () => (openFile(picker.files?.[0]), (picker.value = ""));
byId("paste").onclick = async () => {
  try {
    openText(await navigator.clipboard.readText());
  } catch {
    showFailure("This browser did not let the page read the clipboard. Press Ctrl+V, or ⌘V on a Mac.");
  }
};
document.onpaste = ({ target, clipboardData }) => {
  if (!clipboardData || (target instanceof HTMLInputElement && target.type === "text")) return;
  // Excel puts a picture of the cells on the clipboard too, so the text goes first.
  const text = clipboardData.getData("text/plain");
  if (clipboardData.files.length && !text.trim().includes("\n")) openFile(clipboardData.files[0]);
  else openText(text);
};
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  openFile(event.dataTransfer?.files[0]);
};

for (const { name, title, about, choice: first } of site.examples) {
  const onclick = () => open(`${name}.xlsx`, async () => (await fetch(`examples/${name}.xlsx`)).blob(), first);
  byId("examples").append(element("button", { onclick }, element("strong", {}, title), element("small", {}, about)));
}

start("page");
