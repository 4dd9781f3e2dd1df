// record --attach, on processes that these tests start, with inspectors on ports of their own.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";

import { NODES, Project, until } from "./tool.mjs";

/** Runs `use` while the server runs. */
async function withServer(project, flags, use, ...args) {
  const job = project.spawn("node", "--inspect-port=0", ...flags, "server.mjs", ...args);
  try {
    const [, port] = await job.printed(/port (\d+)/);
    const signal = AbortSignal.timeout(60_000);
    const get = async (path) => (await fetch(`http://127.0.0.1:${port}${path}`, { signal })).text();
    await use({ job, port, get, pid: String(job.child.pid) });
  } finally {
    job.child.kill("SIGKILL");
    await job.ended;
  }
}

/** Whether the server still listens on the last inspector port that it announced. */
async function hasOpenInspector({ job, pid }) {
  await job.printed(/ws:/);
  const port = Number([...job.stderr.matchAll(/ws:\/\/127.0.0.1:(\d+)/g)].at(-1)[1]);
  const hex = port.toString(16).toUpperCase().padStart(4, "0");
  return readFileSync(`/proc/${pid}/net/tcp`, "utf8").includes(`:${hex} 00000000:0000 0A`);
}

async function startRecording(project, target) {
  const job = project.start("record", "-o", "rec", "--attach", target);
  await job.printed(/Attached/);
  return job;
}

async function assertFails(project, args, message) {
  const { status, stderr } = await project.start("record", "--attach", ...args).ended;
  assert.match(stderr, message);
  assert.equal(status, 3);
}

/** Waits until a process has used some more CPU time. */
function letRun(pid) {
  const ticks = () => Number(readFileSync(`/proc/${pid}/stat`, "utf8").split(" ")[13]);
  const before = ticks();
  return until(() => ticks() > before + 30);
}

const functions = (project, ...filters) => project.text("top", "rec", ...filters);

for (const { version, env } of NODES) {
  const each = (name, flags, use, ...args) =>
    test(`Node ${version}: ${name}`, (t) => {
      const project = new Project(t, "attach", env);
      return withServer(project, flags, (server) => use(project, server), ...args);
    });

  each("finds each planted cost, and closes the inspector", [], async (project, server) => {
    const load = "node load.mjs /items /items /rows /image";
    const result = await project.record("--attach", server.pid, "--allocations", "--load", load);
    assert.deepEqual(project.warnings(), []);
    assert.match(functions(project), /hashItems/);
    assert.match(functions(project), /resizeImage/);
    assert.match(functions(project, "--metric", "bytes", "-n", "3"), /buildRows/);
    assert.match(result.stdout, /GC +\d+ pause/);
    assert.match(project.text("requests", "rec"), /\/rows/);

    const { versions, sources } = project.manifest();
    assert.deepEqual(versions, [{ name: "node", version }]);
    assert.equal(sources.length, 1);
    assert.deepEqual(
      readFileSync(project.path("rec", sources[0].path)),
      readFileSync(project.path("server.mjs")),
    );
    assert.equal(await hasOpenInspector(server), false);
    assert.equal(await server.get("/"), "hello\n");
  });

  each("leaves open an inspector that was open", ["--inspect=0"], async (project, server) => {
    const [url, address] = await server.job.printed(/ws:\/\/(\S+?)\/\S+/);
    for (const [i, target] of [server.pid, address, url].entries()) {
      const args = ["-o", `${i}`, "--attach", target, "--load", "node load.mjs /items"];
      assert.match((await project.start("record", ...args).ended).stdout, /hashItems/);
      assert.equal(await hasOpenInspector(server), true);
    }
  });

  each("saves threads that end, and lets the process exit", [], async (project, server) => {
    const load = "node load.mjs /image /terminate /items; node load.mjs /exit 2>&-; sleep 60";
    await project.record("--attach", server.pid, "--load", load);
    assert.equal((await server.job.ended).status, 7);
    assert.equal(project.manifest().ended_by, "program");
    assert.match(functions(project), /hashItems/);
    assert.match(functions(project), /resizeImage/);
  });

  each("records a stuck process until Ctrl-C", [], async (project, server) => {
    await server.get("/spin");
    await letRun(server.pid); // so that the loop is optimized before the profiler starts
    const job = await startRecording(project, server.pid);
    await letRun(server.pid);
    job.child.kill("SIGINT");
    assert.equal((await job.ended).status, 0);
    assert.match(functions(project, "-n", "1", "--name", "spinForever|anonymous"), /spinForever/);
    assert.equal(await hasOpenInspector(server), false);
  });

  each("closes the inspector after an error", [], async (project, server) => {
    const job = await startRecording(project, server.pid);
    rmSync(project.path("rec"), { recursive: true });
    job.child.kill("SIGTERM");
    assert.match((await job.ended).stderr, /cpuprofile: No such file/);
    assert.equal(await hasOpenInspector(server), false);
    await server.get("/terminate"); // so its worker thread does not wait for us
  });

  each("says that a killed process has lost its profile", [], async (project, server) => {
    const job = await startRecording(project, server.pid);
    server.job.child.kill("SIGTERM");
    const { status, stderr } = await job.ended;
    assert.equal(status, 3);
    assert.match(stderr, /closed (its inspector|the connection)/);
  });

  each(
    "explains an inspector that does not open",
    [],
    (project, server) => assertFails(project, [server.pid], /may listen for that signal itself/),
    "--own-sigusr1",
  );
}

test("names the functions of a Worker that is warm", async (t) => {
  const project = new Project(t, "attach");
  const job = project.spawn("workerd", "serve", "config.capnp", "-i127.0.0.1:0", "--control-fd=1");
  try {
    const [, inspector] = await job.printed(/"listen-inspector".*?"port":(\d+)/);
    const url = `http://127.0.0.1:${(await job.printed(/"listen".*?"port":(\d+)/))[1]}`;
    for (let i = 0; i < 10; i++) await (await fetch(url)).text();
    const load = ["--ready", url, "--load", "node load.mjs / / /"];
    await project.record("--attach", `127.0.0.1:${inspector}`, ...load);
    assert.match(functions(project, "-n", "1", "--name", "checksum|fetch"), /checksum/);
    assert.deepEqual(project.manifest().warnings, []);
    assert.equal(project.manifest().files[0].worker, "shop");
  } finally {
    process.kill(-job.child.pid, "SIGKILL");
    await job.ended;
  }
});

test("refuses what is no inspector, no Node or no process", async (t) => {
  const project = new Project(t, "attach");
  await withServer(project, [], ({ port }) =>
    assertFails(project, [`127.0.0.1:${port}`], /is not an inspector/),
  );
  const sleeper = project.spawn("sleep", "60");
  await assertFails(project, [`${sleeper.child.pid}`], /is not Node/);
  sleeper.child.kill("SIGTERM");
  assert.equal((await sleeper.ended).signal, "SIGTERM");
  await assertFails(project, [`${2 ** 31 - 1}`], /there is no process/);
});
