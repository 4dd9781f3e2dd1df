// A server to attach to. Each route plants a cost, or a way of ending.
import { createServer } from "node:http";
import { Worker, isMainThread, parentPort } from "node:worker_threads";

function hashItems() {
  let hash = 0;
  for (let i = 0; i < 2e7; i++) hash = (hash * 31 + i) | 0;
  return hash;
}

function buildRows() {
  const rows = [];
  for (let i = 0; i < 5e5; i++) rows.push({ id: i, name: `row ${i}` });
  return rows.length;
}

function resizeImage() {
  let sum = 0;
  for (let i = 0; i < 5e7; i++) sum = (sum * 17 + i) | 0;
  return sum;
}

function spinForever() {
  for (let turns = 0; ; ) turns = (turns + 1) | 0;
}

function serve() {
  const worker = new Worker(new URL(import.meta.url));
  const routes = {
    "/items": (reply) => reply(hashItems()),
    "/rows": (reply) => reply(buildRows()),
    "/image": (reply) => worker.once("message", reply).postMessage("go"),
    "/terminate": (reply) => worker.terminate().then(reply),
    "/exit": () => process.exit(7),
    "/spin": (reply) => {
      reply("spinning");
      setImmediate(() => spinForever());
    },
  };
  const server = createServer((request, response) => {
    (routes[request.url] ?? ((reply) => reply("hello")))((value) => response.end(`${value}\n`));
  });
  if (process.argv.includes("--own-sigusr1")) process.on("SIGUSR1", () => {});
  worker.once("message", () => {
    server.listen(0, "127.0.0.1", () => console.log(`port ${server.address().port}`));
  });
}

if (isMainThread) serve();
else parentPort.on("message", () => parentPort.postMessage(resizeImage())).postMessage("ready");
