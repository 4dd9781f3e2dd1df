// record, on the workerd that is on the PATH.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";

import { Project, folderOf } from "./tool.mjs";

const BINARY = createRequire(folderOf("workerd"))("workerd").default;
const OPTIONS = ["serve", "config.capnp", "--experimental"];
const SERVE = ["--", "workerd", ...OPTIONS];

const load = (...args) => ["--load", ["node load.mjs", ...args].join(" ")];
const row = (project, name, ...flags) => project.rows(...flags).find((r) => r.name === name);
const isIncoming = (route) => !route.outgoing;
const files = (project) => project.manifest().files.map((file) => file.path);

/** The trace has its end, and the profile has the work. */
function assertWhole(project, count, warnings = []) {
  assert.deepEqual(project.warnings(), warnings);
  assert.deepEqual(project.routes(isIncoming), { "/cart": count });
  assert.ok(project.names("--route", "/cart").includes("sumCart"));
}

/** Starts a recording, and sends it three requests. */
async function startAndUse(project, command = SERVE) {
  const job = project.start("record", "-o", "rec", ...command);
  const [, url] = await job.printed(/Workers at (\S+)\. /);
  for (let i = 0; i < 3; i++) await (await fetch(`${url}/cart`)).text();
  return job;
}

test("each route has its own functions, waits and Workers", async (t) => {
  const project = new Project(t, "workers");
  await project.record(...load(10, "/cart", "/search"), ...SERVE);
  assert.deepEqual(project.warnings(), []);
  assert.deepEqual(files(project), [
    "workerd.shop.cpuprofile",
    "workerd.prices.cpuprofile",
    "workerd.perfetto",
  ]);
  assert.match(project.manifest().versions[0].version, /^20\d\d-\d\d-\d\d$/);
  assert.deepEqual(project.routes(isIncoming), { "/cart": 10, "/search": 10, "/list": 10 });

  const cart = project.names("--route", "/cart");
  const search = project.names("--route", "/search");
  assert.ok(cart.includes("sumCart") && search.includes("rankResults"));
  assert.ok(!cart.includes("rankResults") && !search.includes("sumCart"));
  assert.ok(project.names("--async").includes("waitForStock"));

  assert.equal(row(project, "convertPrices", "--worker", "prices").url, "index.js?2");
  assert.ok(!project.names("--worker", "prices").includes("rankResults"));
  const stored = project.manifest().sources.find(({ url }) => url === "index.js?2");
  const text = (...path) => readFileSync(project.path(...path), "utf8");
  assert.equal(text("rec", stored.path), text("prices.mjs"));
});

test("the source map of an embedded file is stored", async (t) => {
  const project = new Project(t, "workers");
  const code = readFileSync(project.path("prices.mjs"), "utf8");
  const mappings = `AASA${";AACA".repeat(6)}`; // each line is nine further down
  const map = { version: 3, sources: ["prices.ts"], names: [], mappings };
  writeFileSync(project.path("prices.mjs"), `${code}//# sourceMappingURL=prices.map\n`);
  writeFileSync(project.path("prices.map"), JSON.stringify(map));
  await project.record(...load(10, "/search"), ...SERVE);
  writeFileSync(project.path("prices.map"), "");
  const { url, line } = row(project, "convertPrices", "--worker", "prices");
  assert.deepEqual([url, line], ["prices.ts", 10]);
});

test("a Worker that a request loads is profiled, with what it has optimized", async (t) => {
  const project = new Project(t, "workers");
  const profiled = "until ls rec/sources/*plugin.js 2>/dev/null; do sleep 0.1; done";
  await project.record(...load(`1 /plugin; ${profiled}; node load.mjs 20 /plugin`), ...SERVE);
  const samples = (name) => row(project, name, "--worker", "plugin")?.count ?? 0;
  assert.ok(samples("runPlugin") > samples("fetch") / 2);
});

test("--allocations, --interval and --warmup", async (t) => {
  const project = new Project(t, "workers");
  const flags = ["--allocations", "--interval", "500us", "--warmup", "1ms"];
  await project.record(...flags, ...load(3, "/labels"), ...SERVE);
  assert.ok(project.names("--metric", "bytes", "--sort", "total").includes("buildLabels"));
  assert.equal(project.manifest().interval, 500_000);
  assert.ok(!project.names().includes("factory_new_worker()"));
  assert.ok(project.names("--since", "0s").includes("factory_new_worker()"));
  assert.deepEqual(project.routes(isIncoming), { "/labels": 3 });
});

for (const [name, command] of Object.entries({
  "its path": [BINARY, ...OPTIONS],
  "a shell": ["sh", "-c", `cd . && workerd ${OPTIONS.join(" ")}`],
  "its path in a shell": ["sh", "-c", `exec '${BINARY}' ${OPTIONS.join(" ")}`],
  npx: ["npx", "--offline", "workerd", ...OPTIONS],
  "a package's script": ["npm", "run", "dev"],
})) {
  test(`workerd is found through ${name}`, async (t) => {
    const project = new Project(t, "workers", { npm_config_update_notifier: "false" });
    mkdirSync(project.path("node_modules/.bin"), { recursive: true });
    symlinkSync(BINARY, project.path("node_modules/.bin/workerd"));
    const scripts = { dev: `workerd ${OPTIONS.join(" ")} --watch` };
    writeFileSync(project.path("package.json"), JSON.stringify({ scripts }));
    await project.record(...load(3, "/cart"), "--", ...command);
    assertWhole(project, 3);
  });
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  test(`${signal} to the process group loses nothing`, async (t) => {
    const project = new Project(t, "workers");
    const job = await startAndUse(project);
    process.kill(-job.child.pid, signal);
    assert.equal((await job.ended).status, 0, job.stderr);
    assert.equal(project.manifest().ended_by, "signal");
    assertWhole(project, 3);
  });
}

test("SIGKILL from the program loses nothing, and a new workerd is recorded too", async (t) => {
  const project = new Project(t, "workers");
  const serve = `${BINARY} ${OPTIONS.join(" ")} --control-fd 1`;
  const script = `for run in 1 2; do ${serve} & read line; kill -9 $!; wait; done`;
  const job = project.start("record", "-o", "rec", "--", "sh", "-c", script);
  for (const pattern of [/"port":(\d+)/, /"port":\d+[^]*"port":(\d+)/]) {
    const [, port] = await job.printed(pattern);
    for (let i = 0; i < 2; i++) await (await fetch(`http://127.0.0.1:${port}/cart`)).text();
    job.child.stdin.write("\n");
  }
  assert.equal((await job.ended).status, 0, job.stderr);
  assert.ok(files(project).includes("workerd-2.perfetto"));
  assertWhole(project, 4);
});

test("the program is asked to end before workerd is", async (t) => {
  const project = new Project(t, "workers");
  const serve = `${BINARY} ${OPTIONS.join(" ")}`;
  const script = `trap 'wait $!' TERM; { trap 'echo asked' TERM; ${serve}; echo ended $?; } & wait`;
  const { stdout } = await project.record(...load(3, "/cart"), "--", "sh", "-c", script);
  assert.match(stdout, /^asked\nended 0$/m); // and not by a signal
  assertWhole(project, 3);
});

test("--duration ends it, and an inspector address of the user's is accepted", async (t) => {
  const project = new Project(t, "workers");
  const { stderr } = await project.record("--duration", "10ms", ...SERVE, "-i", "127.0.0.1:0");
  assert.equal(project.manifest().ended_by, "duration");
  assert.equal(files(project).length, 3);
  assert.doesNotMatch(stderr, /no turns/);
});

test("a Unix socket gives a URL with no port", async (t) => {
  const project = new Project(t, "workers");
  const { stdout } = await project.record("--load", "echo $URL", ...SERVE, "-shttp=unix:socket");
  assert.match(stdout, /^http:\/\/localhost$/m);
});

test("Ctrl-C before workerd has started does not blame the command", async (t) => {
  const project = new Project(t, "workers");
  const job = project.start("record", "--workers", "--", "sh", "-c", "echo building; sleep 600");
  await job.printed(/building/);
  job.child.kill("SIGINT");
  assert.match((await job.ended).stderr, /interrupted before workerd listened/);
});

test("TMPDIR may be too long for a socket", async (t) => {
  const project = new Project(t, "workers");
  project.env.TMPDIR = project.path("long".repeat(25));
  mkdirSync(project.env.TMPDIR);
  await project.record(...load(3, "/cart"), ...SERVE);
  assertWhole(project, 3);
});

test("a load that fails keeps the recording", async (t) => {
  const project = new Project(t, "workers");
  const job = project.start("record", "-o", "rec", ...load("3 /cart; exit 7"), ...SERVE);
  assert.equal((await job.ended).status, 4);
  assert.match(job.stderr, /The load exited with status 7/);
  assertWhole(project, 3, ["failed-run"]);
});

test("an overflow says how much was lost", async (t) => {
  const project = new Project(t, "workers");
  const { stderr } = await project.record(...load(1, "/flood"), ...SERVE);
  assert.match(stderr, /workerd.perfetto: \d+\.\d% of the trace is lost.* a lighter load/);
});

test("a stuck Worker is killed, and the trace is kept", async (t) => {
  const project = new Project(t, "workers");
  const job = project.start("record", "-o", "rec", ...load(1, "/stuck"), ...SERVE);
  await job.printed(/spinning/);
  job.child.kill("SIGTERM");
  assert.equal((await job.ended).status, 0, job.stderr);
  assert.match(job.stderr, /ran for 10 s without yielding/);
  assert.deepEqual(files(project), ["workerd.perfetto"]);
});

test("without Perfetto, there are profiles alone", async (t) => {
  const project = new Project(t, "workers");
  const script = `#!/bin/sh
    case $* in *--perfetto-trace*) echo 'unrecognized option' >&2; exit 1; esac
    exec '${BINARY}' "$@"`;
  writeFileSync(project.path("workerd"), script, { mode: 0o755 });
  const { stderr } = await project.record(...load(3, "/cart"), "--", "./workerd", ...OPTIONS);
  assert.match(stderr, /built without Perfetto/);
  assert.deepEqual(files(project), ["workerd.shop.cpuprofile", "workerd.prices.cpuprofile"]);
  assert.ok(project.names().includes("sumCart"));
});

test("--categories none asks for profiles alone", async (t) => {
  const project = new Project(t, "workers");
  const { stderr } = await project.record("--categories", "none", ...load(1, "/cart"), ...SERVE);
  assert.doesNotMatch(stderr, /Perfetto/);
  assert.equal(files(project).length, 2);
});

for (const [command, status, message] of [
  [[...SERVE, "--perfetto-trace=mine=*"], 2, /leave yours out; --categories/],
  [["--", "./absent/workerd", ...OPTIONS], 3, /'.\/absent\/workerd' was not found/],
  [["--", "workerd", "serve", "absent.capnp"], 4, /ended before it listened/],
  [["--workers", "--", "true"], 3, /no workerd was recorded/],
]) {
  test(`it is an error to record ${command.join(" ")}`, async (t) => {
    const project = new Project(t, "workers");
    const job = project.start("record", "-o", "rec", ...command);
    assert.equal((await job.ended).status, status, job.stderr);
    assert.match(job.stderr, message);
    assert.ok(!existsSync(project.path("rec")));
  });
}
