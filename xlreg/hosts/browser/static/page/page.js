// The web page: the ways in for data, and the work that is open. Nothing that is opened replaces earlier work.
import { byId, element } from "../dom.js";
import { start } from "../engine.js";
import site from "../generated.js";
import { enqueue, say, showScreen, tell } from "./frame.js";
import { hasFactors } from "./plan.js";
import { read, showWork } from "./workspace.js";

/** @typedef {import("./workspace.js").Work} Work */
/** @typedef {"welcome" | "planner" | number} Place A screen, or the number of a work. The browser's history has these. */

const PASTED = "Pasted cells";
const picker = byId("file", HTMLInputElement);
/** @type {Work[]} */
const works = [];

/** @param {Place | null} place */
async function arrive(place) {
  if (typeof place === "number" && works[place]) await showWork(works[place], await read(works[place]));
  else showScreen(place === "planner" ? place : "welcome");
}

/** @param {Place} place */
async function go(place) {
  if (place !== history.state) history.pushState(place, "");
  await arrive(place);
}

/** @type {(title: string, about: string, onclick: () => void) => HTMLElement} */
const card = (title, about, onclick) =>
  element("button", { onclick }, element("strong", {}, title), element("small", {}, about));

/** @type {(name: string, fetchFile: () => Promise<Blob>, first?: Chosen) => void} */
function open(name, fetchFile, first = {}) {
  enqueue(async () => {
    const [file, before] = [await fetchFile(), history.state];
    /** @type {Work} */
    const work = { name, file, first, chosen: first, earlier: [] };
    const unfitted = await read(work).catch(async (error) => {
      await go("welcome"); // the last report must not pass for this file's
      throw new Error(`${name}: ${error.message}`);
    });
    const number = works.push(work) - 1;
    const opened = `Opened at ${new Date().toLocaleTimeString([], { timeStyle: "short" })}`;
    byId("works").prepend(card(name, opened, () => enqueue(() => go(number))));
    byId("works-title").hidden = false;
    history.pushState(number, "");
    await showWork(work, unfitted);
    if (name.startsWith(PASTED) && works[before] && !byId("failure").textContent)
      tell("These are the cells that you pasted.", `Back to ${works[before].name}`, () => history.back());
  });
}

/** @param {File | undefined} file */
const openFile = (file) => file && open(file.name, async () => file);

/** @param {string} text */
function openText(text) {
  if (!/[\t\n]/.test(text.trim())) return say("Copy a table first, with its headers, and then paste it.");
  const count = works.filter(({ name }) => name.startsWith(PASTED)).length;
  open(`${PASTED}${count ? ` ${count + 1}` : ""}.txt`, async () => new Blob(["\ufeff", text]));
}

history.replaceState("welcome", "");
onpopstate = ({ state }) => enqueue(() => arrive(state));
byId("home").onclick = () => enqueue(() => go("welcome"));
byId("plan").onclick = () => go("planner");
// The work is kept nowhere but in this page, so the browser asks before it is lost.
onbeforeunload = (event) => {
  if (hasFactors() || works.some(({ name, earlier }) => earlier.length || name.startsWith(PASTED)))
    event.preventDefault();
};

byId("open").onclick = byId("open-another").onclick = () => picker.click();
picker.onchange = () => (openFile(picker.files?.[0]), (picker.value = ""));
byId("paste").onclick = async () => {
  try {
    openText(await navigator.clipboard.readText());
  } catch {
    say("This browser did not let the page read the clipboard. Press Ctrl+V, or ⌘V on a Mac.");
  }
};
document.onpaste = ({ target, clipboardData }) => {
  if (!clipboardData || (target instanceof HTMLInputElement && target.type === "text")) return;
  // Excel puts a picture of the cells on the clipboard too, so the text goes first.
  const text = clipboardData.getData("text/plain");
  if (clipboardData.files.length && !text.trim().includes("\n")) openFile(clipboardData.files[0]);
  else openText(text);
};
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  openFile(event.dataTransfer?.files[0]);
};

for (const { name, title, about, chosen } of site.examples) {
  const fetchFile = async () => (await fetch(`examples/${name}.xlsx`)).blob();
  byId("examples").append(card(title, about, () => open(`${name}.xlsx`, fetchFile, chosen)));
}

start("page.requests");
