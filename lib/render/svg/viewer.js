// What both pictures do in a browser: zoom, search, tooltips, and keeping all that in the URL.
// It is embedded ahead of flamegraph.js or chart.js.
"use strict";
/* exported Viewer */

/**
 * A stretch of the horizontal axis, in the picture's unit.
 * @typedef {{from: number, to: number}} Span
 */

/**
 * @typedef {object} Frame
 * @property {number} from
 * @property {number} to
 * @property {string} name Of a merged frame, that of its main part.
 * @property {string[]} lines The tooltip, starting with the label.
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

// East Asian characters and emoji take two columns.
const WIDE = /[\u1100-\u115f\u2e80-\ud7a3\uf900-\ufaff\uff00-\uff60\u{1f300}-\u{3ffff}]/u;

const SEARCH_PX = 190;
const TOOLTIP_LINE_PX = 16;

/** @param {string} selector @param {ParentNode} [within] */
function required(selector, within = document) {
  const element = within.querySelector(selector);
  if (!element) throw new Error(`the picture has no ${selector}`);
  return /** @type {SVGGraphicsElement} */ (element);
}

/** @param {Element} element @param {string} attribute */
function numberIn(element, attribute) {
  return Number(element.getAttribute(attribute));
}

/** @param {Element} element @param {Record<string, string | number>} attributes */
function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 */
function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  set(element, attributes);
  element.textContent = text;
  return parent.appendChild(element);
}

/** @param {string} text @param {number} columns */
function fitted(text, columns) {
  let head = "";
  let used = 0;
  for (const character of text) {
    used += WIDE.test(character) ? 2 : 1;
    if (used > columns) return `${head}…`;
    if (used < columns) head += character;
  }
  return text;
}

/** Takes the <title> away, or the browser would show it beside our tooltip. @param {Element} g */
function readFrame(g) {
  const [from, size] = (g.getAttribute("data-at") ?? "").split(" ").map(Number);
  const title = required("title", g);
  title.remove();
  const lines = (title.textContent ?? "").split("\n");
  return {
    from,
    to: from + size,
    name: lines[0].replace(/ and \d+ more$/, ""),
    lines,
    group: /** @type {SVGElement} */ (g),
    rect: required("rect", g),
    label: g.querySelector("text"),
  };
}

/**
 * As on the command line, a whole name means just that name. What is no pattern is plain text.
 * @param {string} search @param {boolean} matchCase @param {Frame[]} frames
 * @returns {(name: string) => boolean}
 */
function matcher(search, matchCase, frames) {
  if (frames.some((frame) => frame.name === search)) return (name) => name === search;
  const flags = matchCase ? "" : "i";
  let pattern = new RegExp(search.replace(/[^\w\s]/g, "\\$&"), flags);
  try {
    pattern = new RegExp(search, flags);
  } catch {
    // Half a pattern, as it is typed.
  }
  return (name) => pattern.test(name);
}

/** How much of `within` lies under any of `ranges`. @param {Span[]} ranges @param {Span} within */
function covered(ranges, within) {
  let sum = 0;
  let reached = within.from;
  for (const range of [...ranges].sort((a, b) => a.from - b.from)) {
    const to = Math.min(range.to, within.to);
    sum += Math.max(to - Math.max(range.from, reached), 0);
    reached = Math.max(reached, to);
  }
  return sum;
}

class Viewer {
  /**
   * @param {string} hint The picture's own gestures, for the footer.
   * @param {Record<string, () => void>} keys Its own keys.
   * @param {(view: Span) => void} onDraw
   */
  constructor(hint, keys, onDraw) {
    this.onDraw = onDraw;
    this.svg = /** @type {SVGSVGElement} */ (required("svg"));
    this.pageWidth = numberIn(this.svg, "width");
    this.margin = numberIn(this.svg, "data-margin");
    this.width = this.pageWidth - 2 * this.margin;
    this.whole = numberIn(this.svg, "data-whole");
    this.fontPx = numberIn(required("#frames"), "font-size");
    /** @type {Frame[]} */
    this.frames = [...document.querySelectorAll(".frame")].map(readFrame);
    this.frameOfGroup = new Map(this.frames.map((frame) => [frame.group, frame]));

    this.view = { from: 0, to: this.whole };
    /** @type {Frame[]} */
    this.matches = [];
    this.matchCase = false;
    this.saveTimer = 0;

    this.header = this.svg.appendChild(required("#header"));
    this.searchBox = this.addSearchBox();
    this.status = this.addHeaderText("status", this.pageWidth - this.margin, 46, "");
    this.resetButton = this.addResetButton();
    this.tooltip = add(this.svg, "g", { id: "tooltip", "pointer-events": "none" });
    this.addFooter(`${hint} · / search · n next match · c match case · Esc reset`);
    this.listen(keys);
  }

  /** @param {string} id @param {number} x @param {number} y @param {string} text */
  addHeaderText(id, x, y, text) {
    return add(this.header, "text", { id, x, y, class: "ink", "text-anchor": "end" }, text);
  }

  addSearchBox() {
    const x = this.pageWidth - this.margin - SEARCH_PX;
    const holder = add(this.header, "foreignObject", { x, y: 8, width: SEARCH_PX, height: 24 });
    const box = document.createElementNS("http://www.w3.org/1999/xhtml", "input");
    set(box, {
      id: "search",
      placeholder: "Search (regex)",
      "aria-label": "Search",
      spellcheck: "false",
      style: "box-sizing: border-box; width: 100%; height: 100%; font: inherit",
    });
    box.addEventListener("input", () => this.search());
    return /** @type {HTMLInputElement} */ (holder.appendChild(box));
  }

  addResetButton() {
    const x = this.pageWidth - 2 * this.margin - SEARCH_PX;
    const button = this.addHeaderText("reset", x, 24, "Reset zoom");
    set(button, { role: "button", cursor: "pointer", "text-decoration": "underline" });
    button.addEventListener("click", () => this.zoom({ from: 0, to: this.whole }));
    return button;
  }

  /** @param {string} text */
  addFooter(text) {
    const y = numberIn(this.svg, "height") - 9;
    add(this.svg, "text", { x: this.margin, y, class: "faint", fill: "#59636e" }, text);
  }

  /** @param {Record<string, () => void>} ownKeys */
  listen(ownKeys) {
    const keys = {
      ...ownKeys,
      "/": () => this.searchBox.select(),
      n: () => this.zoomToNextMatch(),
      c: () => this.toggleCase(),
      Escape: () => this.reset(),
    };
    set(required("#frames"), { cursor: "pointer" });
    this.svg.addEventListener("click", (event) => this.click(event));
    this.svg.addEventListener("pointermove", (event) => this.hover(event));
    this.svg.addEventListener("pointerleave", () => this.tooltip.replaceChildren());
    window.addEventListener("keydown", (event) => this.press(event, keys));
    window.addEventListener("hashchange", () => this.load());
    window.addEventListener("scroll", () => this.pinHeader());
  }

  /** @param {KeyboardEvent} event @param {Record<string, () => void>} keys */
  press(event, keys) {
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    const isTyping = event.target === this.searchBox;
    const key = (event.ctrlKey || event.metaKey) && event.key === "f" ? "/" : event.key;
    if (isTyping && (key === "Enter" || key === "Escape")) {
      this.searchBox.blur();
      if (key === "Escape") this.search("");
    } else if (keys[key] && (key !== event.key || !(hasModifier || isTyping))) {
      event.preventDefault();
      keys[key]();
    }
  }

  /** @param {Event} event */
  frameUnder(event) {
    const group = event.target instanceof Element ? event.target.closest(".frame") : null;
    return group instanceof SVGElement ? this.frameOfGroup.get(group) : undefined;
  }

  /** A point of the window, in the picture. @param {number} x @param {number} y */
  pointAt(x, y) {
    return new DOMPoint(x, y).matrixTransform(this.svg.getScreenCTM()?.inverse());
  }

  /** @param {number} at */
  xOf(at) {
    return this.margin + ((at - this.view.from) / (this.view.to - this.view.from)) * this.width;
  }

  pinHeader() {
    set(this.header, { transform: `translate(0 ${Math.max(this.pointAt(0, 0).y, 0)})` });
  }

  /** @param {MouseEvent} event */
  click(event) {
    const frame = this.frameUnder(event);
    if (frame && frame.to > frame.from) this.zoom(frame);
  }

  /** @param {PointerEvent} event */
  hover(event) {
    this.tooltip.replaceChildren();
    const frame = this.frameUnder(event);
    if (!frame) return;
    const back = add(this.tooltip, "rect", { rx: 4, fill: "#24292f", stroke: "#8c959f" });
    const text = add(this.tooltip, "text", { fill: "#fff" });
    frame.lines.forEach((line, index) => {
      const style = { x: 8, dy: TOOLTIP_LINE_PX, "font-weight": index ? "normal" : "bold" };
      add(text, "tspan", style, fitted(line, Math.floor(this.width / 7)));
    });
    const width = text.getBBox().width + 16;
    const height = frame.lines.length * TOOLTIP_LINE_PX + 8;
    set(back, { width, height });

    const { x, y } = this.pointAt(event.clientX, event.clientY);
    const corner = this.pointAt(window.innerWidth, window.innerHeight);
    const bottom = Math.min(corner.y, numberIn(this.svg, "height"));
    const left = Math.max(Math.min(x + 12, Math.min(corner.x, this.pageWidth) - width - 2), 0);
    const top = y + 18 + height > bottom ? Math.max(y - height - 10, 0) : y + 18;
    set(this.tooltip, { transform: `translate(${left} ${top})` });
  }

  /** Shows a range, moved and cut to lie within the picture. @param {Span} range */
  zoom({ from, to }) {
    const size = Math.min(Math.max(Math.round(to - from), 1), this.whole);
    const start = Math.min(Math.max(Math.round(from), 0), this.whole - size);
    this.view = { from: start, to: start + size };
    this.tooltip.replaceChildren();
    for (const frame of this.frames) this.draw(frame);
    this.onDraw(this.view);
    this.report();
  }

  /** @param {Frame} frame */
  draw(frame) {
    const { from, to } = this.view;
    const isShown =
      frame.from === frame.to
        ? frame.from >= from && frame.to <= to
        : frame.to > from && frame.from < to;
    frame.group.style.display = isShown ? "" : "none";
    if (!isShown) return;
    const x = this.xOf(Math.max(frame.from, from));
    const width = this.xOf(Math.min(frame.to, to)) - x;
    const drawn = width > 8 * GAP_PX ? width - GAP_PX : Math.max(width, THINNEST_PX);
    set(frame.rect, { x, width: drawn });

    const columns = Math.floor((width - 2 * LABEL_INSET_PX) / (COLUMN_EM * this.fontPx));
    const isMerged = frame.name !== frame.lines[0];
    const hasLabel = columns >= (isMerged ? FEWEST_MERGED_COLUMNS : FEWEST_COLUMNS);
    if (hasLabel) frame.label ??= this.addLabel(frame);
    if (!frame.label) return;
    set(frame.label, { x: x + LABEL_INSET_PX });
    frame.label.textContent = hasLabel ? fitted(frame.lines[0], columns) : "";
  }

  /** @param {Frame} frame */
  addLabel({ group, rect }) {
    const drop = (numberIn(rect, "height") + 1 + Math.floor((this.fontPx * 2) / 3)) / 2;
    return add(group, "text", { y: numberIn(rect, "y") + Math.floor(drop) });
  }

  search(text = this.searchBox.value) {
    if (text !== this.searchBox.value) this.searchBox.value = text;
    const test = matcher(text, this.matchCase, this.frames);
    this.matches = text ? this.frames.filter((frame) => test(frame.name)) : [];
    const matched = new Set(this.matches);
    for (const frame of this.frames)
      frame.group.classList.toggle("unmatched", text !== "" && !matched.has(frame));
    this.report();
  }

  toggleCase() {
    this.matchCase = !this.matchCase;
    this.search();
  }

  /** Goes through the matches from the widest down. */
  zoomToNextMatch() {
    /** @type {(a: Span, b: Span) => number} */
    const order = (a, b) => b.to - b.from - (a.to - a.from) || a.from - b.from;
    const sorted = this.matches.filter((frame) => frame.to > frame.from).sort(order);
    const next = sorted.find((frame) => order(this.view, frame) < 0) ?? sorted[0];
    if (!next) return;
    this.zoom(next);
    next.rect.scrollIntoView({ block: "center" });
  }

  reset() {
    this.search("");
    this.zoom({ from: 0, to: this.whole });
  }

  get isZoomed() {
    return this.view.to - this.view.from < this.whole;
  }

  describeMatches() {
    /** @param {Span} range */
    const share = (range) =>
      `${((100 * covered(this.matches, range)) / (range.to - range.from)).toFixed(1)}%`;
    return [
      `${this.matches.length} ${this.matches.length === 1 ? "match" : "matches"}`,
      `${share({ from: 0, to: this.whole })} of all`,
      ...(this.isZoomed ? [`${share(this.view)} of this view`] : []),
      ...(this.matchCase ? ["matching case"] : []),
    ].join(", ");
  }

  report() {
    this.resetButton.style.display = this.isZoomed ? "" : "none";
    this.status.textContent = this.searchBox.value ? this.describeMatches() : "";
    // Browsers limit how often the URL may change, and a drag would pass that.
    window.clearTimeout(this.saveTimer);
    this.saveTimer = window.setTimeout(() => this.save(), 100);
  }

  save() {
    const state = new URLSearchParams();
    if (this.isZoomed) state.set("from", `${this.view.from}`);
    if (this.isZoomed) state.set("to", `${this.view.to}`);
    if (this.searchBox.value) state.set("search", this.searchBox.value);
    if (this.matchCase) state.set("case", "1");
    if (`${state}` !== location.hash.slice(1)) history.replaceState(null, "", `#${state}`);
  }

  /** Takes its state from the URL. */
  load() {
    const state = new URLSearchParams(location.hash.slice(1));
    this.matchCase = state.has("case");
    this.search(state.get("search") ?? "");
    const range = { from: Number(state.get("from")), to: Number(state.get("to")) };
    const isValid = range.from < range.to && Number.isFinite(range.to - range.from);
    this.zoom(isValid ? range : { from: 0, to: this.whole });
  }
}
