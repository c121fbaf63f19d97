// The task pane in Excel. engine/pane.py decides what each button does.
import "./functions.js";
import { byId, element, showFailure } from "../dom.js";
import { converse, start } from "../engine.js";
import { control } from "../form.js";
import { showReport } from "../report.js";
import { workbookSteps } from "./steps.js";

const LISTED_AT_ONCE = 10;
const buttons = byId("buttons", HTMLFieldSetElement);

/**
 * Show a form of xlreg/actions/form.py until a button is pressed. Gives how it was filled in, or null after Cancel.
 * @type {(form: Form) => Promise<object | null>}
 */
const ask = ({ title, message, pages, chosen, buttons: labels }) =>
  new Promise((resolve) => {
    const texts = pages.map(({ fields }) => fields.map(({ value }) => value));
    const list = element("select", { ariaLabel: title }, ...pages.map((page) => new Option(page.title)));
    const [inView, form] = [element("div"), element("form")];

    /** @type {(how: {button: number} | {picking: number} | null) => void} */
    function leave(how) {
      resolve(how && { page: Math.max(list.selectedIndex, 0), texts, ...how });
      form.remove();
    }
    /** @type {(text: string, onclick: () => void, ariaLabel?: string) => HTMLElement} */
    const button = (text, onclick, ariaLabel = text) => element("button", { type: "button", onclick, ariaLabel }, text);

    function showPage() {
      const [{ fields, note }, own] = [pages[list.selectedIndex], texts[list.selectedIndex]];
      const controls = fields.map((field, picking) => {
        const pick = () => button("Use selection", () => leave({ picking }), `Use selection for ${field.label}`);
        const made = control({ ...field, value: own[picking] }, pick);
        made.oninput = ({ target }) => (own[picking] = /** @type {HTMLInputElement} */ (target).value);
        return made;
      });
      inView.replaceChildren(...controls, element("p", { className: "note" }, note));
    }

    const pressable = labels.map((text, at) => button(text, () => leave({ button: at })));
    pressable[0].className = "primary";
    Object.assign(list, { size: Math.min(pages.length, LISTED_AT_ONCE), selectedIndex: chosen, onchange: showPage });
    if (pages.length) showPage();
    form.append(element("h2", {}, title), element("p", { role: "status" }, message), pages.length > 1 ? list : "", inView);
    form.append(element("div", { className: "choices" }, ...pressable, button("Cancel", () => leave(null))));
    form.onkeydown = (event) => {
      const isOk = event.key === "Enter" && !(event.target instanceof HTMLButtonElement);
      if (!isOk && event.key !== "Escape") return;
      event.preventDefault();
      leave(isOk ? { button: 0 } : null);
    };
    byId("question").replaceChildren(form);
    form.querySelector(/** @type {"input"} */ ("select, input, button"))?.focus();
  });

/** @type {Record<string, (step: any) => unknown>} */
const userSteps = {
  Form: ask,
  Tell: ({ text }) => void (byId("status").textContent = text),
  ShowReport: ({ report }) => showReport(byId("report"), report),
};

/** @type {(button: HTMLButtonElement) => Promise<void>} */
async function press(button) {
  const on_web = Office.context.diagnostics.platform === Office.PlatformType.OfficeOnline;
  showFailure("");
  byId("status").textContent = "";
  showReport(byId("report"), null);
  buttons.disabled = true;
  document.body.ariaBusy = "true";
  await converse(button.value, { on_web }, { ...workbookSteps, ...userSteps }).catch(showFailure);
  buttons.disabled = false;
  document.body.ariaBusy = "false";
  button.focus();
}

start("formulas");
Office.onReady(({ host }) => {
  if (!host) return showFailure("This page is the add-in's pane, and works only inside Excel.");
  for (const button of buttons.querySelectorAll("button")) button.onclick = () => press(button);
  buttons.disabled = false;
});
