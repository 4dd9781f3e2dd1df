// What is in sight: in narrow windows, in tall pictures, during a search, and without styles.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

import {
  EVENTS,
  boxOf,
  browser,
  check,
  checkBoth,
  draw,
  drawFile,
  eventually,
  frame,
  save,
  slice,
  spanOf,
  status,
  suite,
  texts,
} from "./harness.mjs";

/** A spire of 150 frames, each a little shorter than its caller, with "summit" at its end. */
const SUMMIT_NS = 300e3;
const TALL = [
  ...EVENTS,
  ...Array.from({ length: 150 }, (_, i) => slice(`level${i}`, 92, 0.9 - i / 1000)),
  slice("summit", 92, SUMMIT_NS / 1e6),
];

const threadName = (name) => ({ ph: "M", name: "thread_name", args: { name } });
const LONG = "A long line that goes on about the trace, and on, and on. ".repeat(2);

/** The boxes of the header's parts and of the other text that is not a label. */
const parts = () =>
  browser.run(
    (selector) =>
      [...document.querySelectorAll(selector)]
        .map((e) => ({ text: e.textContent, ...e.getBoundingClientRect().toJSON() }))
        .filter(({ width }) => width > 0),
    "#header > :is(text, [role], foreignObject), text:not(#frames *, #header *, #tooltip *)",
  );

async function checkNothingOverlaps(width) {
  const all = await parts();
  for (const [index, a] of all.entries()) {
    assert.ok(a.left >= 0 && a.right <= width, `"${a.text}" is off screen`);
    for (const b of all.slice(0, index)) {
      const isApart =
        a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
      assert.ok(isApart, `"${a.text}" runs over "${b.text}"`);
    }
  }
}

/** As WCAG defines it. */
function contrast(...colours) {
  const [light, dark] = colours
    .map((colour) => colour.match(/\d+/g).map((level) => ((level / 255 + 0.055) / 1.055) ** 2.4))
    .map(([r, g, b]) => 0.2126 * r + 0.7152 * g + 0.0722 * b)
    .sort((a, b) => b - a);
  return (light + 0.05) / (dark + 0.05);
}

const coloursOf = (label) =>
  browser.run((wanted) => {
    const labels = [...document.querySelectorAll(".frame text")];
    const text = labels.find(({ textContent }) => textContent === wanted);
    const [ink, box, group] = [text, text.previousSibling, text.parentNode].map((element) =>
      getComputedStyle(element),
    );
    return { ink: ink.fill, fill: box.fill, stroke: box.stroke, opacity: group.opacity };
  }, label);

suite("layout", () => {
  checkBoth("fits the window, with no part over another", async (_, command) => {
    const events = [...EVENTS, threadName(LONG)];
    await browser.open(draw(command, events, ["--title", LONG, "--subtitle", LONG]));
    await browser.click(await frame("parse"));
    await browser.type("c/parse");
    for (const width of [500, 320, 760, 1524]) {
      await browser.resize(width, 800);
      await eventually(() => spanOf("parse"), [0, width - 24]);
      assert.equal(await browser.run(() => document.documentElement.scrollWidth), width);
      assert.equal((await frame("parse")).isInSight, true);
      await checkNothingOverlaps(width);
    }
    assert.match(await status(), /whole name only \(1 more as a pattern\), matching case$/);
  });

  check("chart", "takes its rules, plots and axis along to a new width", async () => {
    await browser.resize(524, 800);
    await eventually(() => spanOf("parse"), [100, 250]);
    assert.deepEqual(await texts("#axis text"), ["0 ms", "20 ms", "40 ms", "60 ms", "80 ms"]);
    assert.equal((await boxOf("path.rule:not(#grid)")).width, 500);
    assert.equal(await browser.run(() => document.querySelector(".plot").width.baseVal.value), 500);
    assert.ok((await boxOf("#axis")).top > (await boxOf("#reset")).bottom);
    assert.ok((await boxOf("#axis")).bottom < (await frame("main")).y);
  });

  check("chart", "wraps its last line", async () => {
    const constant = { ph: "C", name: "limit", ts: 0, args: { bytes: 1 } };
    await browser.open(draw("chart", [...EVENTS, constant]));
    const [line] = await texts(".tracks > text:last-child");
    assert.match(line, /--all-tracks/);
    await browser.resize(280, 800);
    await eventually(() => spanOf("main"), [0, 256]);
    assert.equal((await texts(".tracks > text:last-child tspan")).join(" "), line);
    await checkNothingOverlaps(280);
  });

  check("chart", "offers the whole of a heading that it cuts", async () => {
    const name = "A thread with a name that is too long for a narrow window";
    await browser.open(draw("chart", [...EVENTS, threadName(name)]));
    assert.deepEqual(await texts("text > title"), []);
    await browser.resize(280, 800);
    await eventually(() => texts("text > title"), [`${name} (1/1) · busy 100.0 ms`]);
  });

  check("chart", "opens a link to a request on its thread, and covers no row", async () => {
    await browser.open(`${drawFile("chart", "testdata/workerd.perfetto")}#request=1`);
    const { top } = await boxOf("#turns");
    assert.ok(top > (await boxOf("#chosen")).bottom && top < 800);
    await browser.run(() => scrollTo(0, 0));
    await eventually(async () => (await boxOf("#header .paper")).top, 0);
    assert.ok((await boxOf("#frames")).top > (await boxOf("#chosen")).bottom);
  });

  check(
    "flamegraph",
    "stays put while the header grows",
    async () => {
      await browser.resize(500, 800);
      await eventually(() => spanOf("main"), [0, 476]);
      const [before, { height }] = [await frame("main"), await boxOf("#header .paper")];
      await browser.type("/parse");
      assert.ok((await boxOf("#header .paper")).height > height);
      assert.equal((await frame("main")).y, before.y);
    },
    TALL,
  );

  checkBoth("keeps the size that an <object> takes from it", async (url) => {
    await browser.open(save("page.html", `<body style="margin: 0"><object data="${url}">`));
    await eventually(async () => (await boxOf("object")).width, 1024);
  });

  checkBoth(
    "opens on the wide frames, or on what a link names",
    async (url) => {
      const sights = () =>
        Promise.all(["main", SUMMIT_NS].map(async (f) => (await frame(f)).isInSight));
      assert.deepEqual(await sights(), [true, false]);
      await browser.open(`${url}#search=summit`);
      assert.deepEqual(await sights(), [false, true]);
      await browser.click(await frame(SUMMIT_NS));
      const zoom = await browser.run(() => location.hash.match(/from=\d+&to=\d+/)[0]);
      await browser.open(`${url}#${zoom}`);
      assert.deepEqual(
        [await sights(), await spanOf(SUMMIT_NS)],
        [
          [false, true],
          [0, 1000],
        ],
      );
      assert.equal((await boxOf("#header")).top, 0);
    },
    TALL,
  );

  check(
    "flamegraph",
    "leaves no blank screen after a reset or Back",
    async () => {
      for (const undo of [() => browser.press("Escape"), () => browser.go(-1)]) {
        await browser.type("/summit");
        await browser.press("Enter");
        await browser.press("n");
        assert.equal((await frame(SUMMIT_NS)).isInSight, true);
        await undo();
        assert.equal((await frame("main")).isInSight, true);
      }
    },
    TALL,
  );

  checkBoth(
    "hides the tooltip when the page scrolls",
    async () => {
      await browser.mouse("mouseMoved", await frame("parse"));
      assert.equal((await texts("#tooltip tspan"))[0], "parse");
      // Within the same frame, so that the pointer leaves nothing.
      await browser.run(() => scrollBy(0, scrollY ? -2 : 2));
      await eventually(() => texts("#tooltip tspan"), []);
    },
    TALL,
  );

  checkBoth(
    "wraps a tooltip to fit a narrow window",
    async () => {
      await browser.resize(500, 800);
      await eventually(() => spanOf(100e6), [0, 476]);
      await browser.mouse("mouseMoved", await frame(100e6));
      assert.equal((await texts("#tooltip [font-weight=bold]")).join(" "), LONG.trim());
      const { left, right } = await boxOf("#tooltip");
      assert.ok(left >= 0 && right <= 500);
    },
    [slice(LONG.trim(), 0, 100)],
  );

  checkBoth("keeps the other labels readable during a search", async () => {
    const plain = await coloursOf("load");
    await browser.type("/parse");
    for (const theme of ["dark", "light"]) {
      await browser.setTheme(theme);
      const { ink, fill, opacity } = await coloursOf("load");
      assert.notEqual(fill, plain.fill);
      assert.equal(opacity, "1");
      assert.ok(contrast(ink, fill) >= 4.5, `${ink} on ${fill}`);
    }
    await browser.press("Escape");
    assert.deepEqual(await coloursOf("load"), plain);
  });

  checkBoth("highlights and zooms where inline styles are forbidden", async (url) => {
    const headers = {
      "content-type": "image/svg+xml",
      "content-security-policy": "default-src 'none'; script-src 'unsafe-inline'",
    };
    const server = createServer((_, response) =>
      response.writeHead(200, { ...headers, connection: "close" }).end(readFileSync(new URL(url))),
    );
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    await browser.open(`http://127.0.0.1:${server.address().port}/#search=parse`);
    server.close();
    const [other, match] = [await coloursOf("load"), await coloursOf("parse")];
    assert.deepEqual([other.fill, other.stroke], ["rgb(232, 234, 237)", "none"]);
    assert.equal(match.stroke, "rgb(196, 38, 140)");
    assert.ok(contrast(other.ink, other.fill) >= 4.5);
    assert.equal((await boxOf("#search")).width, 190);
    await browser.click(await frame("tiny"));
    assert.equal(await spanOf("parseInner"), null);
  });

  check("flamegraph", "cuts a name before its note, as the file does", async (url) => {
    const noted = readFileSync(new URL(url), "utf8")
      .replace(/data-at="\d+ 1000000"/, '$& data-note="+32%"')
      .replace(/data-at="\d+ 25000000"/, '$& data-label="none"');
    const start = Number(noted.match(/data-at="(\d+) 1000000"/)[1]);
    const labels = { 74: "tiny +32%", 60: "ti… +32%", 59: "+32%", 32: "ti…" };
    for (const [px, label] of Object.entries(labels)) {
      const to = start + 1e6;
      await browser.open(`${save("noted.svg", noted)}#from=${Math.round(to - 1e9 / px)}&to=${to}`);
      assert.equal((await frame("tiny")).label, label);
      assert.equal((await frame("parseInner")).label, "");
    }
    await browser.type("/32");
    assert.match(await status(), /^0 matches/);
  });
});
