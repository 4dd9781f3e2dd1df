// Draws small traces and reads them in the browser. A picture is 1,000 pixels between its margins.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { Chromium } from "./chromium.mjs";

export const MARKUP = "]]></script><b>&amp;";
export const slice = (name, ms, length) => ({ ph: "X", name, ts: ms * 1e3, dur: length * 1e3 });
const count = (ms, bytes) => ({ ph: "C", name: "heap", ts: ms * 1e3, args: { bytes } });

/** They take 100 ms. */
export const EVENTS = [
  slice("main()", 0, 100),
  slice("load", 0, 20),
  slice("parse", 20, 50),
  slice("parseInner", 20, 25),
  slice("tiny", 45, 1),
  slice(MARKUP, 70, 20),
  count(0, 1),
  count(50, 2),
];

export const browser = new Chromium();
const directory = mkdtempSync(join(tmpdir(), "trace-tool-pictures-"));

/** Returns the file's URL. */
export function save(name, text) {
  writeFileSync(join(directory, name), text);
  return pathToFileURL(join(directory, name)).href;
}

/** Returns the picture's URL. */
export function drawFile(command, file, options = [], input = "") {
  const path = join(directory, `${command}.svg`);
  const args = [command, "--width", "1024", "-q", "-o", path, ...options, file];
  execFileSync(process.env.TRACE_TOOL, args, { input });
  return pathToFileURL(path).href;
}

export function draw(command, events = EVENTS, options = []) {
  const input = JSON.stringify(events.map((event) => ({ pid: 1, tid: 1, ...event })));
  return drawFile(command, "-", options, input);
}

/** Frames are known by the time that they take, as the script takes their titles away. */
const SIZES = { parse: 50e6, parseInner: 25e6, tiny: 1e6, main: 100e6 };

/** Takes one of those names, or a time in nanoseconds. */
export const frame = (name) =>
  browser.run((size) => {
    const group = [...document.querySelectorAll(`.frame[data-at$=" ${size}"]`)].pop();
    const { x, y, width } = group.querySelector("rect").getBoundingClientRect();
    const point = { x: x + width / 2, y: y + 5 };
    return {
      ...point,
      span: width ? [Math.round(x - 12), Math.round(width + 0.4)] : null,
      label: group.querySelector("text")?.textContent ?? "",
      isFaded: group.matches(".dimmed, :has(rect[opacity])"),
      isInSight: group.contains(document.elementFromPoint(point.x, point.y)),
    };
  }, SIZES[name] ?? name);

export const texts = (selector) =>
  browser.run((all) => [...document.querySelectorAll(all)].map((e) => e.textContent), selector);
export const boxOf = (selector) =>
  browser.run((one) => document.querySelector(one).getBoundingClientRect().toJSON(), selector);
export const status = async () => (await texts("#status tspan")).join(", ");
export const spanOf = async (name) => (await frame(name)).span;
export const hash = () => browser.run(() => location.hash);

/** For what the page does a moment later. */
export async function eventually(read, expected) {
  for (let tries = 0; tries < 600 && `${await read()}` !== `${expected}`; tries++)
    await setTimeout(50);
  assert.deepEqual(await read(), expected);
}

/** A test that starts on a picture of `events`, and gets its URL. */
export function check(command, name, steps, events = EVENTS) {
  it(`${command} ${name}`, async () => {
    const url = draw(command, events);
    await browser.resize(1024, 800);
    await browser.setTheme("light");
    await browser.open(url);
    await steps(url, command);
    assert.deepEqual(browser.errors.splice(0), []);
  });
}

export function checkBoth(name, steps, events = EVENTS) {
  for (const command of ["flamegraph", "chart"]) check(command, name, steps, events);
}

/** A file has one suite, which starts and stops the browser. */
export function suite(name, defineTests) {
  describe(name, { timeout: 600_000 }, () => {
    before(() => browser.start());
    after(async () => {
      await browser.stop();
      rmSync(directory, { recursive: true });
    });
    defineTests();
  });
}
