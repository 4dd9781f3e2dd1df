// A flamegraph zooms from frame to frame.
/* global Viewer */

/** The frames that reach beyond the view, the root first. @param {Viewer} viewer */
function callersOfView({ frames, view }) {
  return frames.filter(
    ({ from, to }) => from <= view.from && to >= view.to && to - from > view.to - view.from,
  );
}

function startFlamegraph() {
  const zoomOut = () => viewer.zoom(callersOfView(viewer).pop() ?? viewer.view);
  const fadeCallers = () => {
    const callers = new Set(callersOfView(viewer));
    for (const frame of viewer.frames) frame.group.classList.toggle("outer", callers.has(frame));
  };
  /** @type {Viewer} */
  const viewer = new Viewer(
    "Click to zoom · u zoom out",
    { u: zoomOut, Backspace: zoomOut },
    fadeCallers,
  );
  viewer.load();
}

startFlamegraph();
