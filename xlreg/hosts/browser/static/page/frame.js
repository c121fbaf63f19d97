// What every screen shares: the way between screens, the one message, the queue of jobs and the download.
import { byId, element, showFailure } from "../dom.js";
import { request, restart } from "../engine.js";
import { choiceButtons } from "../report.js";

/** @typedef {"welcome" | "workspace" | "planner"} Screen */

/** @param {Screen} screen */
export function showScreen(screen) {
  for (const id of ["welcome", "workspace", "planner"]) byId(id).hidden = id !== screen;
  byId("tools").hidden = screen !== "workspace";
  byId(screen).querySelector(".dock")?.prepend(byId("message"));
  say("");
  scrollTo(0, 0);
}

/**
 * Show a refusal, or news, with a button for each choice. Empty text takes the last message away.
 * @type {(text: unknown, choices?: Choice[], onChoice?: (choice: Choice) => void, isNews?: boolean) => void}
 */
export function say(text, choices = [], onChoice = undefined, isNews = false) {
  showFailure(text);
  byId("message").className = isNews ? "news" : "";
  byId("cures").replaceChildren(choiceButtons(choices, onChoice));
}

/** @type {(text: string, label: string, onClick: () => void) => void} */
export const tell = (text, label, onClick) => say(text, [{ label, options: {} }], onClick, true);

let [queue, waiting, stops] = [Promise.resolve(), 0, 0];

/**
 * Do one job after another, while the page shows that it is busy.
 * @param {() => Promise<unknown>} job
 */
export function enqueue(job) {
  const stopsBefore = stops;
  waiting++;
  document.body.ariaBusy = "true";
  queue = queue
    .then(() => stops === stopsBefore && job())
    .catch((error) => stops === stopsBefore && say(error))
    .then(() => void (document.body.ariaBusy = String(--waiting > 0)));
}

/** End the job under way, and those that wait. The engine forgets its file. */
export function stop() {
  stops++;
  restart();
}

/** @type {(name: string, parameters?: object) => Promise<void>} */
export async function download(name, parameters = {}) {
  const reply = await request(name, parameters);
  const href = URL.createObjectURL(new Blob([reply.file]));
  element("a", { href, download: reply.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
