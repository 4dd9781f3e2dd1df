const http = require("node:http");
const Handlebars = require("handlebars");
const products = require("../products.cjs")(9000);
const page = Handlebars.compile("<h1>{{title}}</h1>{{#each rows}}<p>{{name}}: {{price}}</p>{{/each}}");

function countCheaper(product) {
  let count = 0;
  for (const other of products) if (other.price < product.price) count++;
  return count;
}

function cheapest() {
  if (process.env.FAULT) return products.filter((product) => countCheaper(product) < 20);
  return products.filter((product) => product.price < 102);
}

http
  .createServer((request, response) => {
    const rows = request.url === "/bargains" ? cheapest() : products.slice(0, 20);
    response.end(page({ title: request.url, rows }));
  })
  .listen(0, "127.0.0.1");
