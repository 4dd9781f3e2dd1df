// Serves this folder on 127.0.0.1, and prints its URL.
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";

const sized = (...bytes) => [bytes.length, ...bytes];
const section = (id, ...bytes) => [id, ...sized(...bytes)];
const text = (name) => sized(...Buffer.from(name));

// One function, exported as "run" and named blurRows, which counts its argument down to 0.
const countDown = [0x03, 0x40, 0x20, 0, 0x41, 1, 0x6b, 0x22, 0, 0x0d, 0, 0x0b, 0x0b];
const wasm = Buffer.from([
  ...Buffer.from("\0asm\x01\0\0\0"),
  ...section(1, 1, 0x60, 1, 0x7f, 0),
  ...section(3, 1, 0),
  ...section(7, 1, ...text("run"), 0, 0),
  ...section(10, 1, ...sized(0, ...countDown)),
  ...section(0, ...text("name"), ...section(1, 1, 0, ...text("blurRows"))),
]);

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

const server = createServer((request, response) => {
  const name = request.url.slice(1).replace(/\?.*/, "") || "index.html";
  console.log(`GET ${name}`);
  response.setHeader("content-type", TYPES[extname(name)] ?? "text/plain");
  if (name === "filter.wasm") response.end(wasm);
  else if (name === "slow") setTimeout(() => response.end(), 1000);
  else if (!name.includes("/") && existsSync(name)) response.end(readFileSync(name));
  else response.writeHead(404).end("Not found");
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/`));
