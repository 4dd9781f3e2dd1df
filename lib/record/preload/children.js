// Brings the preload to child processes and worker threads, and saves workers that will not end by
// themselves.
"use strict";

const { subscribe } = require("node:diagnostics_channel");
const workerThreads = require("node:worker_threads");
const { Session, pause } = require("./session.js");
const { KEY, attempt, listThreads, now, settings } = require("./thread.js");

// A worker answers at once, unless it is in a native call that blocks.
const ANSWER_US = 2e6;
const SAVE_US = 30e6;

/** @param {string} [options] */
function withPreload(options = "") {
  return options.includes(settings.option) ? options : `${settings.option} ${options}`.trim();
}

/**
 * Test runners such as vitest follow SIGTERM with SIGKILL sooner than a large profile is saved.
 * @param {import("node:child_process").ChildProcess} child
 */
function awaitSaving({ pid, exitCode, signalCode }) {
  if (!pid || exitCode !== null || signalCode !== null) return;
  const end = now() + SAVE_US;
  while (now() < end && listThreads(/saving/, pid).length) pause();
}

/**
 * A child that is given an environment of its own would not be recorded. One that runs as another
 * user cannot read the preload, and would not start.
 */
function followChildren() {
  const user = process.geteuid?.();
  subscribe("child_process", (message) => {
    const child = /** @type {any} */ (message).process;
    /** @param {{envPairs?: string[], uid?: number}} options */
    child.spawn = function wrapSpawn(options) {
      delete child.spawn;
      const name = "NODE_OPTIONS=";
      const pairs = options?.envPairs;
      if (!Array.isArray(pairs)) return child.spawn(options);
      const own = pairs.find((pair) => pair.startsWith(name))?.slice(name.length);
      const others = pairs.filter((pair) => !pair.startsWith(name));
      const isSameUser = (options.uid ?? process.geteuid?.()) === user;
      const value = isSameUser ? withPreload(own) : (own?.replace(settings.option, "") ?? "");
      return child.spawn({ ...options, envPairs: [...others, name + value] });
    };
    /** @param {string | number} [signal] */
    child.kill = function wrapKill(signal) {
      if (signal === "SIGKILL" || signal === 9) attempt(() => awaitSaving(child));
      return Object.getPrototypeOf(child).kill.call(child, signal);
    };
  });
}

/**
 * Has a thread and all that it started save themselves, except the caller, and waits for them. The
 * inspector interrupts even a worker that is busy.
 * @param {number} ancestor
 */
function saveWorkers(ancestor) {
  const { isMainThread, threadId } = workerThreads;
  /** @param {RegExp} stages */
  const anyAre = (stages) =>
    listThreads(stages).some(
      ({ tid, lineage }) => tid !== threadId && (!lineage || lineage.includes(ancestor)),
    );
  if (!anyAre(/running|saving/)) return;

  const session = new Session(!isMainThread);
  const expression = `process[Symbol.for("${KEY}")]?.(${ancestor})`;
  const message = JSON.stringify({ id: 1, method: "Runtime.evaluate", params: { expression } });
  session.on("NodeWorker.attachedToWorker", ({ sessionId }) => {
    session.inspector.post("NodeWorker.sendMessageToWorker", { sessionId, message });
  });
  session.inspector.post("NodeWorker.enable", { waitForDebuggerOnStart: false });
  for (const start = now(); now() < start + SAVE_US; pause()) {
    if (!anyAre(now() < start + ANSWER_US ? /running|saving/ : /saving/)) break;
  }
  session.inspector.removeAllListeners().disconnect();
}

/** @param {import("./thread.js").Thread} thread */
function followWorkers({ lineage, isLauncher }) {
  const { Worker } = workerThreads;
  workerThreads.setEnvironmentData(KEY, { lineage, isLauncher });

  const { terminate } = Worker.prototype;
  /** @param {[]} args */
  Worker.prototype.terminate = function wrapTerminate(...args) {
    attempt(() => saveWorkers(this.threadId));
    return terminate.apply(this, args);
  };

  // A worker that is given an environment takes its options from there.
  workerThreads.Worker = new Proxy(Worker, {
    construct: function wrapWorker(target, [script, options], newTarget) {
      const env = options?.env;
      if (env && typeof env === "object") {
        options = { ...options, env: { ...env, NODE_OPTIONS: withPreload(env.NODE_OPTIONS) } };
      }
      return Reflect.construct(target, [script, options], newTarget);
    },
  });
}

module.exports = { followChildren, followWorkers, saveWorkers };
