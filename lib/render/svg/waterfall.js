// A chart of requests, in which one request can be chosen.
/* global chart */

/** @param {Viewer} viewer */
function startWaterfall(viewer) {
  viewer.onValue("request", (value) =>
    viewer.highlight(value ? (frame) => frame.request === Number(value) : null),
  );
  viewer.onClick((frame) => frame.request && viewer.setValue("request", `${frame.request}`));
  viewer.onReset(() => viewer.setValue("request", ""));
}

startWaterfall(chart.viewer);
