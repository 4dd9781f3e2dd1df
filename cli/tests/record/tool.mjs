// Runs the built tool from a temporary directory that holds a copy of the programs to record.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";

export const TOOL = process.env.TRACE_TOOL;

/** Each Node.js to record, with an environment in which it is `node`. */
export const NODES = process.env.NODES.trim()
  .split(/\s+/)
  .map((node) => execFileSync(node, ["-p", "process.execPath + ' ' + process.version"]))
  .map((line) => /^(.*) v(.*)/.exec(line))
  .map(([, path, version]) => ({ version, env: { PATH: `${dirname(path)}:${process.env.PATH}` } }));

/** The first folder of the PATH that holds `program`. */
export const folderOf = (program) =>
  process.env.PATH.split(delimiter).find((folder) => existsSync(join(folder, program)));

/** A job that hangs is killed after this long, so that its test fails and the others run. */
const LONGEST_JOB_MS = 5 * 60 * 1000;

/** These warnings depend on how busy the machine was, so no test can rule them out. */
const BY_CHANCE = [
  "few-samples",
  "mostly-idle",
  "outside-turns",
  "sparse-samples",
  "unfinished-time",
  "unsampled-time",
];

export class Project {
  /** `programs` is a folder of programs/. At the end of the test, nothing may be left behind. */
  constructor(test, programs, env = {}) {
    this.directory = mkdtempSync(join(tmpdir(), "trace-tool-record-"));
    this.env = { ...process.env, NODE_TEST_CONTEXT: undefined, TMPDIR: this.path("tmp"), ...env };
    cpSync(new URL(`programs/${programs}`, import.meta.url), this.directory, { recursive: true });
    cpSync(new URL("programs/chromium", import.meta.url), this.path("chromium"));
    mkdirSync(this.env.TMPDIR);
    test.after(() => {
      const processes = this.#killAll();
      const files = readdirSync(this.env.TMPDIR).filter((name) => name !== "node-compile-cache");
      rmSync(this.directory, { recursive: true });
      assert.deepEqual({ processes, files }, { processes: [], files: [] });
    });
  }

  path(...names) {
    return join(this.directory, ...names);
  }

  /** Starts a program in a process group of its own, as a shell does. */
  spawn(program, ...args) {
    const child = spawn(program, args, { cwd: this.directory, env: this.env, detached: true });
    const job = { child, stdout: "", stderr: "" };
    child.stdout.on("data", (text) => (job.stdout += text));
    child.stderr.on("data", (text) => (job.stderr += text));
    const timer = globalThis.setTimeout(() => this.#killAll(), LONGEST_JOB_MS).unref();
    child.on("close", () => clearTimeout(timer));
    job.ended = once(child, "close").then(([status, signal]) => ({ ...job, status, signal }));
    job.printed = (pattern) => until(() => pattern.exec(job.stdout + job.stderr));
    return job;
  }

  start(...args) {
    return this.spawn(TOOL, ...args);
  }

  /** Records into "rec", and expects success. */
  async record(...args) {
    const result = await this.start("record", "-o", "rec", ...args).ended;
    assert.equal(result.status, 0, result.stderr);
    return result;
  }

  text(...args) {
    return execFileSync(TOOL, args, { cwd: this.directory, encoding: "utf8", stdio: "pipe" });
  }

  json(...args) {
    return JSON.parse(this.text(...args, "--format", "json"));
  }

  /** All the rows of `top` on "rec". */
  rows(...flags) {
    return this.json("top", "rec", "-n", "0", ...flags).rows;
  }

  names(...flags) {
    return this.rows(...flags).map((row) => row.name);
  }

  /** How many requests each route of "rec" has. */
  routes(isWanted = () => true) {
    const wanted = this.json("requests", "rec").routes.filter(isWanted);
    return Object.fromEntries(wanted.map((route) => [route.name, route.count]));
  }

  /** The codes of the warnings about "rec". Those that record gave are "from-recorder". */
  warnings() {
    const codes = this.json("top", "rec").warnings.map(({ code }) => code);
    return codes.filter((code) => !BY_CHANCE.includes(code));
  }

  manifest(directory = "rec") {
    return JSON.parse(readFileSync(this.path(directory, "recording.json"), "utf8"));
  }

  /** Kills the processes that were started here and still run, and returns their ids. */
  #killAll() {
    const isOurs = (pid) => {
      try {
        return readFileSync(`/proc/${pid}/environ`, "utf8").includes(this.directory);
      } catch {
        return false;
      }
    };
    const processes = readdirSync("/proc").map(Number).filter(isOurs);
    for (const pid of processes) process.kill(pid, "SIGKILL");
    return processes;
  }
}

/** Waits for a truthy value, for two minutes or so at most. */
export async function until(find) {
  for (let tries = 0; tries < 6000; tries++) {
    const found = await find();
    if (found) return found;
    await setTimeout(20);
  }
  assert.fail(`Waited in vain for ${find}`);
}
