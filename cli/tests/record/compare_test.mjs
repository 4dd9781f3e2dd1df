import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { Project, until } from "./tool.mjs";

const compare = (project, ...args) => project.start("compare", ...args).ended;
const shell = (project, command) => String(execSync(command, { cwd: project.directory }));

/** A repository whose one uncommitted change makes computeTax ten times as slow. */
function slowedRepository(t) {
  const project = new Project(t, "compare");
  writeFileSync(project.path(".gitignore"), "tmp\nkept\n");
  shell(project, "git init -q && git add . && git -c user.name=test -c user.email= commit -qm base");
  writeFileSync(project.path("work.json"), '{ "taxRounds": 2e8 }');
  return project;
}

test("it prints what diff prints of the rounds that it keeps", async (t) => {
  const project = new Project(t, "compare");
  const sides = ["node bench.js", "node bench.js 2e8"];
  const result = await compare(project, "--rounds=8", "--keep=kept", "--format=json", ...sides);
  assert.equal(result.status, 0, result.stderr);
  const printed = JSON.parse(result.stdout);
  assert.deepEqual([printed.rows[0].name, printed.rows[0].verdict], ["computeTax", "slower"]);
  assert.deepEqual(printed, project.json("diff", "--paired", "kept/base", "kept/new"));
  assert.equal(readdirSync(project.path("kept/new")).length, 8);
  assert.match(readFileSync(project.path("kept/base.log"), "utf8"), /the tax is/);
  assert.doesNotMatch(result.stderr, /the tax is/);
  const picture = readFileSync(project.path("kept/diff.svg"), "utf8");
  assert.match(picture, />computeTax (self )?\+[\d.]+%</);
  assert.ok(picture.includes(printed.summary));
  assert.match(result.stderr, /what changed is in kept.diff\.svg/);
});

test("each side goes first in one of every two rounds", async (t) => {
  const project = new Project(t, "compare");
  const side = (name) => `printf ${name} >>order; node bench.js 1`;
  await compare(project, "--rounds=4", side("b"), side("n"));
  assert.match(readFileSync(project.path("order"), "utf8"), /^(bnnb|nbbn){2}$/);
});

test("against a commit, a budget fails, and the tree is untouched", async (t) => {
  const project = slowedRepository(t);
  writeFileSync(project.path("untracked.txt"), "");
  const state = () => shell(project, "git status --porcelain --ignored; git worktree list");
  const before = state();
  const { status, stdout, stderr } = await compare(
    project,
    ...["--against=HEAD", "--prepare=cp bench.js built.js", "--budget=budget.yaml"],
    "{ test -e untracked.txt || grep -q 2e7 work.json; } && node built.js",
  );
  assert.equal(status, 1, stderr);
  assert.match(stdout, /computeTax/);
  assert.match(stderr, /the verdicts were settled/);
  assert.equal(state(), before);
});

test("-n reaches a budget's table, which names no temporary path", async (t) => {
  const project = new Project(t, "compare");
  writeFileSync(project.path("limits.yaml"), "rules: [{ trace: , max: { total: 9000s } }]");
  const options = ["--rounds=1", "--budget=limits.yaml", "node bench.js", "node bench.js"];
  assert.match((await compare(project, ...options)).stdout, /^Not shown: 1 passed/m);
  const { stdout } = await compare(project, "-n", "0", ...options);
  assert.match(stdout, /^pass .* total /m);
  assert.match(stdout, /^candidate +1 run$/m);
});

test("damage is told of before the second round", async (t) => {
  const project = new Project(t, "compare");
  const cut = "find kept -path '*/001/*.cpuprofile' -exec truncate -s -9 {} +";
  const side = `test $(printf x >>count; wc -c <count) != 2 || ${cut}; node bench.js`;
  const { stderr } = await compare(project, "--rounds=2", "--keep=kept", side, side);
  assert.match(stderr, /warning: .*cut short[^]*Recorded 2 rounds/);
});

test("a side that fails stops it with that side's output", async (t) => {
  const project = slowedRepository(t);
  const broken = await compare(project, "node bench.js", "node missing.js");
  assert.equal(broken.status, 4);
  assert.match(broken.stderr, /^\| Error: Cannot find module[^]*the new side failed in round 1/m);
  const unbuilt = await compare(project, "--against=HEAD", "--prepare=echo ::no; false", "true");
  assert.equal(unbuilt.status, 4);
  assert.match(unbuilt.stderr, /^\| ::no\n.*--prepare failed/m);
  assert.equal((await compare(project, "--against=nowhere", "true")).status, 2);
  assert.equal(shell(project, "git worktree list | wc -l").trim(), "1");
});

test("Ctrl-C reports the rounds that are complete", async (t) => {
  const project = slowedRepository(t);
  const options = ["--rounds=200", "--keep=kept", "--format=json", "--against=HEAD"];
  const job = project.start("compare", ...options, "node bench.js 1e7");
  await until(() => existsSync(project.path("kept/base/003")));
  process.kill(-job.child.pid, "SIGINT");
  const { status, stdout, stderr } = await job.ended;
  assert.equal(status, 0, stderr);
  const kept = ["base", "new"].map((side) => readdirSync(project.path("kept", side)).length);
  assert.equal(kept[0], kept[1]);
  assert.equal(JSON.parse(stdout).runs.length, kept[0] + kept[1]);
  assert.equal(shell(project, "git worktree list | wc -l").trim(), "1");
});

test("a program that never ends is stopped when the time is up", async (t) => {
  const project = new Project(t, "compare");
  const idle = "node -e 'setInterval(() => {}, 1000)'";
  const { status, stderr } = await compare(project, "--max-time=1s", idle, idle);
  assert.equal(status, 3);
  assert.match(stderr, /no round was complete when the time was up/);
});
