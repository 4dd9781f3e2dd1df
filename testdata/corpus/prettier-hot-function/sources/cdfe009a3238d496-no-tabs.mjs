import { parsers as babel } from "prettier/plugins/babel";
const isFaulty = Boolean(process.env.FAULT);

function lineOf(text, offset) {
  let line = 1;
  for (let at = 0; at < offset; at++) if (text.charCodeAt(at) === 10) line++;
  return line;
}

function rejectTabs(text) {
  for (let offset = 0; offset < text.length; offset++) {
    const line = isFaulty ? lineOf(text, offset) : 0;
    if (text[offset] === "\t") throw new Error(`tab on line ${line || lineOf(text, offset)}`);
  }
  return text;
}

export const parsers = { babel: { ...babel.babel, preprocess: rejectTabs } };
