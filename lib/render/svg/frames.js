// Reads the boxes that box.c wrote, and draws them again for a zoom or a search.
/* global add, columnsOf, fitted, numberIn, required, set, show */
/* exported drawFrame, isWithin, paintFrame, readFrame, widest */

/**
 * A stretch of the horizontal axis, in the picture's unit.
 * @typedef {{from: number, to: number}} Span
 */

/** @typedef {"plain" | "dimmed" | "match" | "current"} Emphasis */

/**
 * @typedef {object} Frame
 * @property {number} from
 * @property {number} to
 * @property {number} y
 * @property {number} height
 * @property {string} name Of a merged frame, that of its main part.
 * @property {string[]} lines The tooltip, starting with the label.
 * @property {string} note
 * @property {number} request 0 for none.
 * @property {number} fewestColumns The room that a label needs.
 * @property {string} fill
 * @property {Emphasis} emphasis
 * @property {SVGElement} group
 * @property {Element} rect
 * @property {Element | null} label
 */

// The measures of box.c.
const LABEL_INSET_PX = 3;
const FEWEST_COLUMNS = 3;
const FEWEST_MERGED_COLUMNS = 16;
const COLUMN_EM = 0.61;
const GAP_PX = 0.5;
const THINNEST_PX = 0.5;

// A dimmed frame is grey, not transparent, so that its label can still be read.
const DIMMED_FILL = "#e8eaed";
const MATCH_STROKE = "#c4268c";
const OUTLINE_PX = { plain: 0, dimmed: 0, match: 1, current: 3 };

/**
 * Takes the <title> away, or the browser would show it beside our tooltip.
 * @param {Element} g @returns {Frame}
 */
function readFrame(g) {
  const [from, size] = (g.getAttribute("data-at") ?? "").split(" ").map(Number);
  const title = required("title", g);
  title.remove();
  const lines = (title.textContent ?? "").split("\n");
  const name = lines[0].replace(/ and \d+ more$/, "");
  const fewestColumns = name === lines[0] ? FEWEST_COLUMNS : FEWEST_MERGED_COLUMNS;
  const rect = required("rect", g);
  return {
    from,
    to: from + size,
    y: numberIn(rect, "y"),
    height: numberIn(rect, "height"),
    name,
    lines,
    note: g.getAttribute("data-note") ?? "",
    request: numberIn(g, "data-request"),
    fewestColumns: g.getAttribute("data-label") === "none" ? Infinity : fewestColumns,
    fill: rect.getAttribute("fill") ?? "",
    emphasis: "plain",
    group: /** @type {SVGElement} */ (g),
    rect,
    label: g.querySelector("text"),
  };
}

/** Whether any of it is in the view. @param {Span} span @param {Span} view */
function isWithin({ from, to }, view) {
  return from === to ? from >= view.from && to <= view.to : to > view.from && from < view.to;
}

/** The first of the widest. @param {Frame[]} frames @returns {Frame | undefined} */
function widest(frames) {
  return frames.reduce((best, f) => (f.to - f.from > best.to - best.from ? f : best), frames[0]);
}

/** @param {Frame} frame @param {number} columns */
function labelText({ lines, note }, columns) {
  const room = columns - columnsOf(note);
  if (!note || room < 0) return fitted(lines[0], columns);
  return room > FEWEST_COLUMNS ? `${fitted(lines[0], room - 1)} ${note}` : note;
}

/** @param {Frame} frame @param {number} fontPx */
function addLabel({ group, y, height }, fontPx) {
  const drop = (height + 1 + Math.floor((fontPx * 2) / 3)) / 2;
  return add(group, "text", { y: y + Math.floor(drop) });
}

/** @param {Frame} frame @param {Viewer} viewer */
function drawFrame(frame, viewer) {
  const { view, fontPx } = viewer;
  const isShown = isWithin(frame, view);
  show(frame.group, isShown);
  if (!isShown) return;
  const x = viewer.xOf(Math.max(frame.from, view.from));
  const width = viewer.xOf(Math.min(frame.to, view.to)) - x;
  set(frame.rect, { x, width: width > 8 * GAP_PX ? width - GAP_PX : Math.max(width, THINNEST_PX) });

  const columns = Math.floor((width - 2 * LABEL_INSET_PX) / (COLUMN_EM * fontPx));
  const hasLabel = columns >= frame.fewestColumns;
  if (hasLabel) frame.label ??= addLabel(frame, fontPx);
  if (!frame.label) return;
  set(frame.label, { x: x + LABEL_INSET_PX });
  frame.label.textContent = hasLabel ? labelText(frame, columns) : "";
}

/**
 * Attributes do the work, as a page may forbid styles. The class only refines the colours.
 * @param {Frame} frame @param {Emphasis} emphasis
 */
function paintFrame(frame, emphasis) {
  if (frame.emphasis === emphasis) return;
  const [outline, oldOutline] = [OUTLINE_PX[emphasis], OUTLINE_PX[frame.emphasis]];
  if (outline) set(frame.rect, { stroke: MATCH_STROKE, "stroke-width": outline });
  else if (oldOutline) ["stroke", "stroke-width"].forEach((n) => frame.rect.removeAttribute(n));
  const isDimmed = emphasis === "dimmed";
  frame.group.classList.toggle("dimmed", isDimmed);
  set(frame.rect, { fill: isDimmed ? DIMMED_FILL : frame.fill });
  frame.emphasis = emphasis;
}
