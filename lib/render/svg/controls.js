// Turns keys, clicks and the header's controls into calls to the viewer.
/* global required, set */
/* exported SHARED_HINT, listenToUser */

/** @typedef {Record<string, (event: KeyboardEvent) => void>} Keys */

const SHARED_HINT = "/ search · n next match · c match case · Back undo · Esc reset";

/** @param {Viewer} viewer */
function listenToHeader(viewer) {
  const { searchBox, buttons } = viewer.header;
  searchBox.addEventListener("input", () => viewer.find(searchBox.value, "typing"));
  searchBox.addEventListener("blur", () => viewer.url.endGesture());
  buttons.matchCase.onPress(() => viewer.toggleCase());
  buttons.previous.onPress(() => viewer.goToMatch(-1));
  buttons.next.onPress(() => viewer.goToMatch(1));
  buttons.reset.onPress(() => viewer.reset());
}

/** @param {Viewer} viewer */
function listenToPointer(viewer) {
  const { svg, tooltip } = viewer;
  /** @type {Map<Element | null, Frame>} */
  const frameOfGroup = new Map(viewer.frames.map((frame) => [frame.group, frame]));
  /** @param {Event} event */
  const frameUnder = ({ target }) =>
    target instanceof Element ? frameOfGroup.get(target.closest(".frame")) : undefined;
  set(required("#frames"), { cursor: "pointer" });
  svg.addEventListener("click", (event) => {
    const frame = frameUnder(event);
    if (frame) viewer.click(frame, event);
  });
  svg.addEventListener("pointermove", (event) => {
    const frame = frameUnder(event);
    if (frame) tooltip.show(frame, event);
    else tooltip.hide();
  });
  svg.addEventListener("pointerleave", () => tooltip.hide());
}

/** @param {Viewer} viewer @param {Keys} ownKeys */
function listenToKeys(viewer, ownKeys) {
  const { searchBox } = viewer.header;
  /** @type {Keys} */
  const keys = {
    ...ownKeys,
    "/": () => {
      searchBox.focus({ preventScroll: viewer.layout.pinnedPx > 0 });
      searchBox.select();
    },
    n: () => viewer.goToMatch(1),
    N: () => viewer.goToMatch(-1),
    c: () => viewer.toggleCase(),
    Escape: () => {
      viewer.find("");
      viewer.reset();
    },
  };
  window.addEventListener("keydown", (event) => {
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    const isTyping = event.target === searchBox;
    const key = (event.ctrlKey || event.metaKey) && event.key === "f" ? "/" : event.key;
    if (event.isComposing) return;
    if (isTyping && (key === "Enter" || key === "Escape")) {
      searchBox.blur();
      if (key === "Escape") viewer.find("");
    } else if (keys[key] && (key !== event.key || !(hasModifier || isTyping))) {
      event.preventDefault();
      keys[key](event);
    }
  });
}

/** @param {Viewer} viewer @param {Keys} ownKeys Those of one kind of picture. */
function listenToUser(viewer, ownKeys) {
  listenToHeader(viewer);
  listenToPointer(viewer);
  listenToKeys(viewer, ownKeys);
}
