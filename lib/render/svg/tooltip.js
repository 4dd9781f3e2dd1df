// The details of one frame, beside the pointer or the frame.
/* global LINE_PX, add, fitted, pointAt, required, set, widthOf, wrapped */
/* exported Tooltip */

const TOOLTIP_INSET_PX = 8;
const WIDEST_TOOLTIP_PX = 900;

// More than three lines could hold. Measuring a huge name would be slow.
const LONGEST_TOOLTIP_LINE = 1000;

class Tooltip {
  constructor() {
    this.group = add(required("svg"), "g", { id: "tooltip", "pointer-events": "none" });
    this.scrollY = 0;
    // The event comes late, so it may be of a scroll that was before the tooltip.
    window.addEventListener("scroll", () => window.scrollY !== this.scrollY && this.hide());
  }

  hide() {
    this.group.replaceChildren();
  }

  /** @param {Frame} frame @param {{x: number, y: number}} point In the window. */
  show(frame, point) {
    this.hide();
    this.scrollY = window.scrollY;
    const { clientWidth, clientHeight } = document.documentElement;
    const size = this.#fill(frame.lines, Math.min(clientWidth - 4, WIDEST_TOOLTIP_PX));
    const isAbove = point.y + 18 + size.height > clientHeight;
    const { x, y } = pointAt(
      Math.max(Math.min(point.x + 12, clientWidth - size.width - 2), 0),
      isAbove ? Math.max(point.y - size.height - 10, 0) : point.y + 18,
    );
    set(this.group, { transform: `translate(${x} ${y})` });
  }

  /** For a frame that the keyboard has reached. @param {Frame} frame */
  showBeside(frame) {
    const { x, y, height } = frame.rect.getBoundingClientRect();
    this.show(frame, { x, y: y + height / 4 });
  }

  /** Returns its size. @param {string[]} lines @param {number} widest */
  #fill(lines, widest) {
    const back = add(this.group, "rect", { rx: 4, fill: "#24292f", stroke: "#8c959f" });
    const text = add(this.group, "text", { fill: "#fff" });
    const size = { width: 0, height: TOOLTIP_INSET_PX };
    lines.forEach((whole, index) => {
      const weight = index ? "normal" : "bold";
      const font = `${weight} 12px`;
      const room = widest - 2 * TOOLTIP_INSET_PX;
      for (const line of wrapped(fitted(whole, LONGEST_TOOLTIP_LINE), room, { font })) {
        add(text, "tspan", { x: TOOLTIP_INSET_PX, dy: LINE_PX, "font-weight": weight }, line);
        size.width = Math.max(size.width, widthOf(line, font) + 2 * TOOLTIP_INSET_PX);
        size.height += LINE_PX;
      }
    });
    set(back, size);
    return size;
  }
}
