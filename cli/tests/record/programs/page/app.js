// Each cost is a fixed amount of work.

function layOutAtStart() {
  let sum = 0;
  for (let i = 0; i < 6e7; i++) sum = (sum * 31 + i) | 0;
  return sum;
}

function sortRows() {
  let sum = 0;
  for (let i = 0; i < 6e7; i++) sum = (sum * 33 + i) | 0;
  return sum;
}

function makeRows() {
  return Array.from({ length: 2000 }, () => new Array(1000).fill(0));
}

globalThis.result = layOutAtStart();

const worker = new Worker("worker.js");
const { instance } = await WebAssembly.instantiateStreaming(fetch("filter.wasm"));

// The recorder waits for a button that is disabled, however long the Wasm takes to compile.
function onClick(id, handle) {
  const button = document.getElementById(id);
  button.addEventListener("click", handle);
  button.disabled = false;
}

onClick("sort", async (event) => {
  if (!event.isTrusted) return;
  await (await fetch("slow")).text();
  globalThis.result = sortRows();
});
onClick("hash", () => worker.postMessage(0));
onClick("blur", () => instance.exports.run(1e8));
onClick("ask", () => confirm("Make rows?") && (globalThis.rows = makeRows()));
