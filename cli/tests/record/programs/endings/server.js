// Hashes for each request. An argument makes it misbehave.
const { spawn } = require("node:child_process");
const { createServer } = require("node:http");

const habit = process.argv[2];

function hashOrder(rounds) {
  let hash = 0;
  for (let i = 0; i < rounds; i++) hash = (Math.imul(hash, 31) + i) | 0;
  return hash;
}

const server = createServer((request, response) => {
  if (request.url === "/crash") process.exit(7);
  response.end(String(hashOrder(3e7)));
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));

if (habit === "graceful")
  process.on("SIGINT", () => server.close(() => setTimeout(() => console.log("goodbye"), 200)));
if (habit === "raw") console.log(`is raw: ${process.stdin.setRawMode(true).isRaw}`);
if (habit === "deaf") process.on("SIGTERM", () => console.log("not going"));
if (habit === "daemon") spawn("sleep", ["600"], { detached: true, stdio: "ignore" }).unref();
