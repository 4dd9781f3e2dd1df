// What a thread tells the recorder, through files. lib/record/node_threads.c reads them.
"use strict";

const { subscribe } = require("node:diagnostics_channel");
const fs = require("node:fs");
const { basename } = require("node:path");
const { getEnvironmentData, isMainThread, threadId } = require("node:worker_threads");

// Taken now, since an app's tests may put mocks in their place.
const { appendFileSync, existsSync, readFileSync, readdirSync, renameSync, writeFileSync } = fs;
const { hrtime, pid } = process;
const { setTimeout } = globalThis;

const KEY = "trace-tool";

/** @type {{directory: string, interval: number, allocations: boolean, perRequest: boolean,
 *    sources: boolean, snapshots: boolean, option: string}} */
const settings = JSON.parse(readFileSync(`${__dirname}/package.json`, "utf8")).settings;

const LAUNCHERS =
  /^(np[mx](-cli)?|pnp[mx]|yarn(pkg|-[\d.]+)?|corepack|tsx|nodemon|cross-env|concurrently|npm-run-all|run-[sp])(\.[cm]?js)?$/;

/** Microseconds, on the clock of profiles and trace events. */
function now() {
  const time = hrtime();
  return time[0] * 1e6 + time[1] / 1e3;
}

function scriptName() {
  const script = process.argv[1];
  if (!isMainThread) return script ? basename(script) : `worker ${threadId}`;
  if (process.execArgv.some((word) => /^(-[ep]|-pe|--eval|--print)(=|$)/.test(word))) return "[eval]";
  if (process.execArgv.includes("--test")) return "node --test";
  return script && script !== "-" ? basename(script) : "[stdin]";
}

function isLauncher() {
  const startsOthers = process.execArgv.some((word) => /^--(test|watch|watch-path=.*)$/.test(word));
  const runsTestsItself = process.execArgv.some((word) => word.endsWith("test-isolation=none"));
  const isTsx = /\/tsx\/dist\/cli\.[cm]?js$/.test(process.argv[1]);
  return (startsOthers && !runsTestsItself) || isTsx || LAUNCHERS.test(scriptName());
}

/**
 * @param {number} id
 * @param {"running" | "saving" | "saved"} stage
 */
function statePath(id, stage) {
  return `${__dirname}/threads/${pid}.${id}.${stage}`;
}

/**
 * @param {number} id
 * @param {string} extension
 */
function outputPath(id, extension) {
  return `${settings.directory}/node-${pid}-${id}.${extension}`;
}

/**
 * The states of a process's threads.
 * @param {RegExp} stages
 * @param {number} [owner] its pid, if it is not this process
 * @returns {{tid: number, lineage?: number[], start?: number, end?: number}[]}
 */
function listThreads(stages, owner = pid) {
  const names = readdirSync(`${__dirname}/threads`);
  return names
    .filter((name) => name.startsWith(`${owner}.`) && stages.test(name))
    .map((name) => {
      try {
        return JSON.parse(readFileSync(`${__dirname}/threads/${name}`, "utf8"));
      } catch {
        return { tid: -1 }; // it is moving on to its next stage
      }
    });
}

/** Its tid in a trace. Viewers take 0 for the kernel's idle thread. @param {number} id */
function traceIds(id) {
  return `"pid":${pid},"tid":${id || pid}`;
}

/**
 * Adds to a thread's trace, which the recorder closes.
 * @param {number} id
 * @param {string} events JSON, with a comma before each
 */
function appendEvents(id, events) {
  const path = outputPath(id, "trace.json");
  const name = id ? `[worker ${id}]` : "JavaScriptMainThread";
  const start = `{"traceEvents":[\n{"ph":"M","name":"thread_name",${traceIds(id)},"args":{"name":"${name}"}}`;
  if (events) appendFileSync(path, existsSync(path) ? events : start + events);
}

/**
 * A failure to tell the recorder something, as after the app has dropped its privileges, must not
 * become the app's.
 * @param {() => void} action
 */
function attempt(action) {
  try {
    action();
  } catch {
    // The recorder warns of the thread that was not saved.
  }
}

class Thread {
  /** @type {{lineage: number[], isLauncher: boolean} | undefined} */
  #parent = /** @type {any} */ (getEnvironmentData(KEY));
  id = threadId;
  /** The ids of the threads that started it, and its own. */
  lineage = [...(this.#parent?.lineage ?? (isMainThread ? [] : [0])), threadId];
  isLauncher = isMainThread ? isLauncher() : Boolean(this.#parent?.isLauncher);
  #isSaved = false;
  #state = {
    pid,
    tid: threadId,
    lineage: this.lineage,
    name: scriptName(),
    launcher: this.isLauncher,
    version: process.versions.node,
    /** @type {string[]} */
    warnings: [],
  };

  /** @param {string} clause what went wrong, to follow the thread's name */
  warn(clause) {
    this.#state.warnings.push(clause);
  }

  /** @param {() => void} startRecording */
  start(startRecording) {
    attempt(() => {
      if (existsSync(statePath(threadId, "saved"))) this.#replaceEarlier();
      writeFileSync(statePath(threadId, "running"), JSON.stringify(this.#state));
      try {
        startRecording();
      } catch (error) {
        this.#finish("running", { error: String(error) });
      }
    });
  }

  /** After process.execve(), the files of the earlier program have the same names. */
  #replaceEarlier() {
    fs.rmSync(statePath(threadId, "saved"));
    fs.rmSync(outputPath(threadId, "trace.json"), { force: true });
    this.warn("took the place of an earlier program, which is missing from the recording");
  }

  /** @param {() => object} saveFiles returns more for the state */
  save(saveFiles) {
    if (this.#isSaved) return;
    this.#isSaved = true;
    // A worker learns its script only after the preload has run.
    if (!isMainThread) this.#state.name = scriptName();
    attempt(() => {
      renameSync(statePath(threadId, "running"), statePath(threadId, "saving"));
      try {
        this.#finish("saving", saveFiles());
      } catch (error) {
        this.#finish("saving", { error: String(error) });
      }
    });
  }

  /**
   * @param {"running" | "saving"} stage
   * @param {object} result
   */
  #finish(stage, result) {
    writeFileSync(statePath(threadId, stage), JSON.stringify({ ...this.#state, ...result }));
    renameSync(statePath(threadId, stage), statePath(threadId, "saved"));
  }
}

/**
 * Says whether the app listens for a signal, and so may take its time to end.
 * @param {string} signal
 * @param {boolean} listens
 */
function announceListener(signal, listens) {
  attempt(() => writeFileSync(`${__dirname}/${pid}.${signal}`, listens ? "1" : ""));
}

/** @param {import("node:net").Server} server */
function announceServer(server) {
  const bound = server.address();
  if (!bound || typeof bound === "string") return;
  const address = ["::", "0.0.0.0"].includes(bound.address) ? "127.0.0.1" : bound.address;
  const host = address.includes(":") ? `[${address}]` : address;
  const scheme = "setSecureContext" in server ? "https" : "http";
  attempt(() => appendFileSync(`${__dirname}/servers`, `${scheme}://${host}:${bound.port}\n`));
}

/**
 * Gives the address of each server, for --load, which takes the first. An inspector is no such
 * server. The delay passes over one that only tests whether a port is free, as Vite's does, and lets
 * an HTTP server come before a plain TCP one.
 */
function announceServers() {
  subscribe("tracing:net.server.listen:asyncEnd", (message) => {
    const { server } = /** @type {{server: import("node:net").Server}} */ (message);
    const isHttp = "timeout" in server;
    setTimeout(announceServer, isHttp ? 20 : 1000, server).unref();
  });
}

module.exports = {
  KEY,
  Thread,
  announceListener,
  announceServers,
  appendEvents,
  attempt,
  listThreads,
  now,
  outputPath,
  settings,
  traceIds,
};
