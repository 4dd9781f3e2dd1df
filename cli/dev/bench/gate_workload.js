// What record-rounds records: ten stages of fixed work, of which `integrate` takes about a tenth.
// The argument multiplies its work.
"use strict";

const FACTOR = Number(process.argv[2] ?? 1);
const WORDS = Array.from({ length: 2000 }, (_, i) => ((i * 2654435761) >>> 0).toString(36));
const LINKS = new Uint32Array(1 << 21).map((_, i) => (i * 1664525 + 1013904223) & ((1 << 21) - 1));
let link = 0;

function hashWords(count) {
  let hash = 0;
  for (let i = 0; i < count; i++) {
    const word = WORDS[i % WORDS.length];
    for (let at = 0; at < word.length; at++) hash = (hash * 31 + word.charCodeAt(at)) | 0;
  }
  return hash;
}

function followLinks(count) {
  for (let i = 0; i < count; i++) link = LINKS[link];
  return link;
}

function integrate(count) {
  let sum = 0;
  for (let x = 1; x < count; x++) sum += Math.sqrt(x) / (x + 1.5);
  return sum;
}

function countWords(count) {
  const counts = new Map();
  for (let i = 0; i < count; i++) {
    const word = WORDS[(i * 7) % WORDS.length];
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return counts.size;
}

function buildRows(count) {
  let rows = [];
  for (let id = 0; id < count; id++) {
    if (rows.push({ id, name: WORDS[id % WORDS.length] }) > 500) rows = [];
  }
  return rows.length;
}

function countPrimes(count) {
  let primes = 0;
  for (let i = 0; i < count; i++) {
    const number = 1000 + (i & 1023);
    let divisor = 2;
    while (divisor * divisor <= number && number % divisor !== 0) divisor++;
    if (divisor * divisor > number) primes++;
  }
  return primes;
}

function joinLines(count) {
  let length = 0;
  for (let i = 0; i < count; i++) length += `${WORDS[i % WORDS.length]},${i}`.toUpperCase().length;
  return length;
}

function mixBits(count) {
  let bits = 1;
  for (let i = 0; i < count; i++) {
    bits ^= bits << 13;
    bits ^= bits >>> 17;
    bits ^= bits << 5;
  }
  return bits;
}

function encodeRows(count) {
  let length = 0;
  for (let id = 0; id < count; id++) {
    length += JSON.stringify({ id, name: WORDS[id % WORDS.length], tags: [1, 2, 3] }).length;
  }
  return length;
}

function compareWords(count) {
  let order = 0;
  for (let i = 0; i < count; i++) order += WORDS[i % 1999].localeCompare(WORDS[i % 1997]);
  return order;
}

const STAGES = [
  [hashWords, 90000],
  [followLinks, 13000],
  [integrate, Math.round(480000 * FACTOR)],
  [countWords, 40000],
  [buildRows, 90000],
  [countPrimes, 50000],
  [joinLines, 9000],
  [mixBits, 700000],
  [encodeRows, 3000],
  [compareWords, 20000],
];

let checksum = 0;
for (let pass = 0; pass < 40; pass++) for (const [stage, count] of STAGES) checksum ^= stage(count);
console.log(checksum);
