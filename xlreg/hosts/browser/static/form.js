// Controls for the fields that Python describes. A form's values are the text of its named controls.
import { element } from "./dom.js";
import site from "./generated.js";

/** @typedef {(field: Field, input: HTMLInputElement) => Node | undefined} Helper Adds to a box that takes cells. */

/** @type {(name: string) => string} */
export const labelOf = (name) => (name.length > 1 ? name[0].toUpperCase() + name.slice(1) : name);

/** @type {(field: Field, helper?: Helper) => HTMLElement} */
export function control(field, helper) {
  const { name, help, suggestions, value } = field;
  const [id, options] = [`field-${name}`, suggestions.map((text) => new Option(text))];
  /** @type {(Node | undefined)[]} */
  const parts = [];
  if (site.closedLists.includes(name)) {
    const select = element("select", { id, name }, new Option("Automatic", ""), ...options);
    select.value = value;
    parts.push(select);
  } else {
    const input = element("input", { id, name, value, autocomplete: "off", spellcheck: false });
    input.setAttribute("list", `${id}-list`);
    parts.push(
      input,
      element("datalist", { id: `${id}-list` }, ...options),
      field.takes_cells ? helper?.(field, input) : undefined,
    );
  }
  /** @type {HTMLElement} */ (parts[0]).setAttribute("aria-describedby", `${id}-help`);
  return element(
    "div",
    { className: "field" },
    element("label", { htmlFor: id }, field.label || labelOf(name)),
    element("div", { className: "row" }, ...parts),
    element("small", { id: `${id}-help` }, help),
  );
}

/**
 * A fold for each section, open if something in it is set.
 * @type {(fields: Field[], helper?: Helper) => HTMLElement[]}
 */
export const folds = (fields, helper) =>
  [...new Set(fields.map((field) => field.section))].map((section) => {
    const own = fields.filter((field) => field.section === section);
    const controls = own.map((field) => control(field, helper));
    return element("details", { open: own.some((field) => field.value) }, element("summary", {}, section), ...controls);
  });

/** @type {(form: HTMLFormElement) => Record<string, string>} */
export const valuesOf = (form) =>
  Object.fromEntries(
    [...new FormData(form)].map(([name, value]) => [name, String(value)]).filter(([, text]) => text.trim()),
  );
