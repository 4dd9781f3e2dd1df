// Makes each Node process of a command start the recorder's stand-in where it would start workerd.
// Only Miniflare and the npm package's own script know where their workerd is installed.
"use strict";

/** @type {Record<string, any>} */
const childProcess = require("node:child_process");
const { basename, delimiter, join } = require("node:path");

/** @param {string} file @param {unknown} args */
function isWorkerdServe(file, args) {
  if (!Array.isArray(args) || args[0] !== "serve") return false;
  return basename(file).includes("workerd") || file === process.env.MINIFLARE_WORKERD_PATH;
}

/**
 * A package manager puts node_modules/.bin first on the PATH of a script, so ours goes before that.
 * @param {any} options
 */
function withOurPathFirst(options) {
  if (typeof options?.env?.PATH !== "string") return options;
  const PATH = join(__dirname, "bin") + delimiter + options.env.PATH;
  return { ...options, env: { ...options.env, PATH } };
}

for (const name of ["spawn", "spawnSync", "execFileSync"]) {
  const original = childProcess[name];
  childProcess[name] = (/** @type {string} */ file, /** @type {any[]} */ ...rest) =>
    isWorkerdServe(file, rest[0])
      ? original(join(__dirname, "trace-tool-workerd"), [file, ...rest[0]], ...rest.slice(1))
      : original(file, ...rest.map(withOurPathFirst));
}
