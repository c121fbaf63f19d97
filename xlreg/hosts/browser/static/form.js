// Controls for the fields that Python describes.
import { element } from "./dom.js";
import site from "./generated.js";

/** @typedef {(field: Field, input: HTMLInputElement) => Node | undefined} Helper Adds to a box that takes cells. */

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
    element("label", { htmlFor: id }, field.label),
    element("div", { className: "row" }, ...parts),
    element("small", { id: `${id}-help` }, help),
  );
}
