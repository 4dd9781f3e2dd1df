// For `make lint-scripts`, which puts the packages on NODE_PATH.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["lib/render/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    // Text from a trace must never be parsed as markup or code.
    rules: {
      "no-eval": "error",
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "outerHTML" }],
    },
  },
  {
    files: ["lib/record/**/*.js", "cli/**/*.{js,cjs}"],
    languageOptions: { sourceType: "commonjs", globals: globals.node },
  },
  { files: ["cli/**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["cli/tests/record/programs/page/*.js"],
    languageOptions: { sourceType: "module", globals: globals.browser },
  },
];
