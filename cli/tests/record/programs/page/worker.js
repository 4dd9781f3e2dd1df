function hashBlocks() {
  let sum = 0;
  for (let i = 0; i < 1e8; i++) sum = (sum * 37 + i) | 0;
  return sum;
}

globalThis.onmessage = () => globalThis.postMessage(hashBlocks());
