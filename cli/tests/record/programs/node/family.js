// Starts workers and processes in each way that could escape a recording.
const { fork, spawn } = require("node:child_process");
const { once } = require("node:events");
const { Worker, isMainThread, parentPort, workerData } = require("node:worker_threads");
const { spin } = require("./work.js");

const start = (role, options) => new Worker(__filename, { workerData: role, ...options });

function loop() {
  parentPort.postMessage("ready");
  for (;;) spin(1);
}

const roles = {
  ending: () => spin(30),
  ownEnvironment: () => spin(30),
  terminated: () => spin(30) + loop(),
  leftRunning: () => spin(30) + loop(),
  nested: () => spin(30) + loop(),
  async nesting() {
    await once(start("nested"), "message");
    parentPort.postMessage("ready");
  },
  forked: () => spin(30),
  outliving() {
    spin(30);
    setInterval(() => {}, 1000);
    console.log("ready");
  },
};

async function main() {
  await once(start("ending"), "exit");
  await once(start("ownEnvironment", { env: {} }), "exit");
  for (const role of ["terminated", "nesting"]) {
    const worker = start(role);
    await once(worker, "message");
    await worker.terminate();
  }
  await once(fork(__filename, ["forked"], { env: {} }), "exit");
  await once(spawn(process.execPath, [__filename, "outliving"], { detached: true }).stdout, "data");
  await once(start("leftRunning"), "message");
  process.exit();
}

(roles[isMainThread ? process.argv[2] : workerData] ?? main)();
