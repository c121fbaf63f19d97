// The task pane in Excel. engine/pane.py decides what each button does.
import "./functions.js";
import { byId, element, showFailure } from "../dom.js";
import { converse, start } from "../engine.js";
import { control, folds, valuesOf } from "../form.js";
import site from "../generated.js";
import { showReport } from "../report.js";
import { selectedAddress, workbookSteps } from "./steps.js";

const [buttons, functions] = [byId("buttons", HTMLFieldSetElement), byId("function", HTMLSelectElement)];
/** @type {Record<string, string>} What the user typed for an action that then failed, to offer again. */
let unfinished = {};

/**
 * Show a form until one of its buttons is pressed. Gives that button's text, and the form's values.
 * @type {(title: string, body: Node[], choices: string[]) => Promise<[string, Record<string, string>]>}
 */
const ask = (title, body, choices) =>
  new Promise((resolve) => {
    const pressable = choices.map((text, at) =>
      element("button", { className: at ? "" : "primary", formNoValidate: at > 0 }, text),
    );
    const form = element(
      "form",
      {},
      element("h2", {}, title),
      ...body,
      element("div", { className: "row choices" }, ...pressable),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve([event.submitter?.textContent ?? choices[0], valuesOf(form)]);
      form.remove();
    };
    form.onkeydown = ({ key }) => key !== "Escape" || pressable.at(-1)?.click();
    byId("question").replaceChildren(form);
    form.querySelector(/** @type {"input"} */ ("input, button"))?.focus();
  });

/** @type {import("../form.js").Helper} */
function selectionButton({ name }, input) {
  const onclick = () => selectedAddress().then((address) => (input.value = address), showFailure);
  return element("button", { type: "button", onclick, ariaLabel: `Use selection for ${name}` }, "Use selection");
}

/** @type {Record<string, (step: any) => unknown>} */
const userSteps = {
  /** @param {{title: string, fields: Field[], notes: string[]}} step */
  async AskTexts({ title, fields, notes }) {
    const first = fields.filter((field) => field.section === fields[0].section);
    const [pressed, values] = await ask(
      title,
      [
        ...first.map((field) => control(field, selectionButton)),
        ...notes.map((note) => element("p", { className: "note" }, note)),
        ...folds(fields.slice(first.length), selectionButton),
      ],
      ["OK", "Cancel"],
    );
    if (pressed === "Cancel") return null;
    unfinished = { ...unfinished, ...values };
    return values;
  },
  async AskYesNo({ question }) {
    const [pressed] = await ask("One question", [element("p", {}, question)], ["Yes", "No", "Cancel"]);
    return pressed === "Cancel" ? null : pressed === "Yes";
  },
  async Enter(step) {
    byId("status").textContent = `Calculating ${step.formula}`;
    try {
      await workbookSteps.Enter(step);
    } finally {
      byId("status").textContent = "";
    }
  },
  Tell: ({ text }) => void (byId("status").textContent = text),
  ShowReport: ({ report }) => showReport(byId("report"), report),
};

/** @type {(button: HTMLButtonElement) => Promise<void>} */
async function press(button) {
  const on_web = Office.context.diagnostics.platform === Office.PlatformType.OfficeOnline;
  const settings = unfinished;
  unfinished = {};
  showFailure("");
  byId("status").textContent = "";
  showReport(byId("report"), null);
  buttons.disabled = true;
  document.body.ariaBusy = "true";
  try {
    await converse(button.value, { on_web, settings, function: functions.value }, { ...workbookSteps, ...userSteps });
    unfinished = {};
  } catch (error) {
    showFailure(error);
  }
  buttons.disabled = false;
  document.body.ariaBusy = "false";
  button.focus();
}

for (const label of new Set(site.functions.map(({ group }) => group))) {
  const own = site.functions.filter(({ group }) => group === label);
  functions.append(element("optgroup", { label }, ...own.map(({ name }) => new Option(`REG.${name}`, name))));
}
const describe = () =>
  (byId("summary").textContent = site.functions.find(({ name }) => name === functions.value)?.summary ?? "");
functions.onchange = describe;
describe();

start("formulas");
Office.onReady(({ host }) => {
  if (!host) return showFailure("This page is the add-in's pane, and works only inside Excel.");
  for (const button of buttons.querySelectorAll("button")) button.onclick = () => press(button);
  buttons.disabled = false;
});
