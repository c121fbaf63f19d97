// The user's sheet, below the report. A click on a row leaves it out or brings it back, and a cell can be mended.
import { byId, element } from "../dom.js";
import { renew } from "./renew.js";

/** @typedef {{onChange: (change: Chosen) => void, onRows: (first: number) => void}} Handlers */

const panel = byId("data", HTMLDetailsElement);
let isMending = false;

/** @type {(text: string, onclick: () => void, more?: Partial<HTMLButtonElement>) => HTMLElement} */
const button = (text, onclick, more = {}) => element("button", { id: `data ${text}`, onclick, ...more }, text);

/** @type {(row: SheetRow, data: SheetView, handlers: Handlers) => HTMLElement} */
function drawnRow({ number, cells, role, is_header, is_in, can_change, note }, data, { onChange }) {
  const tick = element("input", { type: "checkbox", id: `row ${number}`, checked: !!is_in, disabled: !can_change });
  tick.ariaLabel = `Use row ${number}`;
  tick.onchange = () => onChange({ row: number });
  if (is_in === null) tick.style.visibility = "hidden";
  const drawn = cells.map(([value, className], at) => {
    const address = data.columns[at].letter + number;
    if (!(isMending || /refused|mended/.test(className)))
      return element("td", { className, title: value.length > 24 ? value : "" }, value);
    const box = element("input", { id: `cell ${address}`, ariaLabel: address, value, size: 1, autocomplete: "off" });
    box.onchange = () => onChange({ mended: { [address]: box.value } });
    return element("td", { className }, box);
  });
  const header = element("th", { scope: "row" }, tick, String(number), role && element("b", {}, role));
  const row = element("tr", {}, header, ...drawn, element("td", {}, note));
  row.classList.toggle("header", is_header);
  row.classList.toggle("out", is_in === false);
  row.classList.toggle("can-change", can_change);
  row.onclick = ({ target }) => void (target instanceof HTMLInputElement || tick.click());
  return row;
}

/** @type {(data: SheetView, handlers: Handlers) => HTMLElement[]} */
function tools(data, handlers) {
  const { onChange, onRows } = handlers;
  const [top, first, last, bottom] = data.span;
  const mend = () => ((isMending = !isMending), showData(data, handlers));
  const pages = [
    button("Earlier rows", () => onRows(Math.max(first - data.step, top)), { disabled: first === top }),
    button("Later rows", () => onRows(last + 1), { disabled: last === bottom }),
  ];
  return [
    button("Edit cells", mend, { ariaPressed: String(isMending) }),
    ...(first > top || last < bottom ? pages : []),
    ...data.refused.map(([address, row]) => button(`Go to ${address}`, () => onRows(Math.max(row - 1, top)))),
    ...data.left_out.map((row) => button(`Bring back row ${row}`, () => onChange({ row }))),
  ];
}

/** @type {(data: SheetView) => string} */
function facts({ span: [top, first, last, bottom], rows, left_out, more_left_out, other_columns }) {
  const [count, n] = [left_out.length + more_left_out, (/** @type {number} */ value) => value.toLocaleString("en")];
  return [
    (first > top || last < bottom) && `Rows ${n(first)} to ${n(last)} of ${n(bottom)}.`,
    other_columns && `Columns not shown: ${n(other_columns)}.`,
    count
      ? `You left out ${count > 1 ? `${n(count)} rows` : `row ${left_out[0]}`}.`
      : `Click ${rows.some((row) => row.can_change) ? "a row or " : ""}a point to leave it out.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @type {(data: SheetView | null, handlers: Handlers) => void} */
export function showData(data, handlers) {
  panel.hidden = !data;
  if (!data) return;
  byId("data-facts").textContent = facts(data);
  renew(
    byId("data-tools"),
    tools(data, handlers).map((tool) => [tool.id, undefined, () => tool]),
  );
  const headers = data.columns.map(({ letter, role }) =>
    element("th", { scope: "col" }, letter, role && element("b", {}, role)),
  );
  byId("data-head").replaceChildren(element("tr", {}, element("th", {}, "Row"), ...headers, element("th")));
  const letters = data.columns.map(({ letter }) => letter);
  renew(
    byId("data-rows"),
    data.rows.map((row) => [
      String(row.number),
      [row, letters, isMending],
      () => drawnRow(row, data, handlers),
    ]),
  );
}

export function revealRefused() {
  const [scroller, cell] = [byId("data-scroller"), byId("data-rows").querySelector(".refused")];
  if (!(cell instanceof HTMLElement)) return;
  panel.open = true;
  scroller.scrollTo(cell.offsetLeft + cell.offsetWidth - scroller.clientWidth + 40, cell.offsetTop - 90);
}
