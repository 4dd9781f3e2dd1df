// Saves before the thread ends, in whichever way it does. A function named "wrap..." calls on to
// one of Node's, and profiles.js keeps that call in the profile.
"use strict";

const { announceListener } = require("./thread.js");

// Taken now, since an app's tests may put fake timers in their place.
const { setImmediate } = globalThis;
const { nextTick } = process;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
const FATAL_SIGNALS = [...SIGNALS, "SIGQUIT", "SIGABRT", "SIGKILL", "SIGUSR2"];

/** @type {any} */
const untypedProcess = process;

/**
 * A listener of our own would run before the app's, and could be removed with them.
 * @param {() => void} save
 */
function saveAtExit(save) {
  const { emit, reallyExit } = untypedProcess;
  /** @param {unknown[]} args */
  untypedProcess.emit = function wrapEmit(...args) {
    if (args[0] !== "exit") return emit.apply(this, args);
    try {
      return emit.apply(this, args);
    } finally {
      save();
    }
  };
  // An exit listener that calls process.exit() never returns.
  /** @param {unknown[]} args */
  untypedProcess.reallyExit = function wrapReallyExit(...args) {
    save();
    return reallyExit.apply(this, args);
  };
  // These end the process, or replace its program, with no event.
  for (const name of ["abort", "execve"].filter((name) => name in process)) {
    const end = untypedProcess[name];
    /** @param {unknown[]} args */
    untypedProcess[name] = function wrapEnd(...args) {
      if (!end.disabled) save();
      return end.apply(this, args);
    };
  }
}

/** @param {string | number} signal */
function signalName(signal) {
  if (typeof signal === "string") return signal;
  const numbers = Object.entries(require("node:os").constants.signals);
  return numbers.find(([, number]) => number === signal)?.[0] ?? "";
}

/**
 * Listens for a signal only while the app does not. Many apps raise a signal again if theirs is the
 * last listener, and would never end beside one that stayed.
 * @param {() => void} save
 * @returns {() => void} stops listening for good
 */
function saveAtSignals(save) {
  const { kill } = process;
  let isListening = true;

  /** @param {string} signal */
  const appListens = (signal) =>
    untypedProcess.listeners(signal).some((/** @type {unknown} */ other) => other !== onSignal);

  function stopListening() {
    isListening = false;
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }

  /**
   * @param {string} signal
   * @param {number} [number] is missing if the app has only emitted the event
   */
  function onSignal(signal, number) {
    if (!number || appListens(signal)) return;
    save();
    stopListening();
    kill.call(process, process.pid, signal);
  }

  /** @param {string} signal */
  function update(signal) {
    if (!isListening) return;
    const isNeeded = !appListens(signal);
    if (isNeeded === untypedProcess.listeners(signal).includes(onSignal)) return;
    announceListener(signal, !isNeeded);
    if (isNeeded) process.on(signal, onSignal);
    else process.off(signal, onSignal);
  }

  for (const signal of SIGNALS) process.on(signal, onSignal);
  process.on("newListener", (name) => SIGNALS.includes(name) && nextTick(update, name));
  process.on("removeListener", (name) => SIGNALS.includes(name) && setImmediate(update, name).unref());

  process.kill = function wrapKill(pid, signal) {
    const name = signalName(signal ?? "SIGTERM");
    const isToItself = [0, process.pid, -process.pid].includes(Number(pid));
    if (isToItself && FATAL_SIGNALS.includes(name) && !appListens(name)) {
      save();
      stopListening();
    }
    return kill.call(this, pid, signal);
  };

  // The recorder reaches a stuck process through SIGUSR1, and the usual port may be another's.
  if (process.debugPort === 9229 && !require("node:inspector").url()) process.debugPort = 0;
  return stopListening;
}

module.exports = { saveAtExit, saveAtSignals };
