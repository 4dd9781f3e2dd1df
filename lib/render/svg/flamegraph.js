// A flamegraph zooms from frame to frame.
/* global Viewer, set */

/** The frames that reach beyond the view, the root first. @param {Viewer} viewer */
function callersOfView({ frames, view }) {
  return frames.filter(
    ({ from, to }) => from <= view.from && to >= view.to && to - from > view.to - view.from,
  );
}

function startFlamegraph() {
  const zoomOut = () => {
    const caller = callersOfView(viewer).pop();
    if (!caller) return;
    viewer.zoom(caller);
    viewer.reveal(caller);
  };
  /** @type {Frame[]} */
  let faded = [];
  const fadeCallers = () => {
    const callers = callersOfView(viewer);
    for (const frame of faded) frame.rect.removeAttribute("opacity");
    for (const frame of callers) set(frame.rect, { opacity: 0.7 });
    faded = callers;
  };
  const keys = { u: zoomOut, Backspace: zoomOut };
  /** @type {Viewer} */
  const viewer = new Viewer("Click to zoom · u zoom out", keys, { opensAtRoot: true });
  viewer.onDraw(fadeCallers);
}

startFlamegraph();
