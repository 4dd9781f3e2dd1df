// The header, which stays in sight, with the controls that the script adds to it.
/* global add, numberIn, pointAt, required, set, show */
/* exported Header */

const SEARCH_PX = 190;

class Header {
  /** @param {Viewer} viewer */
  constructor({ svg, pageWidth, margin }) {
    this.group = svg.appendChild(required("#header"));
    const x = pageWidth - margin - SEARCH_PX;
    const holder = add(this.group, "foreignObject", { x, y: 8, width: SEARCH_PX, height: 24 });
    const box = document.createElementNS("http://www.w3.org/1999/xhtml", "input");
    set(box, { id: "search", placeholder: "Search (regex)", "aria-label": "Search" });
    this.searchBox = /** @type {HTMLInputElement} */ (holder.appendChild(box));
    const style = { class: "ink", "text-anchor": "end" };
    this.status = add(this.group, "text", { ...style, id: "status", x: x + SEARCH_PX, y: 46 });
    const place = { id: "reset", x: x - margin, y: 24, cursor: "pointer" };
    this.resetButton = add(this.group, "text", { ...style, ...place }, "Reset zoom");
  }

  /** Keeps something in sight under the header. @param {Element} element @param {number} height */
  attach(element, height) {
    const paper = required(".paper", this.group);
    set(paper, { height: numberIn(paper, "height") + height });
    this.group.append(element);
  }

  /** @param {boolean} isZoomed @param {string[]} status */
  update(isZoomed, status) {
    show(this.resetButton, isZoomed);
    this.status.textContent = status.join(", ");
  }

  pin() {
    set(this.group, { transform: `translate(0 ${Math.max(pointAt(0, 0).y, 0)})` });
  }
}
