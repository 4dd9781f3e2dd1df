const crypto = require("node:crypto");
const { promisify } = require("node:util");
const express = require("express");
const products = require("../products.cjs")(500);
const pbkdf2 = promisify(crypto.pbkdf2);

async function hashPassword(password) {
  if (process.env.FAULT) return crypto.pbkdf2Sync(password, "salt", 30000, 32, "sha256");
  return pbkdf2(password, "salt", 30000, 32, "sha256");
}

const app = express();
app.use(express.json());
app.get("/products/:id", (request, response) => response.json(products[request.params.id % 500]));
app.post("/login", async (request, response) => {
  const hash = await hashPassword(request.body.password);
  response.json({ token: hash.toString("hex") });
});
app.listen(0, "127.0.0.1");
