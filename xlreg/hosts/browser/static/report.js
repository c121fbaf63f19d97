// A report on the page. It knows the kinds of block, and nothing of any model.
import { element } from "./dom.js";
import { draw, figure, forgetPlots } from "./plots.js";

/** @typedef {import("./plots.js").Rows & {onChoice?: (choice: Choice) => void, extra?: Node[]}} Host */

/** @type {(text: string) => HTMLElement} */
const note = (text) => element("p", { className: "note" }, text);

/** @type {(pairs: [string, string][], className: string) => HTMLElement} */
const definitions = (pairs, className) =>
  element(
    "dl",
    { className },
    ...pairs.map(([name, text]) => element("div", {}, element("dt", {}, name), element("dd", {}, text))),
  );

/** @type {(columns: Column[], title: string) => HTMLElement} */
export function table(columns, title) {
  const classes = columns.map(({ is_numeric, texts }) =>
    is_numeric ? "number" : texts.some((text) => text.length > 40) ? "prose" : "",
  );
  const header = columns.map(({ label, meaning }, at) =>
    element("th", { scope: "col", className: classes[at], title: meaning }, label),
  );
  const rows = columns[0].texts.map((label, row) =>
    element(
      "tr",
      {},
      element("th", { scope: "row", className: classes[0] }, label),
      ...columns.slice(1).map(({ texts }, at) => element("td", { className: classes[at + 1] }, texts[row])),
    ),
  );
  const made = element("table", {}, element("thead", {}, element("tr", {}, ...header)), element("tbody", {}, ...rows));
  return element("div", { className: "scroller", tabIndex: 0, role: "group", ariaLabel: title }, made);
}

/** @type {(block: Block, title: string, host: Host) => HTMLElement[]} */
function shown(block, title, host) {
  switch (block.kind) {
    case "table":
      return [...(block.columns[0].texts.length ? [table(block.columns, title)] : []), ...block.notes.map(note)];
    case "text":
      return [block.is_note ? note(block.text) : element("p", {}, block.text)];
    case "definitions":
      return [definitions(block.pairs, "definitions")];
    case "plots":
      return [element("div", { className: "plots" }, ...block.plots.map((plot) => figure(plot, host)))];
  }
}

/** @type {(key: string, text: string) => HTMLElement} */
const verdict = (key, text) => element("span", { className: `verdict ${key}` }, text);

/** @type {(choices: Choice[], onChoice: Host["onChoice"]) => HTMLElement} */
export function choiceButtons(choices, onChoice) {
  const buttons = choices.map(
    (choice) => onChoice && element("button", { onclick: () => onChoice(choice) }, choice.label),
  );
  return element("div", { className: "cures" }, ...buttons);
}

/** @type {(line: ReportView["card"][number], host: Host) => HTMLElement} */
function checkLine({ check, key, result, evidence, advice, remedy }, { onChoice }) {
  const cure = remedy && choiceButtons([remedy], onChoice);
  const words = element("div", {}, evidence, advice && element("p", { className: "advice" }, advice), cure);
  return element("li", {}, element("strong", {}, check), verdict(key, result), words);
}

/** @type {(title: string, ...children: HTMLElement[]) => HTMLElement} */
const section = (title, ...children) =>
  element("section", { className: "panel later", tabIndex: -1 }, element("h3", {}, title), ...children);

/**
 * The host says what a click on a point or a remedy does. Its `extra` ends the first screen.
 * @type {(place: HTMLElement, report: ReportView | null, host?: Host) => void}
 */
export function showReport(place, report, host = {}) {
  const focusedPlot = [...place.querySelectorAll("canvas")].findIndex((each) => each === document.activeElement);
  forgetPlots();
  if (!report) return place.replaceChildren();
  // Warnings stand beside the plot, and the checks that pass come after the tables of the answer.
  const [warnings, passed] = [true, false].map((isWarning) => {
    const lines = report.card.filter(({ key }) => ["PROBLEM", "CAUTION"].includes(key) === isWarning);
    return lines.length > 0 && element("ul", { className: "checks" }, ...lines.map((line) => checkLine(line, host)));
  });
  const sections = report.sections.map(({ title, blocks }) =>
    section(title, ...blocks.flatMap((block) => shown(block, title, host))),
  );
  // A section out of sight is not laid out. It keeps the last one's height, so that the page does not jump.
  const heights = [...place.querySelectorAll(".later")].map((old) => old.clientHeight);
  sections.forEach((each, at) => heights[at] && each.style.setProperty("--height", `${heights[at]}px`));
  const links = sections.map((target) => {
    const onclick = () => (target.scrollIntoView(), target.focus({ preventScroll: true }));
    return element("button", { type: "button", onclick }, target.firstChild?.textContent);
  });
  const answer = element(
    "div",
    { className: "answer" },
    element("p", { className: "headline" }, report.headline),
    definitions(report.figures, "figures"),
    ...report.sentences.map((sentence) => element("p", {}, sentence)),
    warnings,
  );
  place.replaceChildren(
    element("div", { className: "title" }, element("h2", {}, report.title), verdict(...report.verdict)),
    element("p", { className: "facts" }, ...report.facts.map((fact) => element("span", {}, fact))),
    element("nav", { ariaLabel: "Sections" }, ...links),
    element(
      "section",
      { className: "panel" },
      element("div", { className: "summary" }, figure(report.plot, host), answer),
      ...report.below.flatMap((block) => shown(block, report.title, host)),
      passed,
      ...(host.extra ?? []),
    ),
    ...sections,
  );
  draw(place.querySelector("canvas"));
  place.querySelectorAll("canvas")[focusedPlot]?.focus({ preventScroll: true });
}
