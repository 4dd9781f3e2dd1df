// Fits text that is not monospaced into a width. A canvas measures it, as that needs no layout.
/* global add, addHtml, required */
/* exported LINE_PX, cutToWidth, offerWholeText, setLines, widthOf, wrapped */

const LINE_PX = 16;
const PLAIN_FONT = "12px";
const FONT_FAMILY = required("svg").getAttribute("font-family");
const ruler = addHtml(document.createDocumentFragment(), "canvas", {}).getContext("2d");

/** @param {string} text @param {string} [font] Its weight and size, as in CSS. */
function widthOf(text, font = PLAIN_FONT) {
  // A browser that resists fingerprinting may have no canvas.
  if (!ruler) return text.length * 7;
  ruler.font = `${font} ${FONT_FAMILY}`;
  return ruler.measureText(text).width;
}

/** The longest start of `text` that fits. @param {string} text @param {number} px */
function headWithin(text, px, font = PLAIN_FONT) {
  const characters = [...text];
  let [low, high] = [0, characters.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (widthOf(characters.slice(0, middle).join(""), font) <= px) low = middle;
    else high = middle - 1;
  }
  return characters.slice(0, low).join("");
}

/** @param {string} text @param {number} px */
function cutToWidth(text, px, font = PLAIN_FONT) {
  if (widthOf(text, font) <= px) return text;
  const room = px - widthOf("…", font);
  return room < 0 ? "" : `${headWithin(text, room, font)}…`;
}

/**
 * Breaks lines at `separator` where it can, and cuts what does not fit in the last.
 * @param {string} text @param {number} px
 */
function wrapped(text, px, { font = PLAIN_FONT, separator = " ", mostLines = 3 } = {}) {
  const lines = [];
  let rest = text;
  while (lines.length + 1 < mostLines && widthOf(rest, font) > px) {
    const head = headWithin(rest, px, font);
    const end = rest.lastIndexOf(separator, head.length);
    lines.push(end > 0 ? rest.slice(0, end) : head);
    rest = rest.slice(end > 0 ? end + separator.length : head.length);
  }
  return rest ? [...lines, cutToWidth(rest, px, font)] : lines;
}

/**
 * Lets the browser show the whole of a line that is cut, when it is pointed at.
 * @param {Element} element @param {string} whole
 */
function offerWholeText(element, whole) {
  element.querySelector("title")?.remove();
  if (element.textContent !== whole) add(element, "title", {}, whole);
}

/**
 * Fills a <text>, and returns its height.
 * @param {Element} element @param {string[]} lines @param {number} x @param {number} top
 */
function setLines(element, lines, x, top) {
  element.replaceChildren();
  lines.forEach((line, i) => add(element, "tspan", { x, y: top + 12 + i * LINE_PX }, line));
  return lines.length * LINE_PX;
}
