// For --per-request: which request the thread is running at each moment. A callback or a promise
// belongs to the request that was running when it was made. A turn is a stretch of one request.
"use strict";

const { createHook, executionAsyncResource } = require("node:async_hooks");
const { appendEvents, now, traceIds } = require("./thread.js");

const OWNER = Symbol("trace-tool request");

/** Connections outlive the request that opened them, in a pool, and then work for others. */
const SHARED = new Set(["TCPWRAP", "TLSWRAP", "PIPEWRAP", "UDPWRAP", "HTTP2SESSION", "MESSAGEPORT"]);

/** A chain of awaits leaves its request between any two, which would fill the log for nothing. */
const SHORTEST_GAP_US = 3;

/** @type {() => {[OWNER]?: number}} */
const currentResource = executionAsyncResource;

/** @param {import("./profiles.js").CpuProfile} profile */
function sampleTimes({ startTime, timeDeltas = [] }) {
  let time = startTime;
  return Float64Array.from(timeDeltas, (delta) => (time += delta)).sort();
}

class Turns {
  /** The id of the running request, or 0. */
  current = 0;
  /** For each turn: its start, its end and its request. */
  #log = new Float64Array(3 * 1024);
  #length = 0;
  /** @type {number[]} */
  #outer = [];
  /** The parser of a connection delivers the body of one request after another.
   * @type {Map<number, {[OWNER]?: number}>} */
  #parsers = new Map();
  #hook = createHook({
    init: (_id, type, _trigger, /** @type {{[OWNER]?: number}} */ resource) => {
      resource[OWNER] = this.current && (type === "PROMISE" || !SHARED.has(type)) ? this.current : 0;
    },
    before: () => {
      this.#outer.push(this.current);
      this.#switchTo(currentResource()[OWNER] ?? 0);
    },
    after: () => this.#switchTo(this.#outer.pop() ?? 0),
  });
  #isEnabled = false;

  /** @param {number} id */
  #switchTo(id) {
    if (id === this.current) return;
    const time = Math.floor(now());
    const length = this.#length;
    if (this.current) this.#log[length - 2] = time;
    this.current = id;
    if (!id || (this.#log[length - 1] === id && time - this.#log[length - 2] < SHORTEST_GAP_US)) return;
    if (length === this.#log.length) {
      const log = this.#log;
      (this.#log = new Float64Array(length * 2)).set(log);
    }
    this.#log[length] = time;
    this.#log[length + 2] = id;
    this.#length += 3;
  }

  /**
   * The hooks slow every promise down, so they wait for the first request.
   * @param {number} id
   */
  begin(id) {
    if (!this.#isEnabled) this.#hook.enable();
    this.#isEnabled = true;
    const parser = currentResource();
    parser[OWNER] = id;
    this.#parsers.set(id, parser);
    this.#switchTo(id);
  }

  /** @param {number} id */
  end(id) {
    const parser = this.#parsers.get(id);
    if (parser?.[OWNER] === id) parser[OWNER] = 0;
    this.#parsers.delete(id);
  }

  stop() {
    this.#switchTo(0);
    this.#hook.disable();
  }

  /**
   * How long each request ran, before its end and after it.
   * @param {number} count
   * @param {(id: number) => number} endOf
   */
  sum(count, endOf) {
    const [during, after] = [new Float64Array(count + 1), new Float64Array(count + 1)];
    for (let i = 0; i < this.#length; i += 3) {
      const [start, end, id] = [this.#log[i], this.#log[i + 1], this.#log[i + 2]];
      const split = Math.min(Math.max(Math.floor(endOf(id)), start), end);
      during[id] += split - start;
      after[id] += end - split;
    }
    return { during, after };
  }

  /**
   * Writes the turns in which a sample was taken. A busy server has hundreds of others for each.
   * @param {number} thread
   * @param {import("./profiles.js").CpuProfile} profile
   */
  write(thread, profile) {
    const times = sampleTimes(profile);
    let text = "";
    for (let i = 0, next = 0; i < this.#length; i += 3) {
      const [start, end, id] = [this.#log[i], this.#log[i + 1], this.#log[i + 2]];
      while (times[next] < start) next++;
      if (!(times[next] < end)) continue;
      text += `,\n{"ph":"X","cat":"node.turn","name":"(request)",${traceIds(thread)},`;
      text += `"ts":${start},"dur":${end - start},"args":{"request":${id}}}`;
    }
    appendEvents(thread, text);
  }
}

module.exports = { Turns };
