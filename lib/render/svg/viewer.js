// What every picture does in a browser: zoom, search, tooltips, and keeping all that in the URL.
// A picture's own script makes a Viewer and subscribes to it. It first draws once all scripts ran.
/* global Header, Search, Tooltip, UrlState, add, drawFrame, numberIn, paintFrame, readFrame,
   required, set */
/* exported Viewer */

class Viewer {
  /** @type {((view: Span) => void)[]} */
  #drawListeners = [];
  /** @type {((frame: Frame, event: MouseEvent) => void)[]} */
  #clickListeners = [];
  /** @type {(() => void)[]} */
  #resetListeners = [];
  /** @type {Map<string, (value: string) => void>} */
  #valueListeners = new Map();
  /** @type {((frame: Frame) => boolean) | null} */
  #isHighlighted = null;

  /**
   * @param {string} hint The picture's own gestures, for the footer.
   * @param {Record<string, () => void>} keys Its own keys.
   */
  constructor(hint, keys) {
    this.svg = /** @type {SVGSVGElement} */ (required("svg"));
    this.pageWidth = numberIn(this.svg, "width");
    this.margin = numberIn(this.svg, "data-margin");
    this.width = this.pageWidth - 2 * this.margin;
    this.whole = numberIn(this.svg, "data-whole");
    this.fontPx = numberIn(required("#frames"), "font-size");
    this.frames = [...document.querySelectorAll(".frame")].map(readFrame);
    this.frameOfGroup = new Map(this.frames.map((frame) => [frame.group, frame]));

    this.view = { from: 0, to: this.whole };
    this.search = new Search(this.frames, "", false);
    /** @type {Header} */
    this.header = new Header(this);
    this.tooltip = new Tooltip();
    this.url = new UrlState(() => this.#load());
    const y = numberIn(this.svg, "height") - 9;
    const footer = `${hint} · / search · n next match · c match case · Esc reset`;
    add(this.svg, "text", { x: this.margin, y, class: "faint", fill: "#59636e" }, footer);
    this.#listen(keys);
  }

  /** After each zoom, and each change of the width. @param {(view: Span) => void} listener */
  onDraw(listener) {
    this.#drawListeners.push(listener);
  }

  /**
   * The click zooms to the frame unless the listener calls event.preventDefault().
   * @param {(frame: Frame, event: MouseEvent) => void} listener
   */
  onClick(listener) {
    this.#clickListeners.push(listener);
  }

  /** After Esc or the reset button. @param {() => void} listener */
  onReset(listener) {
    this.#resetListeners.push(listener);
  }

  /**
   * Follows a value in the URL: at the start, after Back or Forward, and after setValue().
   * @param {string} name @param {(value: string) => void} listener Gets "" for no value.
   */
  onValue(name, listener) {
    this.#valueListeners.set(name, listener);
  }

  /** With a zoom in the same event, it is one step for Back. @param {string} name @param {string} value */
  setValue(name, value) {
    this.url.change({ [name]: value });
    this.#valueListeners.get(name)?.(value);
  }

  /**
   * Dims the frames that fail the test, except during a search. Null dims none.
   * @param {((frame: Frame) => boolean) | null} test
   */
  highlight(test) {
    this.#isHighlighted = test;
    this.#paint();
  }

  /**
   * Shows a range, moved and cut to lie within the picture.
   * @param {Span} range @param {string} [gesture] Back undoes all the zooms of one gesture at once.
   */
  zoom(range, gesture) {
    this.#draw(range);
    const [from, to] = this.isZoomed ? [`${this.view.from}`, `${this.view.to}`] : ["", ""];
    this.url.change({ from, to }, gesture);
  }

  /** @param {number} at */
  xOf(at) {
    return this.margin + ((at - this.view.from) / (this.view.to - this.view.from)) * this.width;
  }

  get isZoomed() {
    return this.view.to - this.view.from < this.whole;
  }

  /** @param {Record<string, () => void>} ownKeys */
  #listen(ownKeys) {
    const { searchBox, resetButton } = this.header;
    const keys = {
      ...ownKeys,
      "/": () => searchBox.select(),
      n: () => this.#goToMatch(),
      c: () => this.#find(this.search.text, !this.search.matchCase),
      Escape: () => (this.#find(""), this.#reset()),
    };
    set(required("#frames"), { cursor: "pointer" });
    searchBox.addEventListener("input", () => this.#find(searchBox.value));
    resetButton.addEventListener("click", () => this.#reset());
    this.svg.addEventListener("click", (event) => this.#click(event));
    this.svg.addEventListener("pointermove", (event) => this.#hover(event));
    this.svg.addEventListener("pointerleave", () => this.tooltip.hide());
    window.addEventListener("keydown", (event) => this.#press(event, keys));
    window.addEventListener("scroll", () => this.header.pin());
  }

  /** @param {KeyboardEvent} event @param {Record<string, () => void>} keys */
  #press(event, keys) {
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    const isTyping = event.target === this.header.searchBox;
    const key = (event.ctrlKey || event.metaKey) && event.key === "f" ? "/" : event.key;
    if (isTyping && (key === "Enter" || key === "Escape")) {
      this.header.searchBox.blur();
      if (key === "Escape") this.#find("");
    } else if (keys[key] && (key !== event.key || !(hasModifier || isTyping))) {
      event.preventDefault();
      keys[key]();
    }
  }

  /** @param {Event} event */
  #frameUnder(event) {
    const group = event.target instanceof Element ? event.target.closest(".frame") : null;
    return group instanceof SVGElement ? this.frameOfGroup.get(group) : undefined;
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const frame = this.#frameUnder(event);
    if (!frame) return;
    for (const listener of this.#clickListeners) listener(frame, event);
    if (!event.defaultPrevented && frame.to > frame.from) this.zoom(frame);
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    const frame = this.#frameUnder(event);
    if (frame) this.tooltip.show(frame.lines, event);
    else this.tooltip.hide();
  }

  /** @param {Span} range */
  #draw({ from, to }) {
    const size = Math.min(Math.max(Math.round(to - from), 1), this.whole);
    const start = Math.min(Math.max(Math.round(from), 0), this.whole - size);
    this.view = { from: start, to: start + size };
    this.tooltip.hide();
    for (const frame of this.frames) drawFrame(frame, this);
    for (const listener of this.#drawListeners) listener(this.view);
    this.#report();
  }

  #paint() {
    const { text, matches, current } = this.search;
    const matched = new Set(matches);
    /** @param {Frame} frame @returns {Emphasis} */
    const emphasisOf = (frame) => {
      if (frame === current) return "current";
      if (text) return matched.has(frame) ? "match" : "dimmed";
      return !this.#isHighlighted || this.#isHighlighted(frame) ? "plain" : "dimmed";
    };
    for (const frame of this.frames) paintFrame(frame, emphasisOf(frame));
  }

  #report() {
    const status = this.search.describe(this.whole, this.isZoomed ? this.view : null);
    this.header.update(this.isZoomed, status);
  }

  /** @param {string} text */
  #find(text, matchCase = this.search.matchCase) {
    if (text !== this.header.searchBox.value) this.header.searchBox.value = text;
    this.search = new Search(this.frames, text, matchCase);
    this.#paint();
    this.#report();
    this.url.change({ search: text, case: matchCase ? "1" : "" }, "search");
  }

  #goToMatch() {
    const match = this.search.step(1);
    if (!match) return;
    this.#paint();
    this.zoom(match);
    match.rect.scrollIntoView({ block: "center" });
  }

  #reset() {
    this.zoom({ from: 0, to: this.whole });
    for (const listener of this.#resetListeners) listener();
  }

  #load() {
    const { url } = this;
    this.#find(url.get("search"), url.get("case") !== "");
    const range = { from: Number(url.get("from")), to: Number(url.get("to")) };
    const isValid = range.from < range.to && Number.isFinite(range.to - range.from);
    this.#draw(isValid ? range : { from: 0, to: this.whole });
    for (const [name, listener] of this.#valueListeners) listener(url.get(name));
  }
}
