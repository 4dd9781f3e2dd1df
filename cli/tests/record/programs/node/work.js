// Planted costs. Each is counted work, under a name of its own.
function spin(millions) {
  let x = 1;
  for (let i = 0; i < millions * 1e6; i++) x = (Math.imul(x, 31) + i) | 0;
  return x;
}

exports.spin = spin;

exports.makeGarbage = function makeGarbage() {
  const kept = [];
  for (let i = 0; i < 2e6; i++) kept[i % 1000] = { i, pair: [i, i] };
  return kept.length;
};
