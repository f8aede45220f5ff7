// The page's side of the worker: one call at a time, with progress and a way to cancel.
import { isWhole, packed } from "#engine/assets";
import { Cancelled } from "#state/session";
import { byId, fill, notice } from "#view/dom";

const RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"];
const LARGE_HEAP_BYTES = 1 << 30; // a worker never gives memory back, so past this a new one takes over
const NO_MEMORY = /MemoryError|out of memory|allocat|RangeError|NotReadableError/i;
const START_MILLISECONDS = 120_000;
const CUT_SHORT = "This file is incomplete, so the page cannot start. Copy or download it again.";

/** @type {Worker} */
let worker;
/** @type {Promise<unknown>} */
let started;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {(error: Error) => void} */
let interrupt = () => {};
let cancellations = 0;

export function start() {
  worker?.terminate();
  showState("starting", "Starting…");
  started = startWorker();
  started.then(
    () => showState("ready", "Ready, offline"),
    (error) => error instanceof Cancelled || showState("failed", "Could not start", error.message),
  );
}

async function startWorker() {
  if (!isWhole()) throw new Error(CUT_SHORT);
  const patience = setTimeout(() => interrupt(new Error("it gave no answer in two minutes")), START_MILLISECONDS);
  try {
    // From file://, a module worker starts from a data: address but not from a blob.
    worker = new Worker(import.meta.resolve("#engine/worker"), { type: "module" });
    await exchange(Object.fromEntries([...RUNTIME, "engine.zip"].map((name) => [name, packed(name)])));
  } catch (error) {
    throw error instanceof Cancelled ? error : notStarted(/** @type {Error} */ (error));
  } finally {
    clearTimeout(patience);
  }
}

/** Ends the running call and those that wait. Python can only be stopped by ending its worker. */
export function cancel() {
  cancellations++;
  interrupt(new Cancelled());
  start();
}

/**
 * @template {keyof Answers} Call
 * @param {Call} name @param {EngineRequest} request @param {(share: number) => void} [onProgress]
 * @returns {Promise<{value: Answers[Call], file: File}>}
 */
export function call(name, request, onProgress) {
  const { files = [], limits = [] } = request;
  const contents = (/** @type {Held[]} */ list) => list.map(({ file }) => file);
  const names = { files: files.map((file) => file.name), limits: limits.map((file) => file.name) };
  const message = {
    call: name,
    text: JSON.stringify({ ...request, ...names }),
    files: contents(files),
    limits: contents(limits),
  };
  const asked = cancellations;
  const answered = queue.then(async () => {
    if (asked !== cancellations) throw new Cancelled();
    await started;
    const reply = await exchange(message, onProgress).catch((error) => recover(error, files));
    if (reply.kind !== "answer") throw new Error("The engine gave no answer.");
    if (reply.heapBytes > LARGE_HEAP_BYTES) start();
    const answer = JSON.parse(reply.text);
    if (answer.refusal) throw new Error(answer.refusal);
    return { value: answer.value, file: new File([reply.content], answer.name ?? "") };
  });
  queue = answered.catch(() => {});
  return answered;
}

/** @param {unknown} message @param {(share: number) => void} [onProgress] @returns {Promise<FromWorker>} */
function exchange(message, onProgress) {
  return new Promise((resolve, reject) => {
    interrupt = reject;
    worker.onerror = (event) => reject(new Error(event.message));
    worker.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => {
      if (data.kind === "progress") onProgress?.(data.share);
      else if (data.kind === "fault") reject(new Error(data.text));
      else resolve(data);
    };
    worker.postMessage(message);
  });
}

/** @param {Error} error */
function notStarted(error) {
  const wayOut =
    "Open it in a current Edge, Chrome or Firefox. If a company policy or a security mode blocks WebAssembly, " +
    "ask for it to be allowed for this file. If the file may be damaged, copy it again.";
  return new Error(`This browser could not start the page (${lastLine(error)}). ${wayOut}`);
}

/** After a fault Python's state is unknown, so it starts afresh. @param {Error} error @param {Held[]} files @returns {never} */
function recover(error, files) {
  if (error instanceof Cancelled) throw error;
  start();
  const place = files.length === 1 ? `${files[0].name}: it is` : "These files are";
  if (NO_MEMORY.test(error.message)) {
    throw new Error(`${place} too large for this browser. Split the data, or use pctdiff's command line.`);
  }
  throw new Error(`Something went wrong in pctdiff (${lastLine(error)}). Your files are unchanged.`);
}

/** @param {Error} error */
function lastLine(error) {
  return error.message.trim().split("\n").at(-1)?.slice(0, 200) || "no reason given";
}

/** @param {string} state @param {string} text @param {string} [reason] */
function showState(state, text, reason) {
  fill(byId("not-started"), reason && notice("bad", reason));
  byId("engine").dataset.state = state;
  byId("engine").textContent = text;
}
