// A flamegraph zooms from frame to frame.
/* global Viewer, set */

/** The frames that reach beyond the view, the root first. @param {Viewer} viewer */
function callersOfView({ frames, view }) {
  return frames.filter(
    ({ from, to }) => from <= view.from && to >= view.to && to - from > view.to - view.from,
  );
}

function startFlamegraph() {
  const zoomOut = () => viewer.zoom(callersOfView(viewer).pop() ?? viewer.view);
  /** @type {Frame[]} */
  let faded = [];
  const fadeCallers = () => {
    const callers = callersOfView(viewer);
    for (const frame of faded) frame.group.removeAttribute("fill-opacity");
    for (const frame of callers) set(frame.group, { "fill-opacity": 0.7 });
    faded = callers;
  };
  /** @type {Viewer} */
  const viewer = new Viewer("Click to zoom · u zoom out", { u: zoomOut, Backspace: zoomOut });
  viewer.onDraw(fadeCallers);
}

startFlamegraph();
