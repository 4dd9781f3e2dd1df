// A Worker whose cost is in a function that V8 inlines.
function checksum() {
  let sum = 0;
  for (let i = 0; i < 5e4; i++) sum += Math.sqrt(i) * Math.sin(i);
  return sum;
}

export default {
  fetch() {
    let sum = 0;
    for (let i = 0; i < 100; i++) sum += checksum();
    return new Response(`${sum}`);
  },
};
