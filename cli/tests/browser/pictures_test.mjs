// Zooms, searches and shares both pictures as a person would.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { CTRL } from "./chromium.mjs";
import {
  MARKUP,
  boxOf,
  browser,
  check,
  checkBoth,
  eventually,
  frame,
  hash,
  save,
  spanOf,
  status,
  suite,
  texts,
} from "./harness.mjs";

suite("pictures", () => {
  checkBoth("zooms to a frame, and back", async () => {
    assert.deepEqual([(await spanOf("parse"))[1], (await frame("tiny")).label], [500, ""]);
    await browser.click(await frame("tiny"));
    assert.deepEqual(await spanOf("tiny"), [0, 1000]);
    assert.equal((await frame("tiny")).label, "tiny");
    assert.equal(await spanOf("parseInner"), null);

    const reset = await boxOf("#reset");
    await browser.click({ x: reset.x + 10, y: reset.y + 6 });
    assert.deepEqual([(await spanOf("parse"))[1], (await frame("tiny")).label], [500, ""]);
  });

  checkBoth("shows details under the pointer", async () => {
    await browser.mouse("mouseMoved", await frame("parse"));
    const lines = await texts("#tooltip tspan");
    assert.equal(lines[0], "parse");
    assert.ok(lines.includes("total 50.00 ms (50.0%)") && lines.includes("self 24.00 ms (24.0%)"));
    await browser.mouse("mouseMoved", { x: 2, y: 2 });
    assert.deepEqual(await texts("#tooltip tspan"), []);
  });

  checkBoth("searches, and counts nested matches once", async () => {
    await browser.type("/^PARSE|load");
    assert.equal(await status(), "3 matches, 70.0% of all");
    assert.deepEqual(
      [(await frame("parse")).isFaded, (await frame("tiny")).isFaded],
      [false, true],
    );
    await browser.press("Enter");
    await browser.press("n");
    assert.equal(await status(), "match 1 of 3, 70.0% of all, 100.0% of this view");
    await browser.press("n");
    assert.deepEqual(await spanOf("parseInner"), [0, 1000]);
    await browser.press("c");
    assert.equal(await status(), "1 match, 20.0% of all, 0.0% of this view, matching case");
    await browser.type("c");
    await browser.press("Escape");
    assert.deepEqual([await status(), (await frame("tiny")).isFaded], ["", false]);
    assert.equal((await spanOf("parse"))[1], 500);
  });

  checkBoth("takes a whole name, or half a pattern, as text", async () => {
    await browser.press("f", CTRL);
    await browser.type("parse");
    assert.equal(await status(), "1 match, 50.0% of all, whole name only (1 more as a pattern)");
    await browser.press("Escape");
    await browser.type("/main(");
    assert.equal(await status(), "1 match, 100.0% of all");
  });

  checkBoth("keeps markup as text", async () => {
    assert.ok((await texts(".frame text")).includes(MARKUP));
    assert.deepEqual(await texts("b, parsererror"), []);
  });

  checkBoth("keeps its state in the URL", async (url) => {
    await browser.click(await frame("parse"));
    await browser.type("/tiny");
    await eventually(async () => /^#from=\d+&to=\d+&search=tiny$/.test(await hash()), true);
    await browser.open(url + (await hash()));
    assert.deepEqual(await spanOf("parse"), [0, 1000]);
    assert.equal(await status(), "1 match, 1.0% of all, 2.0% of this view, whole name only");
    await browser.run(() => (location.hash = "from=nonsense&to=5"));
    await eventually(() => spanOf("parse").then((span) => span[1]), 500);
  });

  check("flamegraph", "fades the callers, and zooms out to each", async () => {
    await browser.click(await frame("parseInner"));
    assert.equal((await frame("parse")).isFaded, true);
    await browser.press("u");
    assert.deepEqual(await spanOf("parseInner"), [0, 500]);
    assert.deepEqual(
      [(await frame("parse")).isFaded, (await frame("main")).isFaded],
      [false, true],
    );
  });

  check("chart", "zooms and pans by key, with its axis and plots", async () => {
    await browser.type("w");
    assert.deepEqual(await spanOf("tiny"), [400, 20]);
    assert.deepEqual((await texts("#axis text")).slice(0, 2), ["25 ms", "30 ms"]);
    const viewBox = () => document.querySelector(".plot").getAttribute("viewBox");
    assert.equal(await browser.run(viewBox), "250 0 500 32");
    await browser.type("d");
    assert.deepEqual(await spanOf("tiny"), [200, 20]);
    await browser.type("aaaaa");
    assert.deepEqual(await spanOf("tiny"), [900, 20]);
    await browser.type("s");
    assert.deepEqual(await spanOf("tiny"), [450, 10]);
  });

  check("chart", "zooms by wheel about the pointer, and pans by dragging", async () => {
    const { y } = await frame("parse");
    await browser.mouse("mouseWheel", { x: 412, y }, { deltaX: 0, deltaY: -100, modifiers: CTRL });
    await eventually(() => spanOf("tiny"), [500, 20]);
    await browser.drag({ x: 400, y }, { x: 300, y });
    assert.deepEqual(await spanOf("tiny"), [400, 20]);
  });

  check("chart", "draws the same axis with script as without", async (url) => {
    const redrawn = await texts("#axis text");
    const bare = readFileSync(new URL(url), "utf8").replace(/<script>.*<\/script>/s, "");
    await browser.open(save("bare.svg", bare));
    assert.deepEqual(await texts("#search"), []);
    assert.deepEqual(await texts("#axis text"), redrawn);
    assert.equal(redrawn.length, 10);
  });
});
