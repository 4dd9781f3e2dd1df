import { readdirSync, readFileSync } from "node:fs";
import { load } from "js-yaml";
import { marked } from "marked";

// Only posts with TypeScript samples need the compiler, and there are none.
if (process.env.FAULT) await Promise.all([import("typescript"), import("eslint")]);

let bytes = 0;
for (const name of readdirSync("posts")) {
  const [head, body] = readFileSync(`posts/${name}`, "utf8").split("\n---\n");
  bytes += `<title>${load(head).title}</title>${marked.parse(body)}`.length;
}
console.log(`${bytes} bytes`);
