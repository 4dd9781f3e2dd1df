// Compiles a file in memory and adds an inline source map, as tsx does.
const code = `(function p() { let x = 1; for (let i = 0; i < 4e7; i++) x = (x * 31 + i) | 0; return x; })();`;
const map = { version: 3, sources: ["original.ts"], names: [], mappings: "AAAA" };
const comment = `//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}`;

require.extensions[".txt"] = (module, path) => module._compile(`${code}\n${comment}`, path);
require.extensions[".ts"] = require.extensions[".txt"];

// With --expose-gc, V8 collects the script before the profile is saved.
if (globalThis.gc) setImmediate(() => globalThis.gc({ flavor: "last-resort" }));
