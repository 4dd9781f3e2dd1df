function buildIndex() {
  let sum = 0;
  for (let i = 0; i < 1e7; i++) sum = (sum * 37 + i) | 0;
  return sum;
}
buildIndex();
