// One open file: its controls, and the report and the data that follow them. engine/page/requests.py is the other end.
import { byId, element } from "../dom.js";
import { request } from "../engine.js";
import site from "../generated.js";
import { showReport } from "../report.js";
import { showControls } from "./controls.js";
import { revealRefused, showData } from "./data.js";
import { download, enqueue, say, showScreen, stop, tell } from "./frame.js";

/** @typedef {{name: string, file: Blob, first: Chosen, chosen: Chosen, earlier: Chosen[]}} Work */

const LONGEST_PEEK = 90; // letters
const [controls, narrow] = [byId("controls", HTMLDetailsElement), matchMedia("(max-width: 820px)")]; // as in page.css
/** @type {Work} */
let work;
/** @type {Work | null} The one whose file the engine has. */
let loaded = null;
let [firstRow, refits, downloadNote] = [0, 0, ""];

/** @param {Work} wanted */
async function load(wanted) {
  if (loaded === wanted) return;
  loaded = null;
  const { name, file } = wanted;
  // Python refuses a file that is too large by its size, so one is never read.
  const bytes = new Uint8Array(file.size > site.mostBytes ? [] : await file.arrayBuffer());
  await request("open", { name, size: file.size }, bytes);
  if (bytes.length) wanted.file = new Blob([bytes]); // a file that changes on the disk cannot be read again
  loaded = wanted;
}

/** @type {(chosen: Chosen) => Promise<View>} */
const fitted = (chosen) =>
  request("show", { chosen, first_row: firstRow }).catch((error) => {
    showAnswer(null); // the last one belongs to other choices
    throw error;
  });

/**
 * All but the report. The controls come before the fit, so that they are there if the user has to stop it.
 * @type {(wanted: Work) => Promise<View>}
 */
export async function read(wanted) {
  await load(wanted);
  return request("show", { chosen: wanted.chosen, fits: false });
}

/** @type {(wanted: Work, unfitted: View) => Promise<void>} */
export async function showWork(wanted, unfitted) {
  [work, firstRow] = [wanted, 0];
  byId("file-name").textContent = work.name;
  for (const id of ["inputs", "options", "data-rows"]) byId(id).replaceChildren();
  showScreen("workspace");
  controls.open = !narrow.matches; // on a narrow screen they would push the answer out of sight
  byId("data", HTMLDetailsElement).open = !narrow.matches && innerHeight > 780;
  byId("more", HTMLDetailsElement).open = !unfitted.task;
  show(unfitted);
  const number = refits;
  const view = await fitted(work.chosen);
  if (number < refits) return;
  show(view);
  controls.open ||= !view.report && !view.choices.length && !view.data?.refused.length;
  byId("results").focus({ preventScroll: true });
}

/** @param {(chosen: Chosen) => Promise<Chosen> | Chosen} next */
function refit(next) {
  const [own, number] = [work, ++refits];
  enqueue(async () => {
    if (own !== work) return;
    await load(own);
    own.chosen = await next(own.chosen);
    if (number < refits) return; // a later change is waiting its turn
    const view = await fitted(own.chosen);
    if (number === refits) show(view);
  });
}

/** @param {Chosen} change */
function onChange(change) {
  if ("sheet" in change) firstRow = 0;
  if (("sheet" in change || "task" in change) && !narrow.matches) scrollTo(0, 0); // to the new answer
  refit(async (chosen) => {
    const reply = await request("change", { chosen, change });
    work.earlier.push(chosen);
    return reply.chosen;
  });
}

/** @param {number} first */
function onRows(first) {
  enqueue(async () => {
    firstRow = first;
    const { data } = await request("rows", { first_row: first });
    if (!data) return refit((chosen) => chosen); // the engine was stopped
    showData(data, { onChange, onRows });
    byId("data-scroller").scrollTop = 0;
  });
}

/** @param {View} view */
function show(view) {
  const onChoice = (/** @type {Choice} */ { options }) => onChange(options);
  [work.chosen, downloadNote] = [view.chosen, view.download];
  byId("download").title = view.download;
  byId("download-kind").textContent = view.download ? " report" : " workbook";
  showControls(view, onChange);
  showData(view.data, { onChange, onRows });
  say(view.failure, view.choices, onChoice);
  const onRow = (/** @type {number} */ row) => onChange({ row });
  showAnswer(view.report, { onChoice, onRow, labels: view.labels, extra: formulaBox(view.formula) });
  if (!byId("data").contains(document.activeElement)) revealRefused();
}

/** @type {(report: ReportView | null, host?: import("../report.js").Host) => void} */
function showAnswer(report, host) {
  byId("download", HTMLButtonElement).disabled = !report;
  byId("undo", HTMLButtonElement).disabled = !work.earlier.length;
  const line = report && (report.headline.length > LONGEST_PEEK ? report.title : report.headline);
  byId("peek").replaceChildren(...(line ? [line, element("b", {}, "See the report")] : []));
  showReport(byId("report"), report, host);
}

/** @param {string} formula */
function formulaBox(formula) {
  const copy = element("button", { type: "button" }, "Copy");
  copy.onclick = () => navigator.clipboard.writeText(formula).then(() => (copy.textContent = "Copied"), say);
  const parts = [element("small", {}, "As a formula"), element("code", {}, formula), copy];
  return formula ? [element("div", { className: "formula" }, ...parts)] : [];
}

byId("undo").onclick = () => refit((chosen) => work.earlier.pop() ?? chosen);
byId("reset").onclick = () => refit((chosen) => (work.earlier.push(chosen), work.first));
byId("peek").onclick = () => ((controls.open = false), scrollTo(0, 0));
narrow.onchange = () => (controls.open ||= !narrow.matches);

byId("stop").onclick = () => {
  stop();
  loaded = null;
  if (byId("workspace").hidden) return say("Stopped.", [], undefined, true);
  showAnswer(null);
  tell("The fit was stopped. Change something, or undo your last change.", "Fit again", () => refit((same) => same));
};

byId("download").onclick = () =>
  enqueue(async () => {
    await download("download", { chosen: work.chosen });
    if (downloadNote) say(downloadNote, [], undefined, true);
  });
