// The page's end of the worker.
import { byId, showFailure } from "./dom.js";

/** @type {Map<number, {resolve: (reply: any) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
let [lastId, broken, worker] = [0, "", newWorker()];

function newWorker() {
  const made = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  made.onerror = () =>
    giveUp("xlreg could not start. It needs a browser from 2023 or later, and all the site's files.");
  made.onmessage = receive;
  return made;
}

/** @param {Error} error */
function failWaiting(error) {
  for (const { reject } of waiting.values()) reject(error);
  waiting.clear();
}

/** @param {string} cause */
function giveUp(cause) {
  broken = cause;
  byId("starting").hidden = true;
  showFailure(cause);
  failWaiting(new Error(cause));
}

/** Python cannot be interrupted, so its work is stopped by starting it afresh. */
export function restart() {
  worker.terminate();
  [broken, worker] = ["", newWorker()];
  failWaiting(new Error("Stopped."));
}

/** @param {MessageEvent} event */
function receive({ data }) {
  if (data.broken) return giveUp(data.broken);
  if (data.progress) return void (byId("progress", HTMLProgressElement).value = data.progress);
  const { value, failure } = JSON.parse(data.json);
  if (failure) waiting.get(data.id)?.reject(new Error(failure));
  else waiting.get(data.id)?.resolve(data.file ? { ...value, file: data.file } : value);
  waiting.delete(data.id);
}

/**
 * Call a function of engine/requests.py.
 * @param {string} name
 * @param {object} parameters
 * @param {Uint8Array} [bytes]
 * @returns {Promise<any>}
 */
export function request(name, parameters, bytes) {
  return new Promise((resolve, reject) => {
    if (broken) return reject(new Error(broken));
    waiting.set(++lastId, { resolve, reject });
    worker.postMessage({ id: lastId, name, json: JSON.stringify(parameters), bytes });
  });
}

/** @param {string} module Of engine/, to import before the user needs it. */
export const start = (module) => request("load", { module }).then(() => (byId("starting").hidden = true), showFailure);

/**
 * Perform the steps of an action until it is done. Its failure is thrown.
 * @param {string} action
 * @param {object} parameters
 * @param {Record<string, (step: any) => unknown>} performers
 */
export async function converse(action, parameters, performers) {
  let step = await request("begin", { action, parameters });
  const { key } = step;
  while (step.step !== "Done") {
    let ending, outcome;
    try {
      [ending, outcome] = ["done", (await performers[step.step](step)) ?? null];
    } catch (error) {
      [ending, outcome] = ["failed", error instanceof Error ? error.message : String(error)];
    }
    step = await request("proceed", { key, ending, outcome });
  }
  if (step.failure) throw new Error(step.failure);
}
