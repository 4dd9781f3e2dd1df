// Fits the picture to the window, keeps the header in sight, and scrolls to frames.
// The body keeps its coordinates. If the header grows, the viewBox starts that much above zero.
/* global LINE_PX, add, addHtml, cutToWidth, numberIn, offerWholeText, required, set, setLines,
   widthOf, wrapped */
/* exported Layout */

const NARROWEST_PX = 280;
const FOOTER_PX = 26; // as in page.c
const LARGEST_PINNED_SHARE = 0.5;

/** A line at the left margin, such as the heading of a lane. @param {Element} text */
function readHeading(text) {
  const parts = [...text.childNodes].map((node) => ({
    node,
    text: node.textContent ?? "",
    font: node instanceof Element && node.hasAttribute("font-weight") ? "bold 12px" : "12px",
    gap: node instanceof Element ? numberIn(node, "dx") : 0,
  }));
  return { element: text, whole: text.textContent ?? "", x: numberIn(text, "x"), parts };
}

class Layout {
  /** @param {Header} header @param {string} hint For the footer. */
  constructor(header, hint) {
    this.header = header;
    this.hint = hint;
    this.svg = required("svg");
    this.paper = required("svg > .paper");
    this.width = numberIn(this.svg, "width");
    this.footerY = numberIn(this.svg, "height") - FOOTER_PX;
    this.headerPx = header.bodyY;
    /** The picture's y at the top of the page. */
    this.top = 0;

    const { margin } = header;
    this.rules = [...document.querySelectorAll(`path.rule[d$="h${this.width - 2 * margin}"]`)];
    const lines = [...document.querySelectorAll("text:not(#frames *, #header *, #axis *)")].filter(
      (text) => numberIn(text, "x") < 2 * margin,
    );
    // The last line of the body has room to wrap, as only the footer must give way.
    this.lastLine = lines.find(
      (text) => !text.childElementCount && numberIn(text, "y") > this.footerY - LINE_PX,
    );
    this.lastText = this.lastLine?.textContent ?? "";
    this.headings = lines.filter((text) => text !== this.lastLine).map(readHeading);
    this.footer = add(this.svg, "text", { id: "footer", class: "faint", fill: "#59636e" });
    this.svg.insertBefore(this.footer, header.group);
    // Without this, a phone pretends to be 980 pixels wide.
    addHtml(this.svg, "meta", { name: "viewport", content: "width=device-width, initial-scale=1" });
    window.addEventListener("scroll", () => this.#pinHeader());
  }

  /** How much of the window the header hides. In a low window, it scrolls away instead. */
  get pinnedPx() {
    return this.headerPx <= window.innerHeight * LARGEST_PINNED_SHARE ? this.headerPx : 0;
  }

  /** Takes the width of the window. Returns whether that has changed. */
  fitWidth() {
    const width = Math.max(this.svg.clientWidth || this.width, NARROWEST_PX);
    if (width === this.width) return false;
    this.width = width;
    const { margin } = this.header;
    for (const rule of this.rules)
      set(rule, { d: `${rule.getAttribute("d")}`.replace(/h\d+$/, `h${width - 2 * margin}`) });
    for (const { element, whole, x, parts } of this.headings) {
      let room = width - margin - x;
      for (const { node, text, font, gap } of parts) {
        room -= gap;
        node.textContent = cutToWidth(text, room, font);
        room -= widthOf(text, font);
      }
      offerWholeText(element, whole);
    }
    return true;
  }

  /** Lays out the header and the footer, and sizes the page around them. */
  update() {
    const { width, header } = this;
    const [{ scrollY }, oldTop] = [window, this.top];
    this.headerPx = header.layOut(width);
    this.top = header.bodyY + header.reservedPx - this.headerPx;
    const height = Math.max(this.#layOutFooter() - this.top, this.svg.clientHeight);
    set(this.svg, { width, height, viewBox: `0 ${this.top} ${width} ${height}` });
    set(this.paper, { y: this.top, width, height, rx: 0 });
    // The body stays put while the header grows over it.
    if (scrollY && this.top !== oldTop) window.scrollTo(0, scrollY + oldTop - this.top);
    this.#pinHeader();
  }

  /** Returns where the page ends. */
  #layOutFooter() {
    const { margin } = this.header;
    const width = this.width - 2 * margin;
    let y = this.footerY + 5;
    if (this.lastLine) {
      const top = numberIn(this.lastLine, "y") - 12;
      y += setLines(this.lastLine, wrapped(this.lastText, width), margin, top) - LINE_PX;
    }
    const hint = wrapped(this.hint, width, { separator: " · ", mostLines: 6 });
    return y + setLines(this.footer, hint, margin, y) + 5;
  }

  #pinHeader() {
    const y = this.top + (this.pinnedPx ? Math.max(window.scrollY, 0) : 0);
    set(this.header.group, { transform: `translate(0 ${y})` });
  }

  /** Whether its row is in the window, and clear of the header. @param {Frame} frame */
  isOnScreen({ y, height }) {
    const inWindow = y - this.top - window.scrollY;
    return inWindow >= this.pinnedPx && inWindow + height <= window.innerHeight;
  }

  /**
   * Brings a frame to the middle of the window, or higher if there is nothing to see above it.
   * @param {Frame} frame @param {number} highestY Of the frames in view.
   */
  scrollTo(frame, highestY) {
    const HEADING_ROOM_PX = 48;
    const half = (window.innerHeight - this.pinnedPx) / 2;
    const y = Math.max(frame.y - half, highestY - HEADING_ROOM_PX);
    window.scrollTo(0, y - this.top - this.pinnedPx);
    this.#pinHeader();
  }
}
