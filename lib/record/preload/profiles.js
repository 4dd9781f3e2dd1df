// The CPU profile and the sampling heap profile, without the recording's own frames.
"use strict";

const { writeFileSync } = require("node:fs");
const { basename } = require("node:path");
const { outputPath, settings } = require("./thread.js");

/** @typedef {import("node:inspector").Runtime.CallFrame} Frame */
/** @typedef {import("node:inspector").Profiler.Profile} CpuProfile */
/** @typedef {{callFrame: Frame, id: number, selfSize: number, children: HeapNode[]}} HeapNode */
/** @typedef {{head: HeapNode, samples: {nodeId: number}[]}} HeapProfile */

const FOLDER = `/${basename(__dirname)}/`;
const HOOK_CALLERS = /^(emit(Init|Before|After|Hook)|promise(Init|Before|After|Resolve)Hook)/;

/**
 * Whether a frame is only there for the recording, and with it all that it calls.
 * @param {Frame} frame
 */
function isOverhead({ url, functionName }) {
  if (url.includes(FOLDER)) return !functionName.startsWith("wrap");
  return settings.perRequest && url.endsWith("/async_hooks") && HOOK_CALLERS.test(functionName);
}

/**
 * Whether a frame only stands between the app and what it has called.
 * @param {Frame} frame
 */
function isWrapper({ url, functionName }) {
  if (url.includes(FOLDER)) return functionName.startsWith("wrap");
  return settings.perRequest && functionName === "callbackTrampoline" && url.startsWith("node:");
}

/**
 * The time of the overhead did pass, so it goes to "(program)", V8's name for all outside scripts.
 * @param {CpuProfile} profile
 */
function cleanCpuProfile(profile) {
  const nodes = new Map(profile.nodes.map((node) => [node.id, node]));
  const root = profile.nodes[0];
  let program = profile.nodes.find((node) => node.callFrame.functionName === "(program)");
  if (!program) {
    const id = profile.nodes.reduce((last, node) => Math.max(last, node.id), 0) + 1;
    program = { id, callFrame: { ...root.callFrame, functionName: "(program)" } };
    nodes.set(id, program);
    (root.children ??= []).push(id);
  }
  const removed = new Set();
  const kept = [root];
  for (const parent of kept) {
    const candidates = (parent.children ?? []).map((id) => ({ id, isUnderOverhead: false }));
    if (parent.children) parent.children = [];
    for (const { id, isUnderOverhead } of candidates) {
      const node = nodes.get(id) ?? root;
      const overhead = isUnderOverhead || isOverhead(node.callFrame);
      if (overhead || isWrapper(node.callFrame)) {
        removed.add(id);
        program.hitCount = (program.hitCount ?? 0) + (node.hitCount ?? 0);
        for (const id of node.children ?? []) candidates.push({ id, isUnderOverhead: overhead });
      } else {
        parent.children?.push(id);
        kept.push(node);
      }
    }
  }
  profile.nodes = kept;
  profile.samples = profile.samples?.map((id) => (removed.has(id) ? program.id : id));
  return kept;
}

/** @param {HeapProfile} profile */
function cleanHeapProfile(profile) {
  const kept = [profile.head];
  for (const parent of kept) {
    const candidates = parent.children;
    parent.children = [];
    for (const node of candidates) {
      if (isWrapper(node.callFrame)) {
        candidates.push(...node.children);
      } else if (!isOverhead(node.callFrame)) {
        parent.children.push(node);
        kept.push(node);
      }
    }
  }
  const ids = new Set(kept.map((node) => node.id));
  profile.samples = profile.samples.filter((sample) => ids.has(sample.nodeId));
  return kept;
}

/** @param {import("./session.js").Session} session */
function startProfilers(session) {
  if (settings.allocations) {
    session.call("HeapProfiler.startSampling", {
      includeObjectsCollectedByMajorGC: true,
      includeObjectsCollectedByMinorGC: true,
    });
  }
  session.call("Profiler.enable");
  session.call("Profiler.setSamplingInterval", { interval: settings.interval });
  session.call("Profiler.start");
}

/**
 * @param {import("./session.js").Session} session
 * @returns {{cpu: CpuProfile, heap?: HeapProfile}}
 */
function stopProfilers(session) {
  const cpu = session.call("Profiler.stop").profile;
  if (!settings.allocations) return { cpu };
  return { cpu, heap: session.call("HeapProfiler.stopSampling").profile };
}

/**
 * @param {import("./thread.js").Thread} thread
 * @param {{cpu: CpuProfile, heap?: HeapProfile}} profiles
 * @returns {Frame[]} all that the profiles name
 */
function saveProfiles(thread, { cpu, heap }) {
  const nodes = [...cleanCpuProfile(cpu), ...(heap ? cleanHeapProfile(heap) : [])];
  writeFileSync(outputPath(thread.id, "cpuprofile"), JSON.stringify(cpu));
  if (heap) writeFileSync(outputPath(thread.id, "heapprofile"), JSON.stringify(heap));
  return nodes.map((node) => node.callFrame);
}

module.exports = { saveProfiles, startProfilers, stopProfilers };
