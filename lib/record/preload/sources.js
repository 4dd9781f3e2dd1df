// Finds the text of each sampled script. Only the debugger has the text that really ran, but
// enabling it costs 10 ms and more. So it is asked only if a file on disk does not fit the profile,
// as when a loader such as tsx has compiled it.
"use strict";

const { readFileSync, statSync, writeFileSync } = require("node:fs");
const Module = require("node:module");
const { fileURLToPath } = require("node:url");
const { threadId } = require("node:worker_threads");
const { settings } = require("./thread.js");

/** @typedef {import("./profiles.js").Frame} Frame */
/** @typedef {{url: string, copy?: string}} Source without a copy, it is the file at its URL */

const startedAt = Date.now();

/** V8 places a function at its parameters, and a class or its field initializers at a keyword. */
const FUNCTION_START = /^(\(|async\b|class\b|static\b|[\w$]+\s*=>)/;

const NEEDS_LOADER = /\.([cm]?ts|[jt]sx)$/;

/** @type {Map<string, string>} the text that a loader made of a CommonJS module, by path */
const compiled = new Map();

/** V8 collects a script that leaves no function behind, as a program's main one often does. */
function keepCompiledModules() {
  if (!settings.sources || !NEEDS_LOADER.test(process.argv[1])) return;
  const prototype = /** @type {any} */ (Module.prototype);
  const { _compile } = prototype;
  /** @param {[string, string]} args */
  prototype._compile = function wrapCompile(...args) {
    if (NEEDS_LOADER.test(args[1])) compiled.set(args[1], args[0]);
    return _compile.apply(this, args);
  };
}

/** @param {string} url */
function pathOf(url) {
  return url.startsWith("/") ? url : fileURLToPath(url);
}

/**
 * @param {string} url
 * @param {Frame[]} frames
 */
function fitsFile(url, frames) {
  try {
    const path = pathOf(url);
    if (!/\.[cm]?js$/.test(path) || statSync(path).mtimeMs > startedAt) return false;
    const placed = frames.filter((frame) => frame.lineNumber > 0 || frame.columnNumber > 0);
    const lines = placed.length ? readFileSync(path, "utf8").split("\n") : [];
    return placed.every(({ functionName, lineNumber, columnNumber }) => {
      const text = lines[lineNumber].slice(columnNumber, columnNumber + 100);
      return functionName.startsWith("<") || FUNCTION_START.test(text);
    });
  } catch {
    return false;
  }
}

/**
 * @param {import("./session.js").Session} session
 * @param {Frame} frame
 * @returns {Source}
 */
function copySource(session, { url, scriptId }) {
  const copy = `${__dirname}/${process.pid}.${threadId}.${scriptId}.source`;
  try {
    const kept = /^(file:|\/)/.test(url) && compiled.get(pathOf(url));
    writeFileSync(copy, kept || session.call("Debugger.getScriptSource", { scriptId }).scriptSource);
    return { url, copy };
  } catch {
    return { url }; // V8 has collected the script
  }
}

/**
 * @param {import("./session.js").Session} session
 * @param {Frame[]} frames
 * @returns {Source[]}
 */
function listSources(session, frames) {
  /** @type {Map<string, Frame[]>} */
  const scripts = new Map();
  for (const frame of settings.sources ? frames : []) {
    if (!frame.url || /^(node|wasm):/.test(frame.url)) continue;
    if (!scripts.has(frame.url)) scripts.set(frame.url, []);
    scripts.get(frame.url)?.push(frame);
  }
  let isEnabled = false;
  const sources = [...scripts].map(([url, own]) => {
    if (/^\[(worker )?(eval|stdin)\]/.test(url) || fitsFile(url, own)) return { url };
    if (!isEnabled) session.call("Debugger.enable");
    isEnabled = true;
    return copySource(session, own[0]);
  });
  if (isEnabled) session.call("Debugger.disable");
  return sources;
}

module.exports = { keepCompiledModules, listSources };
