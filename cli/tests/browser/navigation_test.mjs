// Getting around: Back and Forward, going from match to match, and the keyboard alone.
import assert from "node:assert/strict";

import { CTRL } from "./chromium.mjs";
import {
  EVENTS,
  boxOf,
  browser,
  check,
  checkBoth,
  eventually,
  frame,
  hash,
  slice,
  spanOf,
  status,
  suite,
  texts,
} from "./harness.mjs";

const instant = (name, ms) => ({ ph: "i", s: "t", name, ts: ms * 1e3 });
const HITS = [slice("hitA", 92, 4), slice("hitB", 92, 4), instant("hitC", 30), instant("hitD", 60)];
const focused = () => browser.run(() => document.activeElement?.id);
const tooltip = () => texts("#tooltip tspan");
const widthOf = async (name) => (await spanOf(name))[1];

async function pressAll(...keys) {
  for (const key of keys) await browser.press(key);
}

suite("navigation", () => {
  checkBoth("undoes each zoom with Back, and repeats it with Forward", async () => {
    await browser.click(await frame("parse"));
    await browser.click(await frame("tiny"));
    await browser.click(await frame("tiny"));
    await browser.press("Escape");
    const widths = [];
    for (const step of [-1, -1, -1, 1]) {
      await browser.go(step);
      widths.push(await widthOf("tiny"));
    }
    assert.deepEqual(widths, [1000, 20, 10, 20]);
  });

  checkBoth("takes a search, and a tour of its matches, as one step each", async () => {
    await browser.type("/pars");
    await pressAll("Enter", "n", "n");
    await browser.go(-1);
    assert.deepEqual([await hash(), await status()], ["#search=pars", "2 matches, 50.0% of all"]);
    await browser.go(-1);
    assert.deepEqual([await hash(), await status()], ["", ""]);
    assert.equal(await browser.run(() => document.querySelector("#search").value), "");
  });

  check("chart", "undoes a whole gesture with Back", async () => {
    const { y } = await frame("parse");
    const left = { button: "left", buttons: 1, clickCount: 1 };
    await browser.press("w");
    await browser.press("w", 0, { autoRepeat: true });
    await browser.mouse("mousePressed", { x: 400, y }, left);
    for (const x of [350, 300, 250]) await browser.mouse("mouseMoved", { x, y }, left);
    await browser.mouse("mouseReleased", { x: 250, y }, { ...left, buttons: 0 });
    // The events carry their own time, so a slow machine makes no pause between them.
    const wheel = { deltaX: 0, deltaY: -100, modifiers: CTRL, timestamp: Date.now() / 1000 };
    for (const width of [80, 160]) {
      await browser.mouse("mouseWheel", { x: 162, y }, wheel);
      await eventually(() => widthOf("tiny"), width);
    }
    for (const span of [
      [150, 40],
      [300, 40],
      [450, 10],
    ]) {
      await browser.go(-1);
      assert.deepEqual(await spanOf("tiny"), span);
    }
  });

  checkBoth("adds no step to the history by opening a link", async (url) => {
    await browser.open(`${url}#from=20000000&to=70000000&search=Parse&case=yes`);
    const { entries, currentIndex } = await browser.send("Page.getNavigationHistory");
    assert.equal(entries[currentIndex - 1].url, "about:blank");
    assert.match(await status(), /^0 matches.*matching case$/);
  });

  check(
    "chart",
    "reaches every match, instants and twins too",
    async () => {
      await browser.type("/hit");
      await browser.press("Enter");
      const stops = [];
      for (const key of "nnnnnN") {
        await browser.press(key);
        const { x, width } = await boxOf(".frame [stroke-width='3']");
        const at = (await tooltip())[1] ?? "";
        stops.push(`${(await status()).split(",")[0]}: ${Math.round(x + width / 2 - 12.1)} ${at}`);
      }
      assert.deepEqual(stops, [
        "match 1 of 4: 500 ",
        "match 2 of 4: 500 ",
        "match 3 of 4: 500 at 30.000 ms",
        "match 4 of 4: 500 at 60.000 ms",
        "match 1 of 4: 500 ",
        "match 4 of 4: 500 at 60.000 ms",
      ]);
    },
    [...EVENTS, ...HITS],
  );

  checkBoth("says when case matters, also before a search", async () => {
    await browser.press("c");
    assert.equal(await status(), "matching case");
    await browser.type("/(parse)");
    assert.equal(await status(), "2 matches, 50.0% of all, matching case");
  });

  checkBoth("has controls that Tab reaches and Enter presses", async () => {
    await browser.press("Tab");
    await browser.type("PARS");
    const stops = [];
    for (const key of ["", "", "Enter", " "]) {
      await browser.press("Tab");
      if (key) await browser.press(key);
      stops.push([await focused(), await widthOf("parseInner")]);
    }
    assert.deepEqual(stops, [
      ["case", 250],
      ["previous", 250],
      ["next", 500],
      ["reset", 250],
    ]);
    await browser.run(() => document.querySelector("#case").focus());
    await browser.press("Enter");
    assert.equal(await status(), "0 matches, 0.0% of all, matching case");
  });

  checkBoth("has frames that the keyboard reaches", async (_, command) => {
    const inward = command === "chart" ? "ArrowDown" : "ArrowUp";
    await pressAll(...Array(6).fill("Tab"));
    assert.equal(await focused(), "cursor");
    if (command === "flamegraph") await browser.press(inward);
    assert.equal((await tooltip())[0], "main()");
    await pressAll(inward, inward, "ArrowRight");
    assert.deepEqual([(await tooltip())[0], await widthOf("tiny")], ["tiny", 10]);
    await browser.press("Enter");
    assert.deepEqual([await spanOf("tiny"), (await boxOf("#cursor")).width], [[0, 1000], 999.5]);
  });
});
