// record, on the wrangler that is on the PATH. `make check-wrangler` takes the network away from it.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname } from "node:path";
import { test } from "node:test";

import { Project, folderOf, until } from "../record/tool.mjs";

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"]);

function newProject(t) {
  const project = new Project(t, "wrangler", {
    WRANGLER_SEND_METRICS: "false",
    CLOUDFLARE_CF_FETCH_ENABLED: "false",
    npm_config_update_notifier: "false",
  });
  project.env.HOME = project.path("home");
  mkdirSync(project.env.HOME);
  symlinkSync(dirname(folderOf("wrangler")), project.path("node_modules"));
  return project;
}

const get = async (url) => (await fetch(url)).text();

/** The files and lines of a function, which may have moved in a reload. */
function places(project, name, ...flags) {
  const named = project.rows(...flags).filter((row) => row.name === name);
  return named.map(({ url, line }) => `${url.replace(/.*\/src\//, "src/")}:${line}`).sort();
}

test("a reload loses nothing, and each version has its own lines", async (t) => {
  const project = newProject(t);
  const job = project.start("record", "-o", "rec", "--", "npm", "run", "dev");
  const [, url] = await job.printed(/Workers at (\S+)\. /);
  const use = async () => {
    for (let i = 0; i < 5; i++) for (const path of ["/cart", "/search"]) await get(url + path);
  };
  await use();
  const work = project.path("src/work.ts");
  writeFileSync(work, "\n\n" + readFileSync(work, "utf8").replace("first", "second"));
  await job.printed(/updated and ready/);
  await until(async () => (await get(url)) === "second");
  await use();
  process.kill(-job.child.pid, "SIGINT");
  assert.equal((await job.ended).status, 0, job.stderr);
  assert.doesNotMatch(job.stdout + job.stderr, /warning|error|crash/i);

  for (const folder of [".wrangler", "src"]) rmSync(project.path(folder), { recursive: true });
  const workers = project.manifest().files.map((file) => file.worker);
  assert.deepEqual(workers, ["core:user:shop", null, "core:user:shop", null]);
  assert.deepEqual([project.routes()["/cart"], project.routes()["/search"]], [10, 10]);
  assert.deepEqual(places(project, "sumCart", "--route", "/cart"), ["src/work.ts:3", "src/work.ts:5"]);
  assert.deepEqual(places(project, "sumCart", "--route", "/search"), []);
});

test("the load gets wrangler's public port", async (t) => {
  const project = newProject(t);
  const load = `node -e 'for (const path of ["/cart", "/search"]) fetch(process.env.URL + path)'`;
  const command = ["npx", "wrangler", "dev", "--port", "8123"];
  const { stderr } = await project.record("--load", load, "--", ...command);
  assert.match(stderr, /listens on http:\/\/127.0.0.1:8123\./);
  assert.doesNotMatch(stderr, /error|crash/i);
  assert.deepEqual(project.routes(), { "/cart": 1, "/search": 1 });
});

test("the load is told of HTTPS", async (t) => {
  const project = newProject(t);
  const load = `NODE_TLS_REJECT_UNAUTHORIZED=0 node -e 'fetch(process.env.URL + "/cart")'`;
  await project.record("--load", load, "--", "wrangler", "dev", "--local-protocol", "https");
  assert.deepEqual(project.routes(), { "/cart": 1 });
});

test("a script that uses Miniflare is recorded from its first request", async (t) => {
  const project = newProject(t);
  await project.record("--", "node", "miniflare.mjs");
  assert.deepEqual(project.routes(), { "/count": 5 });
  assert.equal(places(project, "countUp").length, 1);
});

test("--attach gives the profile of a running wrangler dev", async (t) => {
  const project = newProject(t);
  const wrangler = project.spawn("wrangler", "dev", "--port", "8123", "--inspector-port", "9123");
  try {
    await wrangler.printed(/Ready on/);
    const load = `node -e 'for (let i = 0; i < 5; i++) fetch(process.env.URL + "/cart")'`;
    const ready = ["--ready", "http://127.0.0.1:8123/"];
    await project.record("--attach", "127.0.0.1:9123", ...ready, "--load", load);
    assert.equal(await get("http://127.0.0.1:8123/"), "first");
  } finally {
    wrangler.child.kill("SIGTERM");
    await wrangler.ended;
  }
  assert.deepEqual(places(project, "sumCart"), ["src/work.ts:3"]);
});
