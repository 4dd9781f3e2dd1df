// The header, with the controls that the script adds to it. It wraps to fit any width.
/* global add, addHtml, cutToWidth, numberIn, offerWholeText, required, set, setLines, widthOf,
   wrapped */
/* exported Header */

const TITLE_FONT = "bold 17px";
const TITLE_PX = 34;
const CONTROL_PX = 24;
const CONTROL_GAP_PX = 4;
const SEARCH_PX = 190;
const SHORTEST_TITLE_PX = 280;

// The measures of page.c.
const LEGEND_LINE_PX = 20;
const SWATCH_PX = 11;

class Button {
  /** @param {Element} parent @param {string} id @param {string} caption @param {string} help */
  constructor(parent, id, caption, help) {
    this.width = Math.max(Math.ceil(widthOf(caption)) + 14, CONTROL_PX);
    const attributes = { id, role: "button", tabindex: 1, "aria-label": help, cursor: "pointer" };
    this.group = add(parent, "g", attributes);
    add(this.group, "title", {}, help);
    const size = { x: 0.5, y: 0.5, width: this.width - 1, height: CONTROL_PX - 1, rx: 3 };
    this.face = add(this.group, "rect", { ...size, fill: "#8c959f", stroke: "#8c959f" });
    const place = { x: this.width / 2, y: 16, "text-anchor": "middle" };
    add(this.group, "text", { ...place, class: "ink", fill: "#1f2328" }, caption);
    set(this.face, { "fill-opacity": 0.1 });
  }

  /** @param {() => void} action */
  onPress(action) {
    this.group.addEventListener("click", action);
    this.group.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      action();
    });
  }

  /** It keeps its place and the focus when it has nothing to do. @param {boolean} isEnabled */
  enable(isEnabled) {
    set(this.group, { "aria-disabled": `${!isEnabled}`, opacity: isEnabled ? 1 : 0.45 });
  }

  /** @param {boolean} isOn */
  toggle(isOn) {
    set(this.group, { "aria-pressed": `${isOn}` });
    set(this.face, { "fill-opacity": isOn ? 0.6 : 0.1 });
  }
}

class Header {
  /** @param {number} margin */
  constructor(margin) {
    this.margin = margin;
    this.group = required("svg").appendChild(required("#header"));
    this.paper = required(".paper", this.group);
    /** Where the body starts, in the picture's coordinates. */
    this.bodyY = numberIn(this.paper, "height");
    const [title, subtitle] = this.group.querySelectorAll("text");
    this.title = { element: title, text: title.textContent ?? "" };
    this.subtitle = { element: subtitle, text: subtitle.textContent ?? "" };
    this.swatches = [...this.group.querySelectorAll("rect:not(.paper)")];
    this.attached = add(this.group, "g", {});
    /** The height of what is attached, and how much of that the body has left free for it. */
    this.attachedPx = 0;
    this.reservedPx = 0;

    this.searchHolder = add(this.group, "foreignObject", { height: CONTROL_PX });
    this.searchBox = this.#addSearchBox();
    this.buttons = {
      matchCase: new Button(this.group, "case", "Aa", "Match case (c)"),
      previous: new Button(this.group, "previous", "‹", "Previous match (N)"),
      next: new Button(this.group, "next", "›", "Next match (n)"),
      reset: new Button(this.group, "reset", "Reset zoom", "Reset zoom"),
    };
    const ink = { class: "ink", fill: "#1f2328" };
    this.status = add(this.group, "text", { id: "status", role: "status", ...ink });
    this.statusText = "";
  }

  #addSearchBox() {
    const box = addHtml(this.searchHolder, "input", {
      id: "search",
      placeholder: "Search (regex)",
      "aria-label": "Search",
      spellcheck: "false",
      tabindex: 1,
    });
    // Unlike a style attribute, these properties are allowed under any content security policy.
    const fill = { display: "block", boxSizing: "border-box", width: "100%", height: "100%" };
    Object.assign(box.style, fill, { font: "inherit", outlineOffset: "-2px" });
    return box;
  }

  /** Keeps the top of the body in sight. @param {Element} element @param {number} height */
  attach(element, height) {
    this.attached.append(element);
    this.attachedPx += height;
    this.reservedPx += height;
  }

  /** @param {Search} search @param {string} status @param {boolean} canReset */
  update(search, status, canReset) {
    if (search.text !== this.searchBox.value) this.searchBox.value = search.text;
    this.statusText = status;
    this.buttons.matchCase.toggle(search.matchCase);
    this.buttons.previous.enable(search.matches.length > 0);
    this.buttons.next.enable(search.matches.length > 0);
    this.buttons.reset.enable(canReset);
  }

  /** Returns its height, with what is attached. @param {number} pageWidth */
  layOut(pageWidth) {
    const width = pageWidth - 2 * this.margin;
    const buttons = Object.values(this.buttons);
    const buttonsPx = buttons.reduce((sum, button) => sum + CONTROL_GAP_PX + button.width, 0);
    const besideControls = width - SEARCH_PX - buttonsPx - this.margin;
    const isWide = besideControls >= SHORTEST_TITLE_PX;
    const { element, text } = this.title;
    element.textContent = cutToWidth(text, isWide ? besideControls : width, TITLE_FONT);
    offerWholeText(element, text);

    let y = TITLE_PX;
    y += setLines(this.subtitle.element, wrapped(this.subtitle.text, width), this.margin, y);
    const searchPx = isWide ? SEARCH_PX : width - buttonsPx;
    this.#placeControls(this.margin + width - buttonsPx - searchPx, isWide ? 7 : y + 4, searchPx);
    y += isWide ? 0 : CONTROL_PX + 8;
    y += this.#placeStatus(width, y, isWide);
    y += 2 + this.#placeLegend(width, y + 2) + 6;

    set(this.paper, { width: pageWidth, height: y + this.attachedPx, rx: 0 });
    set(this.attached, { transform: `translate(0 ${y - this.bodyY})` });
    return y + this.attachedPx;
  }

  /** @param {number} left @param {number} y @param {number} searchPx */
  #placeControls(left, y, searchPx) {
    set(this.searchHolder, { x: left, y, width: searchPx });
    let x = left + searchPx;
    for (const { group, width } of Object.values(this.buttons)) {
      set(group, { transform: `translate(${x + CONTROL_GAP_PX} ${y})` });
      x += CONTROL_GAP_PX + width;
    }
  }

  /**
   * Beside the subtitle if both fit, so that the body stays put. Returns the height that it adds.
   * @param {number} width @param {number} y @param {boolean} isWide
   */
  #placeStatus(width, y, isWide) {
    const { statusText: text, subtitle, status, margin } = this;
    const isBeside = isWide && y > TITLE_PX && widthOf(subtitle.text + text) + margin <= width;
    set(status, { "text-anchor": isWide ? "end" : "start" });
    const lines = wrapped(text, width, { separator: ", " });
    const height = setLines(status, lines, margin + (isWide ? width : 0), isBeside ? TITLE_PX : y);
    return isBeside ? 0 : height;
  }

  /** Returns its height. @param {number} width @param {number} top */
  #placeLegend(width, top) {
    let [x, y] = [0, 0];
    for (const swatch of this.swatches) {
      const caption = swatch.nextElementSibling ?? swatch;
      const entryPx = SWATCH_PX + 5 + Math.ceil(widthOf(caption.textContent ?? ""));
      if (x && x + entryPx > width) [x, y] = [0, y + LEGEND_LINE_PX];
      set(swatch, { x: this.margin + x, y: top + y + 4 });
      set(caption, { x: this.margin + x + SWATCH_PX + 5, y: top + y + 14 });
      x += entryPx + 14;
    }
    return this.swatches.length ? y + LEGEND_LINE_PX : 0;
  }
}
