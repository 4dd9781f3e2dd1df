// Each way that a recording can end. Project checks that no process or temporary file is left.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";

import { Project, TOOL, until } from "./tool.mjs";

const LOAD = "node load.js / / /";

const ownFunctions = (project) =>
  project.json("top", "rec", "--name", "hashOrder|sendRequests").rows.map((row) => row.name);

/** Has the server of a job answer one request. */
async function use(job) {
  const [url] = await job.printed(/http:\/\/127\.0\.0\.1:\d+/);
  await fetch(url, { headers: { connection: "close" } });
  return job;
}

test("the load ends it, and is not recorded itself", async (t) => {
  const project = new Project(t, "endings");
  const { stdout } = await project.record("--load", LOAD, "--", "node", "server.js", "daemon");
  assert.equal(project.manifest().ended_by, "load");
  assert.deepEqual(ownFunctions(project), ["hashOrder"]);
  assert.match(stdout, /hashOrder[^]*trace-tool flamegraph rec /);
});

test("the duration ends it", async (t) => {
  const project = new Project(t, "endings");
  await project.record("--duration", "500ms", "--", "node", "server.js");
  assert.equal(project.manifest().ended_by, "duration");
});

test("Ctrl-C lets the program shut down in its own way", async (t) => {
  const project = new Project(t, "endings");
  const script = `exec "${TOOL}" record -o rec -- node server.js graceful`;
  const job = await use(project.spawn("script", "-qec", script, "/dev/null"));
  job.child.stdin.write("\x03"); // the recorder tells a terminal's signal from a process's
  const { status, stdout } = await job.ended;
  assert.equal(status, 0);
  assert.match(stdout, /goodbye/);
  assert.deepEqual(ownFunctions(project), ["hashOrder"]);
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  test(`${signal} to the recorder alone ends it`, async (t) => {
    const project = new Project(t, "endings");
    const job = await use(project.start("record", "-o", "rec", "--", "node", "server.js"));
    job.child.kill(signal);
    assert.equal((await job.ended).status, 0);
    assert.equal(project.manifest().ended_by, "signal");
    assert.deepEqual(ownFunctions(project), ["hashOrder"]);
  });
}

test("a program that will not end is saved and killed", async (t) => {
  const project = new Project(t, "endings");
  await project.record("--load", LOAD, "--", "node", "server.js", "deaf");
  assert.deepEqual(ownFunctions(project), ["hashOrder"]);
});

for (const [culprit, load, message] of [
  ["program", "node load.js / /crash 2>/dev/null; sleep 600", /The program exited with status 7/],
  ["load", `${LOAD}; exit 3`, /The load exited with status 3/],
]) {
  test(`when the ${culprit} fails, the recording is kept and the status is 4`, async (t) => {
    const project = new Project(t, "endings");
    const job = project.start("record", "-o", "rec", "--load", load, "--", "node", "server.js");
    const { status, stderr } = await job.ended;
    assert.equal(status, 4);
    assert.match(stderr, message);
    assert.deepEqual(ownFunctions(project), ["hashOrder"]);
  });
}

test("the program keeps its input and output, and does not ignore SIGPIPE", async (t) => {
  const project = new Project(t, "endings");
  const script = "grep SigIgn /proc/$$/status; node -e 'process.stdin.pipe(process.stderr)'";
  const job = project.start("record", "-o", "rec", "--", "sh", "-c", script);
  job.child.stdin.end("typed text");
  const { stdout, stderr } = await job.ended;
  assert.match(stdout, /^SigIgn:.*[08]0000000$/m); // glibc keeps signals 32 and 33 for itself
  assert.match(stderr, /typed text/);
});

test("a process that it inherits from the shell is left running", async (t) => {
  const project = new Project(t, "endings");
  const script = `exec "$0" record -o rec -- node load.js > >(sed 's/^/piped /')`;
  const { stdout } = await project.spawn("bash", "-c", script, TOOL).ended;
  assert.match(stdout, /^piped The recording is in rec/m);
});

test("a terminal that the program made raw gets its modes back", async (t) => {
  const project = new Project(t, "endings");
  const script = `"${TOOL}" record -o rec --load true -- node server.js raw; stty -a`;
  const { stdout } = await project.spawn("script", "-qc", script, "/dev/null").ended;
  assert.match(stdout, /is raw: true[^]* icanon/);
});

test("the output blocks again after a signal has ended Node", async (t) => {
  const project = new Project(t, "endings");
  const record = `"$0" record -o rec --load true -- node server.js`;
  const script = `{ ${record}; grep flags /proc/self/fdinfo/1; } | cat`;
  assert.match((await project.spawn("sh", "-c", script, TOOL).ended).stdout, /^flags:\s+01$/m);
});

test("a server that is not ready is told of, long before the wait ends", async (t) => {
  const project = new Project(t, "endings");
  const job = project.start("record", "--load", "true", "--", "node", "-e", "process.stdin.resume()");
  await job.printed(/So far, the program does not listen/);
  job.child.stdin.end();
  assert.equal((await job.ended).status, 4);
  assert.match(job.stderr, /ended before it listened/);
});

test("--ready waits for a good status, and gives the load its origin", async (t) => {
  const project = new Project(t, "endings");
  let status = 503;
  let asked = 0;
  const health = createServer((_, response) => response.writeHead(status).end(String(++asked)));
  t.after(() => health.close());
  await once(health.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${health.address().port}`;
  const flags = ["--ready", `${origin}/health`, "--load", "echo load $URL"];
  const job = await use(project.start("record", ...flags, "--", "node", "server.js"));
  await until(() => asked > 1);
  assert.doesNotMatch(job.stdout, /^load/m);
  status = 200;
  assert.equal((await job.ended).status, 0, job.stderr);
  assert.match(job.stdout, new RegExp(`^load ${origin}$`, "m"));
});

test("a recording is private, holds no environment, and is never overwritten", async (t) => {
  const project = new Project(t, "endings", { API_TOKEN: "swordfish" });
  await project.record("--", "node", "load.js");
  assert.equal(statSync(project.path("rec")).mode & 0o777, 0o700);
  assert.equal((await project.spawn("grep", "-r", "swordfish", "rec").ended).status, 1);
  const before = project.manifest();
  const again = await project.start("record", "-o", "rec", "--", "node", "load.js").ended;
  assert.equal(again.status, 2);
  assert.deepEqual(project.manifest(), before);
  for (let i = 0; i < 2; i++) await project.start("record", "--", "node", "load.js").ended;
  const fresh = readdirSync(project.directory).filter((name) => name.startsWith("recording-load-"));
  assert.equal(fresh.length, 2);
});

for (const [command, message] of [
  ["no-such-program", /the command 'no-such-program' was not found/],
  ["true", /'true' started no JavaScript runtime/],
]) {
  test(`recording \`${command}\` is an error that leaves no directory`, async (t) => {
    const project = new Project(t, "endings");
    const { status, stderr } = await project.start("record", "-o", "rec", "--", command).ended;
    assert.equal(status, 3);
    assert.match(stderr, message);
    assert.ok(!existsSync(project.path("rec")));
  });
}

test("a child that is killed while it saves is waited for", async (t) => {
  const project = new Project(t, "endings");
  const { stderr } = await project.record("--", "node", "impatient.js");
  assert.doesNotMatch(stderr, /missing/);
  assert.deepEqual(ownFunctions(project), ["hashOrder"]);
});
