// Chooses requests in the waterfall of a server on which a report holds an item up.
import assert from "node:assert/strict";

import {
  boxOf,
  browser,
  check,
  eventually,
  frame,
  hash,
  slice,
  status,
  suite,
  texts,
} from "./harness.mjs";

const http = (name, id, from, to, args) => [
  { ph: "b", cat: "node.http", name, id, ts: from * 1e3, args },
  { ph: "e", cat: "node.http", name, id, ts: to * 1e3 },
];
const served = (id, from, to, url) =>
  http("http.server.request", id, from, to, { url, method: "GET", statusCode: 200, request: id });
const turn = (request, ms, length) => ({
  ...slice("(request)", ms, length),
  cat: "node.turn",
  args: { request },
});

// So many that the thread is far below the first screen.
const pings = Array.from({ length: 60 }, (_, i) => served(10 + i, 95 + i / 20, 99, `/ping/${i}`));
const SERVER = [
  ...served(1, 0, 80, "/report?year=2026"),
  ...http("http.client.request", 2, 20, 50, { url: "http://stock/", caller: 1 }),
  ...served(3, 40, 100, "/item"),
  ...pings.flat(),
  turn(1, 0, 19),
  turn(1, 57, 23),
  turn(3, 83, 17),
];
const [REPORT, REPORTS_TURN, ITEMS_TURN] = [80e6, 23e6, 17e6];

async function clickLabel(row) {
  const { x, y } = await boxOf(`.request:nth-child(${row}) > text`);
  await browser.click({ x: x + 10, y: y + 5 });
}

const checkServer = (name, steps) => check("chart", name, steps, SERVER);

suite("a waterfall", () => {
  checkServer("lights up the turns of the chosen request, and scrolls to them", async () => {
    assert.equal((await frame(REPORTS_TURN)).isInSight, false);
    await clickLabel(1);
    await eventually(hash, "#from=0&to=84800000&request=1");
    const own = await frame(REPORTS_TURN);
    assert.deepEqual(
      [own.isFaded, own.isInSight, (await frame(ITEMS_TURN)).isFaded],
      [false, true, true],
    );
    assert.deepEqual(await texts("#chosen text"), [
      "running 42.00 ms",
      "fetch 30.00 ms waiting for http://stock/",
      "unexplained 8.000 ms",
    ]);
  });

  checkServer("says whose code held a request up", async () => {
    await clickLabel(3);
    const [, line] = await texts("#chosen text");
    assert.equal(line, "unexplained 43.00 ms, while the thread worked for /report (23.00 ms)");
  });

  checkServer("opens a link on its request, and goes back to the row with Escape", async (url) => {
    await browser.open(`${url}#request=3`);
    await eventually(async () => (await frame(ITEMS_TURN)).isInSight, true);
    assert.equal((await frame(REPORTS_TURN)).isFaded, true);
    await browser.press("Escape");
    await eventually(hash, "");
    assert.deepEqual(await texts("#chosen text"), []);
    assert.equal((await frame(REPORTS_TURN)).isFaded, false);
    assert.ok((await boxOf(".request:nth-child(3)")).top > (await boxOf("#axis")).bottom);
  });

  checkServer("finds a URL, and keeps the colours of its row", async () => {
    await browser.type("/year=2026");
    assert.match(await status(), /^1 match/);
    assert.deepEqual([(await frame(REPORT)).isFaded, (await frame(60e6)).isFaded], [false, true]);
    assert.deepEqual(await texts(".request:first-child .dimmed"), []);
  });

  checkServer("keeps labels and headings inside a narrow window", async () => {
    await browser.resize(320, 800);
    const overflowing = () =>
      browser.run(
        () =>
          [...document.querySelectorAll(".request > text, .tracks > text, svg > text")].filter(
            (text) => text.getBoundingClientRect().right > 320,
          ).length,
      );
    await eventually(overflowing, 0);
  });
});
