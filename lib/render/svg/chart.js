// A chart zooms and pans freely, and has an axis and plots to keep in step.
/* global Viewer, add, numberIn, pointAt, required, set */
/* exported chart */

// The measures of axis.c and axis.h.
const CLOSEST_TICKS_PX = 90;
const LABEL_ROOM_PX = 50;
const AXIS_PX = 20;

const SHORTEST_DRAG_PX = 4;

// After a pause this long, a turn of the wheel is a new step for Back.
const WHEEL_PAUSE_MS = 1000;

/** The least of 1, 2, 5, 10, 20... that reaches `least`. @param {number} least */
function roundStep(least) {
  let step = 1;
  for (let i = 0; step < least; i++) step *= i % 3 === 1 ? 2.5 : 2;
  return step;
}

/** @param {number} ns @param {number} step @param {number} last */
function timeText(ns, step, last) {
  const units = ["ns", "us", "ms", "s"];
  const unit = Math.min(Math.floor((`${last}`.length - 1) / 3), units.length - 1);
  const decimals = Math.max(3 * unit - (`${step}`.length - 1), 0);
  return `${(ns / 1000 ** unit).toFixed(decimals)} ${units[unit]}`;
}

class Chart {
  constructor() {
    this.axis = required("#axis");
    this.grid = required("#grid");
    this.gridBox = this.grid.getBBox();
    /** @type {{x: number, view: Span} | null} */
    this.grip = null;
    this.hasDragged = false;
    this.lastWheelMs = 0;
    /** The plots' own coordinates keep the width at which they were written. */
    this.plots = [...document.querySelectorAll(".plot")].map((element) => ({
      element,
      width: numberIn(element, "width"),
    }));
    /** @type {Viewer} */
    this.viewer = new Viewer("Click, Ctrl+wheel or w s to zoom · drag or a d to pan", this.keys());
    this.viewer.onDraw(() => this.draw());
    this.viewer.header.attach(this.axis, AXIS_PX);
    this.listen();
  }

  /** @returns {Keys} */
  keys() {
    /** @param {number} factor @returns {Keys[string]} */
    const scaleBy = (factor) => (event) => {
      if (!event.repeat) this.viewer.url.endGesture();
      this.scale(factor, 0.5, "zoom key");
    };
    const [zoomIn, zoomOut] = [scaleBy(1 / 2), scaleBy(2)];
    const left = () => this.pan(this.viewer.view, -0.2, "pan key");
    const right = () => this.pan(this.viewer.view, 0.2, "pan key");
    return {
      ...{ w: zoomIn, "+": zoomIn, "=": zoomIn, s: zoomOut, "-": zoomOut },
      ...{ a: left, ArrowLeft: left, d: right, ArrowRight: right },
    };
  }

  listen() {
    const { svg } = this.viewer;
    Object.assign(svg.style, { userSelect: "none", touchAction: "pan-y pinch-zoom" });
    svg.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    svg.addEventListener("pointerdown", (event) => {
      const canDrag = event.button === 0 && event.target !== this.viewer.header.searchBox;
      this.grip = canDrag ? { x: this.shareAt(event), view: this.viewer.view } : null;
      this.hasDragged = false;
    });
    window.addEventListener("pointermove", (event) => this.drag(event));
    // The click that ends a drag is not meant for the frame under it. A key's click has no detail.
    /** @param {MouseEvent} event */
    const swallow = (event) => this.hasDragged && event.detail && event.stopPropagation();
    window.addEventListener("click", swallow, true);
  }

  /** From 0 at the left margin to 1 at the right. @param {MouseEvent} event */
  shareAt(event) {
    const { viewer } = this;
    return (pointAt(event.clientX, event.clientY).x - viewer.margin) / viewer.width;
  }

  /**
   * @param {number} factor @param {number} anchor The share of the view that stays put.
   * @param {string} gesture
   */
  scale(factor, anchor, gesture) {
    const { from, to } = this.viewer.view;
    const change = (to - from) * (factor - 1);
    this.viewer.zoom({ from: from - change * anchor, to: to + change * (1 - anchor) }, gesture);
  }

  /** @param {Span} view @param {number} share @param {string} gesture */
  pan({ from, to }, share, gesture) {
    this.viewer.zoom({ from: from + (to - from) * share, to: to + (to - from) * share }, gesture);
  }

  /** A plain wheel is left to scroll the page. A pinch comes as Ctrl. @param {WheelEvent} event */
  wheel(event) {
    const zooms = event.ctrlKey || event.metaKey;
    if (!zooms && Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
    event.preventDefault();
    if (event.timeStamp - this.lastWheelMs > WHEEL_PAUSE_MS) this.viewer.url.endGesture();
    this.lastWheelMs = event.timeStamp;
    const factor = 2 ** Math.max(Math.min(event.deltaY / 100, 1), -1);
    if (zooms) this.scale(factor, this.shareAt(event), "wheel");
    else this.pan(this.viewer.view, event.deltaX / this.viewer.width, "wheel");
  }

  /** @param {PointerEvent} event */
  drag(event) {
    if (!this.grip || event.buttons !== 1) return;
    const moved = this.shareAt(event) - this.grip.x;
    if (!this.hasDragged) this.viewer.url.endGesture();
    this.hasDragged ||= Math.abs(moved) * this.viewer.width >= SHORTEST_DRAG_PX;
    if (this.hasDragged) this.pan(this.grip.view, -moved, "drag");
  }

  draw() {
    const { view, whole, width } = this.viewer;
    for (const plot of this.plots) {
      const [x, size] = [view.from, view.to - view.from].map((ns) => (ns / whole) * plot.width);
      set(plot.element, { width, viewBox: `${x} 0 ${size} ${numberIn(plot.element, "height")}` });
    }
    this.drawAxis();
  }

  drawAxis() {
    const { viewer } = this;
    const origin = numberIn(this.axis, "data-origin");
    const [first, last] = [origin + viewer.view.from, origin + viewer.view.to];
    const step = roundStep(((last - first) * CLOSEST_TICKS_PX) / viewer.width);
    const firstTick = Math.ceil(first / step);
    let rules = "";
    this.axis.replaceChildren();
    for (let i = 0; i <= Math.floor(last / step) - firstTick; i++) {
      const ns = (firstTick + i) * step;
      const x = viewer.xOf(ns - origin);
      rules += `M${x} ${this.gridBox.y}v${this.gridBox.height}`;
      if (x + LABEL_ROOM_PX <= viewer.pageWidth)
        add(this.axis, "text", { x }, timeText(ns, step, last));
    }
    set(this.grid, { d: rules });
  }
}

const chart = new Chart();
