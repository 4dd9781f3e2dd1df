// What `make bench` records to measure the recorder's overhead: the same work each time, either as
// a batch job or as a server that answers requests from a client in the same process.
"use strict";
const { createServer } = require("node:http");
const { connect } = require("node:net");

const ORDERS = 12000;
const CONNECTIONS = 8;

/** @param {number} id @returns {string} */
function renderOrder(id) {
  const items = Array.from({ length: 100 }, (_, i) => ({
    name: `item ${id}-${i}`,
    cents: (id * 7919 + i * 104729) % 10000,
  }));
  /** @type {typeof items} */
  const stored = JSON.parse(JSON.stringify(items));
  stored.sort((a, b) => a.cents - b.cents);
  return stored.map((item) => `<li>${item.name}: ${(item.cents / 100).toFixed(2)}</li>`).join("");
}

/** @param {number} port @returns {Promise<void>} */
function sendRequests(port) {
  const socket = connect(port, "127.0.0.1");
  let sent = 0;
  const send = () => socket.write(`GET /orders/${++sent} HTTP/1.1\r\nHost: shop\r\n\r\n`);
  socket.on("data", () => (sent < ORDERS / CONNECTIONS ? send() : socket.end()));
  send();
  return new Promise((resolve) => socket.on("close", () => resolve()));
}

function serve() {
  let id = 0;
  const server = createServer((_, response) => response.end(renderOrder(++id)));
  server.listen(0, "127.0.0.1", async () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    await Promise.all(Array.from({ length: CONNECTIONS }, () => sendRequests(port)));
    server.close();
  });
}

if (process.argv[2] === "server") serve();
else for (let id = 0; id < 2 * ORDERS; id++) renderOrder(id);
