// A chart of requests. Choosing one pins it under the axis, and lights up its turns on the thread.
/* global AXIS_PX, COLUMN_EM, LINE_PX, add, chart, columnsOf, cutToWidth, fitted, isWithin,
   numberIn, required, set */

/**
 * @typedef {object} Row
 * @property {Element} group
 * @property {Frame} band The frame of the whole request.
 * @property {SVGGraphicsElement} label
 * @property {string} text
 * @property {number} depth
 * @property {Span[]} turns
 */

const ZOOM_MARGIN = 0.03;
const TURN_MARK_PX = 4;
const TURN_FILL = "#f08c2e";

/** @param {Frame} band @returns {Row} */
function readRow(band) {
  const group = band.group.closest(".request") ?? band.group;
  const label = required(":scope > text", group);
  const turns = (group.getAttribute("data-turns") ?? "").split(",").slice(0, -1);
  return {
    group,
    band,
    label,
    text: label.textContent ?? "",
    depth: numberIn(group, "data-depth"),
    turns: turns.map((turn) => {
      const [from, size] = turn.split(" ").map(Number);
      return { from, to: from + size };
    }),
  };
}

/** Whether half of a frame or more lies in the turns. @param {Span} frame @param {Span[]} turns */
function isInTurns({ from, to }, turns) {
  const shared = turns.map((turn) => Math.min(to, turn.to) - Math.max(from, turn.from));
  const touching = shared.filter((time) => time >= 0);
  return touching.length > 0 && 2 * touching.reduce((a, b) => a + b) >= to - from;
}

class Waterfall {
  /** @type {Row | undefined} */
  chosen;
  /** Those of the chosen request and its calls. @type {Span[]} */
  turns = [];

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.rows = viewer.frames
      .filter((f) => f.request && !f.group.previousElementSibling)
      .map(readRow);
    this.panel = add(viewer.header.attached, "g", { id: "chosen" });
    this.marks = add(required("#frames"), "path", { id: "turns", fill: TURN_FILL });
    viewer.layout.hint = `Click a request to see its turns · ${viewer.layout.hint}`;
    for (const row of this.rows) this.listenToLabel(row);
    viewer.onDraw(() => this.draw());
    viewer.onClick((frame, event) => this.click(frame, event));
    viewer.onValue("request", (value) => this.choose(this.rows[Number(value) - 1]));
    viewer.onReset(() => viewer.setValue("request", ""));
  }

  /** A short request is too thin to point at, so its label stands for it. @param {Row} row */
  listenToLabel({ label, band }) {
    label.addEventListener("click", (event) => this.viewer.click(band, event));
    label.addEventListener("pointermove", (event) => {
      event.stopPropagation();
      this.viewer.tooltip.show(band, event);
    });
  }

  /** The rows of a request and all that it calls. @param {Row} row */
  withCalls(row) {
    const later = this.rows.slice(row.band.request);
    const count = later.findIndex(({ depth }) => depth <= row.depth);
    return [row, ...(count < 0 ? later : later.slice(0, count))];
  }

  /** The chosen request's thread, unless that is not drawn. */
  get lane() {
    const thread = this.chosen && numberIn(this.chosen.group, "data-thread");
    return thread ? document.querySelector(`.lane[data-thread="${thread}"]`) : null;
  }

  /** A second click zooms as on any other frame. @param {Frame} frame @param {MouseEvent} event */
  click(frame, event) {
    const row = this.rows[frame.request - 1];
    if (!row || row === this.chosen) return;
    event.preventDefault();
    const { from } = row.band;
    const to = Math.max(row.band.to, row.turns.at(-1)?.to ?? 0);
    this.viewer.zoom({
      from: from - (to - from) * ZOOM_MARGIN,
      to: to + (to - from) * ZOOM_MARGIN,
    });
    this.viewer.setValue("request", `${frame.request}`);
  }

  /** @param {Row | undefined} row */
  choose(row) {
    const before = this.chosen;
    if (row === before) return;
    this.chosen = row;
    const family = row ? this.withCalls(row) : [];
    const requests = new Set(family.map(({ band }) => band.request));
    this.turns = family.flatMap(({ turns }) => turns);
    const { lane, turns, viewer } = this;
    /** Without turns, any of the thread's work may be the request's. @param {Frame} frame */
    const isOwn = (frame) =>
      turns.length ? frame.group.parentNode === lane && isInTurns(frame, turns) : !frame.request;
    viewer.highlight(row ? (frame) => requests.has(frame.request) || isOwn(frame) : null);
    this.draw();
    viewer.layout.update();
    const topOfThread = viewer.frames.find((frame) => frame.group.parentNode === lane);
    if (topOfThread) viewer.layout.scrollTo(topOfThread, topOfThread.y);
    else viewer.reveal(/** @type {Row} */ (row ?? before).band);
  }

  draw() {
    for (const row of this.rows) this.drawLabel(row);
    this.drawPanel();
    this.drawMarks();
  }

  /** By the rule of waterfall_svg.c. @param {Row} row */
  drawLabel({ band, label, text }) {
    const { fontPx, margin, width, view } = this.viewer;
    const columnPx = COLUMN_EM * fontPx;
    label.textContent = fitted(text, Math.floor(width / columnPx));
    const lastX = margin + width - columnsOf(label.textContent) * columnPx;
    const x = Math.min(Math.max(this.viewer.xOf(band.from), margin) + 2, lastX);
    set(label, { x, "fill-opacity": isWithin(band, view) ? 1 : 0.6 });
  }

  /** A live copy of the chosen row, over the lines of its tooltip. */
  drawPanel() {
    const { header, margin, width } = this.viewer;
    this.panel.replaceChildren();
    header.attachedPx = AXIS_PX;
    if (!this.chosen) return;
    const { band, group } = this.chosen;
    const top = header.bodyY + AXIS_PX;
    const frames = required("#frames");
    set(group, { id: `request-${band.request}` });
    add(this.panel, "use", {
      href: `#${group.id}`,
      y: top - band.y,
      "font-family": frames.getAttribute("font-family") ?? "",
      "font-size": this.viewer.fontPx,
    });
    let y = top + band.height;
    for (const line of band.lines.slice(2)) {
      const place = { x: margin + 4, y: (y += LINE_PX), class: "ink", fill: "#1f2328" };
      add(this.panel, "text", place, cutToWidth(line, width));
    }
    y += LINE_PX / 2;
    add(this.panel, "path", { d: `M${margin} ${y}h${width}`, class: "rule", stroke: "#dcdfe3" });
    header.attachedPx = y - header.bodyY;
  }

  /** Frames may be merged, so the turns are also marked along the top of the thread. */
  drawMarks() {
    const { lane, viewer } = this;
    const y = lane ? numberIn(lane, "data-y") - TURN_MARK_PX - 1 : 0;
    const shown = lane ? this.turns.filter((turn) => isWithin(turn, viewer.view)) : [];
    const marks = shown.map(({ from, to }) => {
      const left = viewer.xOf(Math.max(from, viewer.view.from));
      const width = Math.max(viewer.xOf(Math.min(to, viewer.view.to)) - left, 1);
      return `M${left} ${y}h${width}v${TURN_MARK_PX}h${-width}z`;
    });
    set(this.marks, { d: marks.join("") });
  }
}

new Waterfall(chart.viewer);
