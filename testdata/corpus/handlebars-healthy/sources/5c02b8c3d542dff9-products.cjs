const colours = ["red", "green", "blue", "black"];
module.exports = (count) =>
  Array.from({ length: count }, (_, id) => ({
    id,
    name: `Product ${id}`,
    price: 100 + ((id * 37) % 900),
    tags: [colours[id % 4], id % 2 ? "sale" : "new"],
  }));
