const express = require("express");
const winston = require("winston");
const products = require("../products.cjs")(300);

const log = winston.createLogger({
  level: process.env.FAULT ? "debug" : "warn",
  format: winston.format.combine(winston.format.timestamp(), winston.format.json()),
  transports: [new winston.transports.File({ filename: "/dev/null" })],
});

function search(colour) {
  const isTraced = log.isDebugEnabled();
  return products.filter((product) => {
    if (isTraced) log.debug("considering", { product, colour });
    return product.tags[0] === colour;
  });
}

const app = express();
app.get("/search", (request, response) => response.json(search(request.query.colour).slice(0, 5)));
app.listen(0, "127.0.0.1");
