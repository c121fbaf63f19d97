// A small grid to type or paste values into. It always ends in an empty row.
import { element } from "../dom.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Box */

/** @type {(row: Element) => Box[]} */
const boxesIn = (row) => [...row.querySelectorAll(/** @type {"input"} */ ("input, select"))];

/** @type {(box: Box, text: string) => void} */
function fill(box, text) {
  // A pasted category that the list lacks is kept, for Python to match or to refuse.
  if (box instanceof HTMLSelectElement && ![...box.options].some(({ value }) => value === text))
    box.add(new Option(text));
  box.value = text;
}

/** @type {(id: string, columns: GridColumn[], rows: GridRow[]) => HTMLElement} */
export function grid(id, columns, rows) {
  const body = element("tbody");
  const addRow = (/** @type {GridRow} */ values = {}) => {
    const number = body.rows.length + 1;
    const cells = columns.map(({ name, levels, example }, at) => {
      const shared = { id: `${id}-${number}-${at}`, ariaLabel: `${name}, row ${number}` };
      const box = levels.length
        ? element("select", shared, ...["", ...levels].map((level) => new Option(level, level)))
        : element("input", { ...shared, placeholder: number === 1 ? example : "", autocomplete: "off", size: 1 });
      fill(box, values[name] ?? "");
      return element("td", {}, box);
    });
    return body.appendChild(element("tr", {}, ...cells));
  };
  const keepSpareRow = () => {
    const last = body.lastElementChild;
    if (!last || boxesIn(last).some(({ value }) => value)) addRow();
  };
  rows.forEach((values) => addRow(values));
  keepSpareRow();
  body.oninput = keepSpareRow;
  body.onpaste = (event) => {
    event.stopPropagation(); // the page would open the cells as new data
    const text = (event.clipboardData?.getData("text/plain") ?? "").replace(/[\r\n]+$/, "");
    const cell = /** @type {Element} */ (event.target).closest("td");
    if (!cell || (!/[\t\n]/.test(text) && event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    const lines = text.split(/\r?\n/).map((line) => line.split("\t"));
    const named = lines[0].map((header) => columns.findIndex(({ name }) => name === header.trim()));
    const hasHeaders = named.some((place) => place >= 0);
    const places = hasHeaders ? named : lines[0].map((_, at) => cell.cellIndex + at);
    const top = /** @type {HTMLTableRowElement} */ (cell.parentElement).sectionRowIndex;
    for (const [down, texts] of lines.slice(Number(hasHeaders)).entries()) {
      const boxes = boxesIn(body.rows[top + down] ?? addRow());
      texts.forEach((each, at) => boxes[places[at]] && fill(boxes[places[at]], each));
    }
    keepSpareRow();
    cell.dispatchEvent(new Event("change", { bubbles: true }));
  };
  const head = element("tr", {}, ...columns.map(({ name }) => element("th", { scope: "col" }, name)));
  return element("div", { id, className: "grid" }, element("table", {}, element("thead", {}, head), body));
}

/** @type {(made: HTMLElement) => GridRow[]} */
export function rowsOf(made) {
  const names = [...made.querySelectorAll("th")].map((header) => header.textContent);
  return [...made.querySelectorAll("tbody tr")].map((row) =>
    Object.fromEntries(boxesIn(row).map(({ value }, at) => [names[at], value])),
  );
}
