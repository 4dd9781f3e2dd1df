// record --snapshots, and the verdict on what it takes.
import assert from "node:assert/strict";
import { test } from "node:test";

import { NODES, Project } from "./tool.mjs";

const THREE = ["--snapshots", "3"];
const NODE = ["--", "node", "server.mjs"];
const WORKERD = ["--", "workerd", "serve", "config.capnp"];
const PAGE = ["--browser", "./chromium", "--page", "index.html"];

const load = (path) => ["--load", `node load.mjs ${path}`];

function leaks(project) {
  const { verdict, leaks } = project.json("heap", "rec");
  assert.notEqual(verdict, null);
  return leaks.filter((leak) => leak.verdict === "leak");
}

function assertReceiptsLeak(project) {
  const [leak, ...others] = leaks(project);
  assert.deepEqual([leak.name, leak.count_growth, leak.line, others], ["Receipt", 20, 3, []]);
  assert.match(leak.path, /receipts: Array > \[\]: Receipt$/);
}

for (const { version, env } of NODES) {
  test(`Node ${version}: one command finds a leak`, async (t) => {
    const project = new Project(t, "snapshots", env);
    const { stdout } = await project.record(...THREE, ...load("/leak"), ...NODE);
    assert.match(stdout, /^Leak: Receipt at .*orders\.mjs:3:/m);
    assertReceiptsLeak(project);
    const types = project.manifest().files.map((file) => file.type);
    assert.deepEqual(types, Array(3).fill("heap-snapshot"));
  });
}

test("a bounded cache is no leak", async (t) => {
  const project = new Project(t, "snapshots");
  await project.record(...THREE, ...load("/"), ...NODE);
  assert.deepEqual(leaks(project), []);
});

test("a process that is attached to", async (t) => {
  const project = new Project(t, "snapshots");
  const server = project.spawn("node", "--inspect-port=0", "server.mjs");
  await server.printed(/listening/);
  await project.record(...THREE, ...load("/leak"), "--attach", String(server.child.pid));
  server.child.kill();
  await server.ended;
  assertReceiptsLeak(project);
});

test("a program that fails keeps the snapshots that were taken", async (t) => {
  const project = new Project(t, "snapshots");
  const failsSecondTime = "test -e ran || exec touch ran; node load.mjs /exit";
  const args = ["record", "-o", "rec", ...THREE, "--load", failsSecondTime, ...NODE];
  const { status, stderr } = await project.start(...args).ended;
  assert.equal(status, 4);
  assert.match(stderr, /ended after 1 of 3 snapshots/);
  assert.equal(project.manifest().files.length, 1);
});

test("a Worker", async (t) => {
  const project = new Project(t, "snapshots");
  await project.record(...THREE, ...load("/leak"), ...WORKERD);
  assertReceiptsLeak(project);
});

test("a page that keeps one dialog for each click", async (t) => {
  const project = new Project(t, "snapshots");
  await project.record(...THREE, ...PAGE, "--click", "#leak");
  const [leak, ...others] = leaks(project);
  assert.deepEqual([leak.name, leak.count_growth, others], ["Detached <section>", 1, []]);
  assert.match(leak.path, /closedDialogs/);
});

test("a page that keeps none, whatever its steps return", async (t) => {
  const project = new Project(t, "snapshots");
  await project.record(...THREE, ...PAGE, "--click", "#tidy", "--eval", "show()");
  assert.deepEqual(leaks(project), []);
});

test("snapshots need something between them, and no profiler", async (t) => {
  const project = new Project(t, "snapshots");
  for (const options of [[], ["--allocations", ...load("/")]]) {
    const { status, stderr } = await project.start("record", ...THREE, ...options, ...NODE).ended;
    assert.equal(status, 2);
    assert.match(stderr, /--snapshots (needs something|records no profile)/);
  }
});
