// Plan an experiment: the factors, the designs that fit them, and the run sheet. engine/page/plan.py is the other end.
import { byId, element } from "../dom.js";
import { request } from "../engine.js";
import { table } from "../report.js";
import { download, enqueue, say } from "./frame.js";
import { grid, rowsOf } from "./grid.js";

const form = byId("plan-form", HTMLFormElement);
const columns = Object.entries({ Name: "Temp", Low: "150", High: "200" });
const factors = grid(
  "grid-factors",
  columns.map(([name, example]) => ({ name, example, levels: [] })),
  [{}, {}, {}],
);
byId("factors").append(factors);

export const hasFactors = () => rowsOf(factors).some((row) => Object.values(row).some(Boolean));

/** @param {string} plan The title of the design that was picked. */
const asked = (plan) => ({ factors: rowsOf(factors), typed: { ...Object.fromEntries(new FormData(form)), plan } });

/** @type {(plan: string, then?: () => void) => void} */
function offer(plan, then) {
  enqueue(async () => {
    const reply = await request("plans", asked(plan)).catch((error) => {
      byId("plans").replaceChildren();
      throw error;
    });
    say("");
    show(reply);
    then?.();
  });
}

/** @param {Plans} reply */
function show({ plans, picked, runs, aliases }) {
  const labels = plans.map(({ title, description }, at) => {
    const [id, checked] = [`plan ${at}`, at === picked];
    const onchange = () => offer(title, () => byId(id).focus());
    const box = element("input", { type: "radio", name: "plan", id, checked, onchange });
    return element("label", {}, box, element("strong", {}, title), element("small", {}, description));
  });
  const save = element("button", { className: "primary" }, "Download the run sheet");
  save.onclick = () => enqueue(() => download("run_sheet", asked(plans[picked].title)));
  const next = "Make the runs in this order, and fill in the results. Then open the sheet on this page.";
  byId("plans").replaceChildren(
    element("div", { className: "row" }, element("h2", {}, "Designs that fit"), save),
    element("fieldset", { className: "panel", ariaLabel: "Designs" }, ...labels),
    element(
      "section",
      { className: "panel" },
      element("h3", {}, plans[picked].title),
      element("p", {}, next),
      table(runs, "Runs"),
      ...aliases.map((text) => element("p", { className: "note" }, text)),
    ),
  );
  byId("plans").dataset.title = plans[picked].title;
}

form.onsubmit = (event) => {
  event.preventDefault();
  offer("", () => (byId("plans").scrollIntoView(), byId("plans").focus({ preventScroll: true })));
};
// Designs that are on show must be those of the factors beside them.
form.onchange = () => byId("plans").firstChild && offer(byId("plans").dataset.title ?? "");
