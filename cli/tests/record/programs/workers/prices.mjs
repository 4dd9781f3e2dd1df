function convertPrices() {
  let sum = 0;
  for (let i = 0; i < 2e6; i++) sum = (sum * 31 + i) | 0;
  return sum;
}

export default { fetch: () => new Response(convertPrices()) };
