// The controls beside the report. Python describes them, and each sends what the user did to it as a change.
import { byId, element } from "../dom.js";
import { control } from "../form.js";
import { grid, rowsOf } from "./grid.js";
import { renew } from "./renew.js";

/** @typedef {(change: Chosen) => void} OnChange */
/** @typedef {[string, string][]} Options Each value, with its text. */

/** @type {(name: string, label: string, options: Options, value: string, onPick: (value: string) => void) => HTMLElement} */
function list(name, label, options, value, onPick) {
  const select = element("select", { id: `field-${name}` }, ...options.map(([each, text]) => new Option(text, each)));
  if (!options.some(([each]) => each === value))
    select.prepend(element("option", { value, disabled: true }, "Choose one"));
  select.value = value;
  select.onchange = () => onPick(select.value);
  return element("div", { className: "field" }, element("label", { htmlFor: select.id }, label), select);
}

/**
 * @param {"radio" | "checkbox"} type
 * @param {{name: string, label: string, picked: string[]}} field
 * @param {Options} options
 * @param {(values: string[]) => void} onPick
 */
function ticks(type, { name, label, picked }, options, onPick) {
  const boxes = options.map(([value]) =>
    element("input", { type, name, value, id: `${name} ${value}`, checked: picked.includes(value) }),
  );
  const labels = boxes.map((box, at) => element("label", {}, box, options[at][1]));
  const onchange = () => onPick(boxes.filter((box) => box.checked).map((box) => box.value));
  return element(
    "fieldset",
    { className: "field", onchange },
    element("legend", {}, label),
    element("div", { id: `field-${name}`, className: type === "radio" ? "questions" : "boxes" }, ...labels),
  );
}

/** @type {(field: Control, onChange: OnChange) => HTMLElement} */
function drawn(field, onChange) {
  const { name, label } = field;
  const send = (/** @type {unknown} */ value) => onChange({ [name]: value });
  if (field.kind === "list") return list(name, label, field.options, field.value, send);
  if (field.kind === "columns") {
    const { columns, picked, none } = field;
    if (none) return list(name, label, [[none, "None"], ...columns], picked[0] ?? none, send);
    const several = ticks("checkbox", field, columns, send);
    if (name !== "y" || picked.length > 1) return several;
    const one = list(name, label, columns, picked[0] ?? "", (value) => send([value]));
    const onclick = () => (one.replaceChildren(several), several.querySelector("input")?.focus());
    one.append(element("button", { className: "link several", onclick }, "Several"));
    return one;
  }
  const made = control(field);
  const box = /** @type {HTMLInputElement} */ (made.querySelector("input, select"));
  box.onchange = () => send(box.value.trim());
  if (field.kind === "grid" && field.columns.length) {
    const typed = grid(`grid-${name}`, field.columns, field.rows);
    typed.onchange = () => send(rowsOf(typed));
    box.placeholder = "Their cells, such as A20:C25";
    made.querySelector("small")?.replaceChildren("Or type or paste them here:");
    made.append(typed);
  }
  return made;
}

/** @type {(view: View, onChange: OnChange) => void} */
export function showControls({ sheets, sheet, tasks, task, inputs, more, notes }, onChange) {
  /** @typedef {Parameters<typeof renew>[1]} Items */
  /** @type {(field: Control) => Items[number]} */
  const item = (field) => [field.name, field, () => drawn(field, onChange)];
  /** @type {Options} */
  const names = sheets.map((name) => [name, name]);
  const question = { name: "task", label: "What do you want to know?", picked: [task] };
  /** @type {Items} */
  const first = [];
  if (sheets.length > 1)
    first.push(["sheet", [sheets, sheet], () => list("sheet", "Sheet", names, sheet, (sheet) => onChange({ sheet }))]);
  if (task) first.push(["task", task, () => ticks("radio", question, tasks, ([task]) => onChange({ task }))]);
  renew(byId("inputs"), [...first, ...inputs.map(item)]);

  /** @type {Items} */
  const rest = [];
  for (const [at, field] of more.entries()) {
    const { section } = field;
    if (section !== more[at - 1]?.section) rest.push([section, section, () => element("h3", {}, section)]);
    rest.push(item(field));
  }
  renew(byId("options"), rest);
  const count = more.filter((field) => field.value || (field.kind === "grid" && field.rows.length)).length;
  byId("more-title").textContent = count ? `More options (${count} set)` : "More options";
  byId("notes").replaceChildren(...notes.map((note) => element("p", { className: "note" }, note)));
  byId("question").textContent = new Map(tasks).get(task) ?? "";
}
