// Records pages in a real Chromium, which the script `chromium` keeps to 127.0.0.1.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { Project } from "./tool.mjs";

/** Runs `body` with a project, and the options that record a page of its server. */
function withSite(name, body) {
  test(name, async (t) => {
    const project = new Project(t, "page");
    for (const file of ["app.min.js", "app.min.js.map"])
      cpSync(new URL(`../../../testdata/symbols/${file}`, import.meta.url), project.path(file));
    const server = project.spawn(process.execPath, "server.mjs");
    const [url] = await server.printed(/http:\S+/);
    const page = (path = "") => ["--browser", "./chromium", "--page", url + path];
    try {
      await body({ project, server, page });
    } finally {
      server.child.kill();
      await server.ended;
    }
  });
}

const PLANTED = ["layOutAtStart", "sortRows", "hashBlocks", "blurRows"];

function plantedDuring(project, mark) {
  const found = project.rows("--during", mark);
  return PLANTED.filter((name) => found.some((row) => row.name === name));
}

async function failure(project, ...options) {
  const { status, stderr } = await project.start("record", "-o", "rec", ...options).ended;
  assert.equal(status, 3, stderr);
  return stderr;
}

withSite("each step has its own cost, in JS, Wasm or a worker", async ({ project, page }) => {
  const steps = ["#sort", "#hash", "#blur", "#next"].flatMap((id) => ["--click", id]);
  await project.record(...page(), ...steps, "--eval", "await 0; o(35)");
  assert.deepEqual(project.warnings(), []);
  assert.deepEqual(plantedDuring(project, "page load"), ["layOutAtStart"]);
  assert.deepEqual(plantedDuring(project, "click #sort"), ["sortRows"]);
  assert.deepEqual(plantedDuring(project, "click #hash"), ["hashBlocks"]);
  assert.deepEqual(plantedDuring(project, "click #blur"), ["blurRows"]);
  assert.equal(project.rows().find((row) => row.name === "blurRows").kind, "wasm");
  const mapped = project.rows("--during", "^eval").find((row) => row.name === "cheapestRoute");
  assert.match(mapped.url, /\/src\/.*\.ts$/);

  const { sources, versions } = project.manifest();
  const stored = sources.map(({ url, map }) => `${url.replace(/.*\//, "")} ${map !== null}`);
  assert.deepEqual(stored.sort(), ["app.js false", "app.min.js true", "worker.js false"]);
  assert.equal(versions[0].name, "chromium");
  assert.ok(JSON.parse(readFileSync(project.path("rec/trace.json"), "utf8")).traceEvents.length);
});

withSite("another interval, allocations and throttling", async ({ project, page }) => {
  const options = ["--interval", "2ms", "--allocations", "--throttle", "2"];
  await project.record(...page(), ...options, "--click", "#hash", "--click", "#ask");
  assert.deepEqual(plantedDuring(project, "page load"), ["layOutAtStart"]);
  assert.deepEqual(plantedDuring(project, "click #hash"), ["hashBlocks"]);
  const hash = project.rows("--thread", "Worker").find((row) => row.name === "hashBlocks");
  assert.ok(hash.self / hash.count > 1e6, "the samples are more than 1 ms apart");
  const made = project.rows("--metric", "bytes").find((row) => row.name === "makeRows");
  assert.ok(made.total > 4e6, `${made.total} bytes`);
  const { settings } = project.json("info", "rec");
  assert.equal(settings.find(({ name }) => name === "cpuThrottling").value, "2");
  assert.equal(project.manifest().sources.length, 2);
});

withSite("a page that is stuck still gives its allocations", async ({ project, server, page }) => {
  const script = `globalThis.kept = Array.from({ length: 1e6 }, (_, i) => ({ i }));
    const request = new XMLHttpRequest(); request.open("GET", "reached", false); request.send();
    for (;;);`;
  const job = project.start("record", "-o", "rec", ...page(), "--allocations", "--eval", script);
  await server.printed(/GET reached/);
  job.child.kill("SIGINT");
  assert.equal((await job.ended).status, 0, job.stderr);
  assert.ok(project.rows("--metric", "bytes")[0].total > 1e7);
});

withSite("Ctrl-C keeps what was recorded, here without sources", async ({ project, server, page }) => {
  const script = "await fetch('reached'); await new Promise(() => {})";
  const job = project.start("record", "-o", "rec", ...page(), "--no-sources", "--eval", script);
  await server.printed(/GET reached/);
  process.kill(-job.child.pid, "SIGINT");
  const { status, stderr } = await job.ended;
  assert.equal(status, 0, stderr);
  assert.match(stderr, /ended during --eval/);
  assert.ok(!existsSync(project.path("rec/sources")));
  assert.doesNotMatch(readFileSync(project.path("rec/trace.json"), "utf8"), /sum \* 31/);
  assert.deepEqual(plantedDuring(project, "page load"), ["layOutAtStart"]);
});

withSite("--duration goes on after the load, and --warmup hides its start", async (site) => {
  const { project, page } = site;
  writeFileSync(project.path("throws.html"), "<script>missing()</script>");
  const { stderr } = await project.record(...page("throws.html"), "--warmup=2s", "--duration=10s");
  assert.match(stderr, /1 uncaught exception \(ReferenceError: missing is not defined\)/);
  assert.equal(project.manifest().ended_by, "duration");
  assert.ok(project.json("info", "rec").notes.some(({ code }) => code === "warmup"));
});

withSite("a step that fails is an error, and the trace is kept", async ({ project, page }) => {
  assert.match(await failure(project, ...page(), "--click", "#no"), /'#no': no element matches/);
  assert.deepEqual(plantedDuring(project, "page load"), ["layOutAtStart"]);
});

withSite("a script may navigate, but not be rejected", async ({ project, page }) => {
  writeFileSync(project.path("empty.html"), "<p>Nothing");
  const steps = ["--eval", "location.reload()", "--eval", "Promise.reject(new RangeError('far'))"];
  const message = await failure(project, ...page("empty.html"), "--allocations", ...steps);
  assert.match(message, /: RangeError: far/);
  assert.match(message, /navigated, so the allocations from before that are missing/);
});

withSite("a page that does not load leaves no recording", async ({ project, page }) => {
  assert.match(await failure(project, ...page("absent")), /did not load: the HTTP status is 404/);
  assert.ok(!existsSync(project.path("rec")));
});

withSite("a browser that dies is an error", async ({ project, server, page }) => {
  writeFileSync(project.path("noted"), '#!/bin/sh\necho $$ >pid\nexec ./chromium "$@"', { mode: 0o755 });
  const ended = failure(project, ...page().with(1, "./noted"), "--duration", "60s");
  await server.printed(/GET app.js/);
  process.kill(Number(readFileSync(project.path("pid"), "utf8")), "SIGKILL");
  assert.match(await ended, /the browser ended/);
});

test("a command serves the page, and is not recorded", async (t) => {
  const project = new Project(t, "page");
  const options = ["--browser", "./chromium", "--page", "/", "--"];
  const broken = await project.start("record", ...options, "node", "missing.mjs").ended;
  assert.equal(broken.status, 4);
  assert.match(broken.stderr, /the server ended before \/ answered/);
  await project.record(...options, "node", "server.mjs");
  assert.deepEqual(plantedDuring(project, "page load"), ["layOutAtStart"]);
  assert.deepEqual(project.manifest().files.map((file) => file.path), ["trace.json"]);
});

test("a file that is missing is not taken for a server", async (t) => {
  const project = new Project(t, "page");
  for (const file of ["absent.html", "./absent/"])
    assert.match(await failure(project, "--browser", "./chromium", "--page", file), /absent.*: No such file/);
});

test("Ctrl-C before the page is served does not blame the server", async (t) => {
  const project = new Project(t, "page");
  const server = ["sh", "-c", "echo started; sleep 600"];
  const job = project.start("record", "--browser", "./chromium", "--page", "/", "--", ...server);
  await job.printed(/started/);
  job.child.kill("SIGINT");
  assert.match((await job.ended).stderr, /interrupted before \/ answered/);
});
