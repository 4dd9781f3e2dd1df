// Ends its child as vitest does, but with SIGKILL as soon as the child has begun to save.
const { fork } = require("node:child_process");
const { readdirSync } = require("node:fs");
const { dirname } = require("node:path");

const preload = Object.keys(require.cache).find((path) => path.endsWith("/preload.js"));
const states = () => readdirSync(`${dirname(preload)}/threads`).join();

const child = fork("server.js", { silent: true });
child.stdout.once("data", async (url) => {
  await fetch(String(url).trim(), { headers: { connection: "close" } });
  child.kill();
  while (!states().includes(`${child.pid}.0.sav`));
  child.kill("SIGKILL");
});
