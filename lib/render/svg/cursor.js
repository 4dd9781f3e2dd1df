// Lets the keyboard reach the frames. One outline takes the focus, and moves from frame to frame.
/* global add, numberIn, set, widest */
/* exported Cursor */

/** The next in its row. @param {Frame[]} frames @param {Frame} frame @param {1 | -1} direction */
function frameBeside(frames, frame, direction) {
  const row = frames.filter(({ y }) => y === frame.y).sort((a, b) => a.from - b.from);
  return row[row.indexOf(frame) + direction];
}

/**
 * The widest in the nearest row, of those that overlap the frame if any do.
 * @param {Frame[]} frames @param {Frame} frame @param {1 | -1} direction 1 is down.
 */
function frameBeyond(frames, frame, direction) {
  /** @param {Frame} other */
  const distance = (other) => (other.y - frame.y) * direction;
  const beyond = frames.filter((other) => distance(other) > 0);
  const overlapping = beyond.filter(({ from, to }) => from < frame.to && to > frame.from);
  const candidates = overlapping.length ? overlapping : beyond;
  const nearest = candidates.reduce((least, other) => Math.min(least, distance(other)), Infinity);
  return widest(candidates.filter((other) => distance(other) === nearest));
}

class Cursor {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    /** @type {Frame | undefined} */
    this.frame = undefined;
    const look = { fill: "none", "stroke-width": 2, "pointer-events": "none" };
    this.outline = add(viewer.svg, "rect", { id: "cursor", tabindex: 0, role: "button", ...look });
    viewer.svg.insertBefore(this.outline, viewer.header.group);
    this.outline.addEventListener("focus", () => this.#moveTo(this.frame));
    this.outline.addEventListener("blur", () => this.#leave());
    this.outline.addEventListener("keydown", (event) => this.#press(event));
    // A browser scrolls to what takes the focus, so the outline must be in sight before that.
    window.addEventListener("keydown", ({ key }) => key === "Tab" && this.#place(this.#start()));
    viewer.onDraw(() => this.#follow());
  }

  get hasFocus() {
    return document.activeElement === this.outline;
  }

  #start() {
    const { viewer } = this;
    const onScreen = viewer.framesInView.filter((frame) => viewer.layout.isOnScreen(frame));
    const known = [viewer.search.current, this.frame].find((f) => f && onScreen.includes(f));
    return known ?? widest(onScreen) ?? viewer.framesInView[0];
  }

  /** @param {Frame | undefined} frame */
  #place(frame) {
    if (!frame) return;
    this.frame = frame;
    for (const name of ["x", "y", "width", "height"])
      set(this.outline, { [name]: numberIn(frame.rect, name) });
    set(this.outline, { "aria-label": frame.lines.join(", ") });
  }

  /** @param {Frame | undefined} frame */
  #moveTo(frame) {
    if (!frame) return;
    this.viewer.reveal(frame);
    this.#place(frame);
    set(this.outline, { stroke: "#0969da" });
    this.viewer.tooltip.showBeside(frame);
  }

  #follow() {
    if (this.hasFocus) this.#place(this.#start());
  }

  #leave() {
    set(this.outline, { stroke: "none" });
    this.viewer.tooltip.hide();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { frame } = this;
    if (!frame || event.altKey || event.ctrlKey || event.metaKey) return;
    const frames = this.viewer.framesInView;
    const click = () =>
      frame.rect.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => this.#moveTo(frameBeside(frames, frame, -1)),
      ArrowRight: () => this.#moveTo(frameBeside(frames, frame, 1)),
      ArrowUp: () => this.#moveTo(frameBeyond(frames, frame, -1)),
      ArrowDown: () => this.#moveTo(frameBeyond(frames, frame, 1)),
      Enter: click,
      " ": click,
    };
    if (!keys[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    keys[event.key]();
  }
}
