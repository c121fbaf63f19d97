// The controls for the sheet, y and x. They are made afresh after each fit, since xlreg may have proposed others.
import { element } from "../dom.js";

/** @type {(id: string, label: string, options: HTMLOptionElement[]) => HTMLElement} */
const list = (id, label, options) =>
  element(
    "div",
    { className: "field" },
    element("label", { htmlFor: id }, label),
    element("select", { id, name: id }, ...options),
  );

/** @type {(side: "x" | "y", label: string, columns: Fit["columns"]) => HTMLElement} */
function boxes(side, label, columns) {
  const ticks = columns.map(({ id, name, role }) =>
    element(
      "label",
      {},
      element("input", { type: "checkbox", id: `${side} ${id}`, name: side, value: id, checked: role === side }),
      name,
    ),
  );
  return element(
    "fieldset",
    { className: "field" },
    element("legend", {}, label),
    element("div", { className: "boxes" }, ...ticks),
  );
}

/** @type {(form: HTMLFormElement, fit: Fit) => void} */
export function showColumns(form, { sheets, sheet, columns, several_y, notes }) {
  const ys = columns.map(({ id, name, role }) => new Option(name, id, false, role === "y"));
  if (!columns.some(({ role }) => role === "y")) ys.unshift(new Option("Choose a column", ""));
  const controls = [
    several_y ? boxes("y", "Explain (y)", columns) : list("y", "Explain (y)", ys),
    boxes(
      "x",
      "From (x)",
      columns.filter(({ role }) => role !== "y"),
    ),
  ];
  const focused = form.contains(document.activeElement) && document.activeElement?.id;
  const scrolled = [...form.querySelectorAll(".boxes")].map((each) => each.scrollTop);
  form.replaceChildren(
    ...(sheets.length > 1
      ? [
          list(
            "sheet",
            "Sheet",
            sheets.map((name) => new Option(name, name, false, name === sheet)),
          ),
        ]
      : []),
    ...(columns.length ? controls : []),
    ...notes.map((note) => element("p", { className: "note" }, note)),
  );
  form.querySelectorAll(".boxes").forEach((each, at) => (each.scrollTop = scrolled[at] ?? 0));
  if (focused) document.getElementById(focused)?.focus();
}
