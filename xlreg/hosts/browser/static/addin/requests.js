// Requests to Excel, which queues at most 50 and fails the rest, and may never answer one.
import site from "../generated.js";

const PATIENCE_MS = 1000 * site.requestSeconds;
const READS_AT_ONCE = 100;

class NoAnswer extends Error {
  message = "Excel gave no answer, as when a cell is being edited for long. Try again.";
}

/** @type {<T>(request: Promise<T>, patience?: number) => Promise<T>} */
export const inTime = (request, patience = 4 * PATIENCE_MS) =>
  new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new NoAnswer()), patience);
    request.then(resolve, reject).finally(() => clearTimeout(timer));
  });

/**
 * Without `delayForCellEdit`, a request fails while the user is typing in a cell.
 * @type {<T>(work: (context: Excel.RequestContext) => Promise<T>, patience?: number) => Promise<T>}
 */
export const inExcel = (work, patience) => inTime(Excel.run({ delayForCellEdit: true }, work), patience);

/**
 * A read loads what it needs, and gives the function that takes its result once Excel has answered.
 * @template T
 * @typedef {(context: Excel.RequestContext) => () => T} Load
 */
/** @typedef {{load: Load<any>, callers: {resolve: (result: any) => void, reject: (error: unknown) => void}[]}} Read */

/** @type {Map<string, Read>} Those that have not been sent. */
const waiting = new Map();
let isSending = false;

/**
 * Only one request for reads is under way at a time, and it carries all that have come up since the last.
 * Those with the same `key` are done once.
 * @type {<T>(key: unknown[], load: Load<T>) => Promise<T>}
 */
export const read = (key, load) =>
  new Promise((resolve, reject) => {
    const same = waiting.get(JSON.stringify(key)) ?? { load, callers: [] };
    same.callers.push({ resolve, reject });
    waiting.set(JSON.stringify(key), same);
    if (!isSending) queueMicrotask(sendAll);
    isSending = true;
  });

async function sendAll() {
  while (waiting.size) {
    const taken = [...waiting].slice(0, READS_AT_ONCE);
    for (const [key] of taken) waiting.delete(key);
    await send(taken.map(([, each]) => each));
  }
  isSending = false;
}

/**
 * One bad read fails its whole request, so each is then tried alone. So is a lone one that got no answer.
 * @type {(reads: Read[], isFirstTry?: boolean) => Promise<void>}
 */
async function send(reads, isFirstTry = true) {
  try {
    const results = await inExcel(async (context) => {
      const takers = reads.map(({ load }) => load(context));
      await context.sync();
      return takers.map((take) => take());
    }, PATIENCE_MS);
    reads.forEach(({ callers }, at) => callers.forEach(({ resolve }) => resolve(results[at])));
  } catch (error) {
    const mayPass = isFirstTry && (reads.length > 1 || error instanceof NoAnswer);
    if (mayPass) for (const each of reads) await send([each], false);
    else for (const { reject } of reads[0].callers) reject(error);
  }
}
