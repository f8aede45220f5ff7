// Starts Python, and answers the page's calls through the bridge. A worker sees no import map, so it stands alone.

const PROGRESS_MILLISECONDS = 50;
const PAGE_BYTES = 2 ** 16;
const MOST_HEAP_BYTES = 2 ** 31;
const BASE = "https://pyodide.invalid/"; // only a name for the files below, since nothing is fetched
const EMPTY_MODULE = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);
const START = `
import gc, sys
sys.path.append("/engine")
gc.set_threshold(100_000)  # rows make many objects and few cycles
from pctdiff.page.bridge.calls import answer
gc.freeze()
lambda call, text, read, progress: answer(call, text, lambda *file: read(*file).to_bytes(), progress)
`;

/** @param {FromWorker} message @param {Transferable[]} transfer */
function send(message, transfer = []) {
  self.postMessage(message, { transfer });
}

/** @param {string} base64 */
function unpacked(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
}

/** Past 2 GB, Pyodide hands over garbled text. Refused more, Python raises a MemoryError instead. */
function capMemory() {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
    if (this.buffer.byteLength + pages * PAGE_BYTES >= MOST_HEAP_BYTES) throw new RangeError("out of memory");
    return grow.call(this, pages);
  };
}

/** Pyodide only logs it if its module cannot be compiled, and then waits for ever. */
function reportFailedCompiling() {
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (source, imports) =>
    instantiateStreaming(source, imports).catch((error) => {
      send({ kind: "fault", text: String(error) });
      throw error;
    });
}

/** @param {Record<string, string>} assets */
async function start(assets) {
  new WebAssembly.Module(EMPTY_MODULE); // throws where WebAssembly is blocked
  reportFailedCompiling();
  capMemory();
  const open = (/** @type {string} */ name, type = "") =>
    new Response(unpacked(assets[name]), { headers: { "Content-Type": type } });
  const load = async (/** @type {string} */ name) =>
    import(URL.createObjectURL(await open(name, "text/javascript").blob()));
  self.fetch = async (url) => open(String(url).replace(BASE, ""), "application/wasm");
  const [loader, module, lockFileContents, engine] = await Promise.all([
    load("pyodide.mjs"),
    load("pyodide.asm.mjs"),
    open("pyodide-lock.json").text(),
    open("engine.zip").arrayBuffer(),
  ]);
  const createPyodideModule = module.default;
  const pyodide = await loader.loadPyodide({ indexURL: BASE, lockFileContents, createPyodideModule });
  pyodide.unpackArchive(engine, "zip", { extractDir: "/engine" });
  const answer = pyodide.runPython(START);
  self.onmessage = ({ data }) => {
    try {
      const result = answer(data.call, data.text, reader(data), reporter());
      const [text, content] = result.toJs();
      result.destroy();
      send({ kind: "answer", text, content, heapBytes: pyodide._module.HEAP8.length }, [content.buffer]);
    } catch (error) {
      send({ kind: "fault", text: String(error) });
    }
  };
  send({ kind: "ready" });
}

/** @param {Record<string, File[]>} lists */
function reader(lists) {
  return (/** @type {string} */ kind, /** @type {number} */ index) =>
    new FileReaderSync().readAsArrayBuffer(lists[kind][index]);
}

function reporter() {
  let last = 0;
  return (/** @type {number} */ share) => {
    if (performance.now() - last < PROGRESS_MILLISECONDS) return;
    last = performance.now();
    send({ kind: "progress", share });
  };
}

self.onmessage = ({ data }) => start(data).catch((error) => send({ kind: "fault", text: String(error) }));
