// Records real Node programs, and finds the costs that were planted in them.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { NODES, Project } from "./tool.mjs";

const PRELOAD = readdirSync(new URL("../../../lib/record/preload", import.meta.url));
const PRELOAD_SCRIPTS = new RegExp(`/(${PRELOAD.join("|")})`);

const profiles = (project) => project.manifest().files.filter(({ type }) => type === "cpu-profile");

function ending(project) {
  const { exit_status, signal } = project.manifest().processes[0];
  return signal ? `signal ${signal}` : `status ${exit_status}`;
}

/** Whether a profile has samples in spin(), read from the file itself. */
function spins(project, { path }) {
  const { nodes, samples } = JSON.parse(readFileSync(project.path("rec", path)));
  return nodes.some((node) => node.callFrame.functionName === "spin" && samples.includes(node.id));
}

for (const { version, env } of NODES) {
  const nodeTest = (name, run) =>
    test(`Node ${version}: ${name}`, (t) => run(new Project(t, "node", env)));

  nodeTest("finds the work, the pauses and the allocations, and nothing of its own", async (project) => {
    // The preload's path has to be quoted, and the user's options have to stay.
    project.env.TMPDIR = project.path('a "b" \\c');
    project.env.NODE_OPTIONS = "--require ./own.js";
    mkdirSync(project.env.TMPDIR);
    writeFileSync(project.path("own.js"), "console.log('own', process.execArgv)");
    const { stdout } = await project.record("--allocations", "--interval", "500us", "--", "node", "ends.js");
    assert.match(stdout, /^own \[\]\n/);
    assert.deepEqual(project.warnings(), []);

    assert.deepEqual(project.manifest().versions, [{ name: "node", version }]);
    assert.ok(project.names("--thread", "ends.js", "--focus", "planted").includes("spin"));
    assert.ok(project.names("--focus", "makeGarbage").includes("MinorGC"));
    assert.equal(project.names("--metric", "bytes")[0], "makeGarbage");
    for (const { path } of project.manifest().files) {
      const text = readFileSync(project.path("rec", path), "utf8");
      assert.doesNotMatch(JSON.stringify(JSON.parse(text)), PRELOAD_SCRIPTS);
    }
    const source = project.manifest().sources.find(({ url }) => url.endsWith("/work.js"));
    assert.deepEqual(readFileSync(project.path("rec", source.path)), readFileSync(project.path("work.js")));
  });

  nodeTest("samples no more often than --interval says", async (project) => {
    await project.record("--interval", "20ms", "--", "node", "ends.js");
    const path = project.path("rec", profiles(project)[0].path);
    const { nodes, startTime, endTime } = JSON.parse(readFileSync(path));
    const hits = nodes.reduce((sum, node) => sum + (node.hitCount ?? 0), 0);
    assert.ok(hits < 5 + (endTime - startTime) / 10_000, `${hits} in ${endTime - startTime} us`);
  });

  for (const [way, expected, planted = "planted"] of [
    ["exit", "status 3"],
    ["throw", "status 1"],
    ["exitListener", "status 5", "atExit"],
    ["killItself", "signal 15"],
  ]) {
    nodeTest(`keeps the profile and the status of a program that ends by ${way}`, async (project) => {
      await project.start("record", "-o", "rec", "--", "node", "ends.js", way).ended;
      assert.equal(ending(project), expected);
      assert.ok(project.names().includes(planted));
    });
  }

  for (const [way, signal, expected] of [
    ["wait", "SIGINT", "signal 2"],
    ["wait", "SIGTERM", "signal 15"],
    ["gracefully", "SIGTERM", "status 7"],
    ["raiseAgain", "SIGTERM", "signal 15"],
  ]) {
    nodeTest(`keeps what ${signal} does to a program that is to ${way}`, async (project) => {
      const job = project.start("record", "-o", "rec", "--", "node", "ends.js", way);
      process.kill(Number((await job.printed(/ready (\d+)\n/))[1]), signal);
      await job.ended;
      assert.equal(ending(project), expected);
      assert.ok(project.names().includes("planted"));
    });
  }

  for (const [way, expected] of [
    ["busy", "signal 15"],
    ["busyAndListening", "signal 9"],
  ]) {
    nodeTest(`saves a program that is ${way} through its inspector`, async (project) => {
      const job = project.start("record", "-o", "rec", "--", "node", "ends.js", way);
      await job.printed(/ready/);
      job.child.kill("SIGTERM");
      assert.equal((await job.ended).status, 0, job.stderr);
      assert.equal(ending(project), expected);
      assert.ok(project.names().includes("stuck"));
      assert.ok(project.names().includes("MinorGC"));
    });
  }

  nodeTest("records every worker and child, however it ends", async (project) => {
    await project.record("--", "node", "family.js");
    assert.deepEqual(project.warnings(), []);
    const busy = profiles(project).filter((file) => spins(project, file));
    assert.deepEqual(busy.map(({ tid }) => tid).sort(), [0, 0, 1, 2, 3, 5, 6]);
    assert.deepEqual(new Set(profiles(project).map(({ name }) => name)), new Set(["family.js"]));
  });

  nodeTest("warns of a process that was killed", async (project) => {
    const script = `node ends.js wait >ready & until [ -s ready ]; do sleep 0.05; done; kill -9 $!; node work.js`;
    const { stderr } = await project.record("--", "sh", "-c", script);
    assert.match(stderr, /Process \d+ \(ends\.js\) is missing from the recording: it crashed or was killed/);
    assert.deepEqual(profiles(project).map(({ name }) => name), ["work.js"]);
  });

  nodeTest("leaves npm and the test runner out of the default view", async (project) => {
    project.env.npm_config_update_notifier = "false";
    await project.record("--", "npm", "test");
    const shown = profiles(project).filter(({ launcher }) => !launcher);
    assert.deepEqual(shown.map(({ name }) => name), ["planted.test.js"]);
    assert.ok(profiles(project).some(({ name, launcher }) => name === "npm" && launcher));
    assert.ok(project.names().includes("planted"));
  });

  nodeTest("stores the text that a loader has compiled, with its inline map", async (project) => {
    await project.record("--", "node", "--require", "./loader.js", "compiled.txt");
    assert.match(project.text("top", "rec"), /original\.ts:1:/);
  });

  nodeTest("stores a compiled main script that V8 has collected", async (project) => {
    await project.spawn("cp", "compiled.txt", "compiled.ts").ended;
    const flags = ["--expose-gc", "--no-compilation-cache", "--require", "./loader.js"];
    await project.record("--", "node", ...flags, "compiled.ts");
    assert.match(project.text("top", "rec"), /original\.ts:1:/);
  });

  nodeTest("records requests as they arrived, and does not take an inspector for the server", async (project) => {
    await project.record("--load", "node load.js", "--", "node", "--inspect=127.0.0.1:0", "server.js");
    const { rows: requests } = project.json("requests", "rec", "-n", "0");
    const seen = requests.map((row) => `${row.method} ${row.route} ${row.status ?? row.outcome} ${row.outgoing}`);
    assert.equal(seen.length, 24);
    assert.deepEqual([...new Set(seen)].sort(), [
      "DELETE /drop failed false",
      "GET /light 200 false",
      "GET /missing 404 false",
      "GET /missing 404 true",
      "GET /proxy 200 false",
      "POST /heavy/:id 200 false",
    ]);
    const findings = project.json("report", "rec").findings.map(({ code }) => code);
    assert.deepEqual(findings.filter((code) => code.startsWith("wasm")), [], "fetch()'s own Wasm");
  });

  nodeTest("ties samples to requests that overlap", async (project) => {
    await project.record("--per-request", "--load", "node load.js", "--", "node", "server.js");
    const total = (name, ...args) => project.rows(...args).find((row) => row.name === name)?.total;
    for (const [route, own, other] of [
      ["heavy", "heavyWork", "lightWork"],
      ["light", "lightWork", "heavyWork"],
    ]) {
      // A sample can fall just outside its turn, and on a busy machine it may be a long one.
      assert.ok(total(own, "--route", route) > 0.7 * total(own));
      assert.ok((total(other, "--route", route) ?? 0) < 0.3 * total(other));
    }
    assert.ok(total("/heavy/:id", "--by", "route") > 0.7 * total("heavyWork"));
    const { rows: requests } = project.json("requests", "rec", "--route", "proxy");
    assert.deepEqual(requests.map(({ parent }) => parent), [null, requests[0].id]);
    assert.ok(requests[0].cpu > 0);
  });
}
