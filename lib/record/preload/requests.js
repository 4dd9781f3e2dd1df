// HTTP requests, served and sent, from Node's diagnostics channels. A busy server must hardly
// notice, so a request is a row of numbers until the thread is saved.
"use strict";

const { subscribe } = require("node:diagnostics_channel");
const { appendEvents, now, settings, traceIds } = require("./thread.js");

const MOST_REQUESTS = 2e6;
const [START, END, METHOD, URL, STATUS, IS_SENT, CALLER, COLUMNS] = [0, 1, 2, 3, 4, 5, 6, 7];
const FAILED = -1;

/** Its constructor returns another object, to which a subclass then adds its private fields. */
class Adopter {
  /** @param {object} object */
  constructor(object) {
    return object;
  }
}

/** Keeps a request's id on an object of the app's, unseen, and much faster than a WeakMap. */
class Tag extends Adopter {
  #id = 0;

  /** @param {object} object */
  static get(object) {
    return #id in object ? object.#id : 0;
  }

  /**
   * @param {object} object
   * @param {number} id
   */
  static set(object, id) {
    (#id in object ? object : new Tag(object)).#id = id;
  }
}

/** Ids count from 1. Row 0 takes what is written for a request that is not recorded. */
class Requests {
  rows = new Float64Array(64 * COLUMNS);
  count = 0;
  dropped = 0;
  /** @type {Map<string, number>} */
  strings = new Map();

  /** @param {string} text */
  intern(text) {
    let id = this.strings.get(text);
    if (id === undefined) this.strings.set(text, (id = this.strings.size));
    return id;
  }

  /**
   * @param {object} request
   * @param {string} method
   * @param {string} url
   */
  begin(request, method, url) {
    if (this.count === MOST_REQUESTS) {
      this.dropped++;
      return 0;
    }
    const row = ++this.count * COLUMNS;
    if (row === this.rows.length) {
      const rows = this.rows;
      (this.rows = new Float64Array(row * 2)).set(rows);
    }
    this.rows[row + START] = now();
    this.rows[row + METHOD] = this.intern(method);
    this.rows[row + URL] = this.intern(url);
    Tag.set(request, this.count);
    return this.count;
  }

  /**
   * @param {number} id
   * @param {number} status
   */
  end(id, status) {
    if (this.rows[id * COLUMNS + END]) return;
    this.rows[id * COLUMNS + END] = now();
    this.rows[id * COLUMNS + STATUS] = status;
  }
}

/** @type {(name: string, listener: (message: any) => void) => void} */
const on = subscribe;

/** @typedef {import("./turns.js").Turns} Turns */

/**
 * @param {Requests} requests
 * @param {Turns} [turns]
 */
function watchServers(requests, turns) {
  /** @this {object} */
  function onClose() {
    requests.end(Tag.get(this), FAILED);
    turns?.end(Tag.get(this));
  }
  on("http.server.request.start", ({ request, socket }) => {
    const id = requests.begin(request, request.method, request.url);
    // A response that is never finished has no message of its own.
    if (id && !Tag.get(socket)) socket.on("close", onClose);
    if (id) Tag.set(socket, id);
    turns?.begin(id);
  });
  on("http.server.response.finish", ({ request, response }) => {
    requests.end(Tag.get(request), response.statusCode);
    turns?.end(Tag.get(request));
  });
  on("http2.server.stream.start", ({ stream, headers }) => {
    const id = requests.begin(stream, headers[":method"], headers[":path"] ?? "");
    turns?.begin(id);
  });
  on("http2.server.stream.close", ({ stream }) => {
    requests.end(Tag.get(stream), stream.rstCode ? FAILED : stream.sentHeaders?.[":status"]);
    turns?.end(Tag.get(stream));
  });
}

/**
 * @param {Requests} requests
 * @param {Turns} [turns]
 */
function watchClients(requests, turns) {
  /**
   * @param {{method: string, path: string}} request
   * @param {string} origin
   */
  function begin(request, origin) {
    const url = request.path.startsWith("/") ? origin + request.path : request.path;
    const row = requests.begin(request, request.method, url) * COLUMNS;
    requests.rows[row + IS_SENT] = 1;
    requests.rows[row + CALLER] = turns?.current ?? 0;
  }
  on("http.client.request.start", ({ request }) => {
    begin(request, `${request.protocol}//${request.getHeader("host") ?? request.host}`);
    request.on("close", () => requests.end(Tag.get(request), request.res?.statusCode ?? FAILED));
  });
  on("http.client.response.finish", ({ request, response }) => {
    requests.end(Tag.get(request), response.statusCode);
  });
  on("undici:request:create", ({ request }) => begin(request, String(request.origin).replace(/\/$/, "")));
  on("undici:request:headers", ({ request, response }) => {
    if (response.statusCode >= 200) requests.end(Tag.get(request), response.statusCode);
  });
  on("undici:request:error", ({ request }) => requests.end(Tag.get(request), FAILED));
}

/**
 * Writes the events that Node's own category node.http has, with more arguments.
 * @param {Requests} requests
 * @param {number} thread
 * @param {{during: Float64Array, after: Float64Array}} [cpu] by id
 */
function writeRequests({ rows, count, strings }, thread, cpu) {
  const quoted = [...strings.keys()].map((text) => JSON.stringify(String(text)));
  const heads = ["server", "client"].map(
    (side) => `,\n{"cat":"node.http","name":"http.${side}.request",${traceIds(thread)},"id":`,
  );
  let text = "";
  for (let id = 1, row = COLUMNS; id <= count; id++, row += COLUMNS) {
    const head = heads[rows[row + IS_SENT]] + id;
    const status = rows[row + STATUS];
    text += `${head},"ph":"b","ts":${Math.floor(rows[row + START])},"args":{`;
    text += `"method":${quoted[rows[row + METHOD]]},"url":${quoted[rows[row + URL]]}`;
    if (status) text += status === FAILED ? `,"failed":true` : `,"statusCode":${status}`;
    if (rows[row + CALLER]) text += `,"caller":${rows[row + CALLER]}`;
    if (cpu && !rows[row + IS_SENT]) {
      text += `,"request":${id},"cpu":${cpu.during[id]},"cpuAfter":${cpu.after[id]}`;
    }
    text += "}}";
    if (rows[row + END]) text += `${head},"ph":"e","ts":${Math.floor(rows[row + END])}}`;
    if (id % 256 === 0 || id === count) {
      appendEvents(thread, text);
      text = "";
    }
  }
}

/**
 * @param {import("./thread.js").Thread} thread
 * @returns {(profile: import("./profiles.js").CpuProfile) => void} saves them
 */
function recordRequests(thread) {
  const requests = new Requests();
  const turns = settings.perRequest ? new (require("./turns.js").Turns)() : undefined;
  watchServers(requests, turns);
  watchClients(requests, turns);
  return (profile) => {
    const endOf = (/** @type {number} */ id) => requests.rows[id * COLUMNS + END] || Infinity;
    turns?.stop();
    writeRequests(requests, thread.id, turns?.sum(requests.count, endOf));
    turns?.write(thread.id, profile);
    if (requests.dropped) {
      const all = MOST_REQUESTS + requests.dropped;
      thread.warn(`had ${all} HTTP requests, of which only the first ${MOST_REQUESTS} were recorded`);
    }
  };
}

module.exports = { recordRequests };
