const { test } = require("node:test");
const { spin } = require("./work.js");

test("it works", function planted() {
  spin(40);
});
