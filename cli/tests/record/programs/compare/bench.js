// Does the amount of work that work.json gives.
const { taxRounds } = require("./work.json");

function computeTax(rounds) {
  let sum = 0;
  for (let i = 0; i < rounds; i++) sum = (Math.imul(sum, 31) + i) | 0;
  return sum;
}

console.log("the tax is", computeTax(Number(process.argv[2] ?? taxRounds)));
