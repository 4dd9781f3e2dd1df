// The collector's pauses, from V8's trace events. Only the main thread can ask for those, and it
// gets every thread's. A PerformanceObserver would miss all since the last turn of the event loop.
"use strict";

const { pause } = require("./session.js");
const { appendEvents, listThreads, traceIds } = require("./thread.js");

/** @typedef {{name: string, ph: string, tid: number, ts: number, args: any}} TraceEvent */

/**
 * @param {TraceEvent[]} events of one thread
 * @param {{tid: number, start?: number, end?: number}} thread
 */
function formatPauses(events, { tid, start = 0, end = 0 }) {
  let text = "";
  for (let i = 1; i < events.length; i++) {
    const [from, to] = [events[i - 1], events[i]];
    if (from.ph !== "B" || to.ph !== "E" || from.ts < start || to.ts > end) continue;
    const args = JSON.stringify({ ...from.args, ...to.args });
    text += `,\n{"ph":"X","cat":"devtools.timeline,v8","name":"${from.name}",${traceIds(tid)},`;
    text += `"ts":${from.ts},"dur":${to.ts - from.ts},"args":${args}}`;
  }
  return text;
}

/** @param {TraceEvent[]} events */
function writePauses(events) {
  for (const thread of listThreads(/saved/)) {
    const name = thread.tid ? `[worker ${thread.tid}]` : "JavaScriptMainThread";
    const named = events.find(({ ph, args }) => ph === "M" && args.name.startsWith(name));
    const own = events.filter(({ ph, tid }) => ph !== "M" && tid === named?.tid);
    own.sort((a, b) => a.ts - b.ts);
    appendEvents(thread.tid, formatPauses(own, thread));
  }
}

/**
 * @param {import("./session.js").Session} session
 * @returns {() => void} saves the pauses of each thread that has been saved
 */
function recordPauses(session) {
  /** @type {TraceEvent[]} */
  const events = [];
  let [isStopped, hasAll, isSaved] = [false, false, false];
  session.on("NodeTracing.dataCollected", ({ value }) => {
    hasAll = isStopped;
    for (const event of value) {
      if (/^(MinorGC|MajorGC|thread_name)$/.test(event.name)) events.push(event);
    }
  });
  // The category devtools.timeline has the pauses too, but with some 25 inner events each.
  session.call("NodeTracing.start", { traceConfig: { includedCategories: ["v8"] } });

  // No events come during a call from another inspector client. The recorder then calls again.
  return () => {
    if (isSaved) return;
    if (!isStopped) {
      isStopped = true;
      session.call("NodeTracing.stop");
    }
    if (!hasAll) pause();
    if ((isSaved = hasAll)) writePauses(events);
  };
}

module.exports = { recordPauses };
