// What every picture does in a browser: zoom, search, tooltips, and keeping all that in the URL.
// A picture's own script makes a Viewer and subscribes to it. It first draws once all scripts ran.
/* global Cursor, Header, Layout, SHARED_HINT, Search, Tooltip, UrlState, drawFrame, isWithin,
   listenToUser, numberIn, paintFrame, readFrame, required, widest */
/* exported Viewer */

// An instant has no width to zoom to, so it is shown amid this share of the whole.
const SHARE_AROUND_INSTANT = 1 / 50;

// A window that shows no frame as wide as this share of the view looks blank.
const NOTICEABLE_SHARE = 1 / 20;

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
   * @param {Keys} keys Its own keys.
   */
  constructor(hint, keys, { opensAtRoot = false } = {}) {
    this.opensAtRoot = opensAtRoot;
    this.svg = /** @type {SVGSVGElement} */ (required("svg"));
    this.margin = numberIn(this.svg, "data-margin");
    this.whole = numberIn(this.svg, "data-whole");
    this.fontPx = numberIn(required("#frames"), "font-size");
    this.frames = [...document.querySelectorAll(".frame")].map(readFrame);
    this.view = { from: 0, to: this.whole };
    this.search = new Search(this.frames, "", false);

    this.header = new Header(this.margin);
    this.layout = new Layout(this.header, `${hint} · ${SHARED_HINT}`);
    this.tooltip = new Tooltip();
    this.url = new UrlState((scrollY) => this.#load(scrollY));
    new Cursor(this);
    listenToUser(this, keys);
    // Only the viewport tells of a scroll bar that comes or goes.
    for (const target of [window, window.visualViewport])
      target?.addEventListener("resize", () => this.#resize());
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

  /**
   * With a zoom in the same event, it is one step for Back.
   * @param {string} name @param {string} value
   */
  setValue(name, value) {
    this.url.change({ [name]: value });
    this.#valueListeners.get(name)?.(value);
    this.#report();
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

  get pageWidth() {
    return this.layout.width;
  }

  /** Between the margins. */
  get width() {
    return this.pageWidth - 2 * this.margin;
  }

  get framesInView() {
    return this.frames.filter((frame) => isWithin(frame, this.view));
  }

  /** Scrolls to a frame, unless it is in sight. @param {Frame} frame */
  reveal(frame) {
    if (!this.layout.isOnScreen(frame)) this.#scrollTo(frame);
  }

  /** @param {Frame} frame @param {MouseEvent} event */
  click(frame, event) {
    for (const listener of this.#clickListeners) listener(frame, event);
    if (!event.defaultPrevented && frame.to > frame.from) this.zoom(frame);
  }

  /** @param {string} text @param {string} [gesture] As for zoom(). */
  find(text, gesture) {
    this.url.change({ search: text }, gesture);
    this.#search();
  }

  toggleCase() {
    this.url.change({ case: this.search.matchCase ? "" : "1" });
    this.#search();
  }

  /** @param {1 | -1} direction */
  goToMatch(direction) {
    const match = this.search.step(direction);
    if (!match) return;
    const around = match.to > match.from ? 0 : (this.whole * SHARE_AROUND_INSTANT) / 2;
    this.#paint();
    this.zoom({ from: match.from - around, to: match.to + around }, "matches");
    this.reveal(match);
    if (!match.label?.textContent) this.tooltip.showBeside(match);
  }

  reset() {
    this.zoom({ from: 0, to: this.whole });
    for (const listener of this.#resetListeners) listener();
    this.#avoidBlankScreen();
  }

  #resize() {
    if (this.layout.fitWidth()) this.#draw(this.view);
    else this.layout.update();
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
    const requests = new Set(matches.map(({ request }) => request).filter(Boolean));
    /** @param {Frame} frame @returns {Emphasis} */
    const emphasisOf = (frame) => {
      if (frame === current) return "current";
      if (matched.has(frame)) return "match";
      if (text) return requests.has(frame.request) ? "plain" : "dimmed";
      return !this.#isHighlighted || this.#isHighlighted(frame) ? "plain" : "dimmed";
    };
    for (const frame of this.frames) paintFrame(frame, emphasisOf(frame));
  }

  #report() {
    const status = this.search.describe(this.whole, this.isZoomed ? this.view : null);
    const hasValue = [...this.#valueListeners.keys()].some((name) => this.url.get(name));
    this.header.update(this.search, status.join(", "), this.isZoomed || hasValue);
    this.layout.update();
  }

  #search() {
    this.search = new Search(this.frames, this.url.get("search"), this.url.get("case") !== "");
    this.#paint();
    this.#report();
  }

  /** @param {Frame | undefined} frame */
  #scrollTo(frame) {
    const highestY = this.framesInView.reduce((least, { y }) => Math.min(least, y), Infinity);
    if (frame) this.layout.scrollTo(frame, highestY);
  }

  /** What a link to the present state is most likely about. */
  #subject() {
    const { view, framesInView } = this;
    const matches = this.search.matches.filter((frame) => isWithin(frame, view));
    /** @param {Frame} frame */
    const fillsView = ({ from, to }) => from === view.from && to === view.to;
    // Of frames that all fill the view, the innermost is where there is something to see.
    const zoomed = this.isZoomed || this.opensAtRoot ? framesInView.filter(fillsView).pop() : null;
    const highlighted = this.#isHighlighted && framesInView.find(this.#isHighlighted);
    // A zoom to an instant has it in the middle.
    const instant = matches.find((f) => f.from === f.to && 2 * f.from === view.from + view.to);
    const inside = matches.find(({ from, to }) => from >= view.from && to <= view.to);
    return instant ?? inside ?? highlighted ?? zoomed ?? matches[0];
  }

  #avoidBlankScreen() {
    const least = (this.view.to - this.view.from) * NOTICEABLE_SHARE;
    const onScreen = this.framesInView.filter((frame) => this.layout.isOnScreen(frame));
    // The top of a chart has headings, however thin its frames are.
    const isBlank = onScreen.every(({ from, to }) => this.opensAtRoot && to - from < least);
    if (isBlank) this.#scrollTo(this.#subject() ?? widest(this.framesInView));
  }

  /** @param {number} [scrollY] */
  #load(scrollY) {
    const { url } = this;
    const range = { from: Number(url.get("from")), to: Number(url.get("to")) };
    const isValid = range.from < range.to && Number.isFinite(range.to - range.from);
    this.layout.fitWidth();
    this.#search();
    this.#draw(isValid ? range : { from: 0, to: this.whole });
    const before = window.scrollY;
    for (const [name, listener] of this.#valueListeners) listener(url.get(name));
    // A listener that has scrolled knows better what the link is about.
    if (scrollY === undefined && window.scrollY !== before) return;
    if (scrollY !== undefined) window.scrollTo(0, scrollY);
    const subject = scrollY === undefined && this.#subject();
    if (!subject) this.#avoidBlankScreen();
    else if (this.opensAtRoot) this.#scrollTo(subject);
    else this.reveal(subject);
  }
}
