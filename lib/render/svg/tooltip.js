// The details of the frame under the pointer.
/* global add, fitted, numberIn, pointAt, required, set */
/* exported Tooltip */

const TOOLTIP_LINE_PX = 16;

class Tooltip {
  constructor() {
    this.group = add(required("svg"), "g", { id: "tooltip", "pointer-events": "none" });
  }

  hide() {
    this.group.replaceChildren();
  }

  /** @param {string[]} lines @param {{x: number, y: number}} point In the window. */
  show(lines, point) {
    this.hide();
    const svg = required("svg");
    const pageWidth = numberIn(svg, "width");
    const back = add(this.group, "rect", { rx: 4, fill: "#24292f", stroke: "#8c959f" });
    const text = add(this.group, "text", { fill: "#fff" });
    lines.forEach((line, index) => {
      const style = { x: 8, dy: TOOLTIP_LINE_PX, "font-weight": index ? "normal" : "bold" };
      add(text, "tspan", style, fitted(line, Math.floor((pageWidth - 24) / 7)));
    });
    const width = text.getBBox().width + 16;
    const height = lines.length * TOOLTIP_LINE_PX + 8;
    set(back, { width, height });

    const { x, y } = pointAt(point.x, point.y);
    const corner = pointAt(window.innerWidth, window.innerHeight);
    const bottom = Math.min(corner.y, numberIn(svg, "height"));
    const left = Math.max(Math.min(x + 12, Math.min(corner.x, pageWidth) - width - 2), 0);
    const top = y + 18 + height > bottom ? Math.max(y - height - 10, 0) : y + 18;
    set(this.group, { transform: `translate(${left} ${top})` });
  }
}
