import Fastify from "fastify";
import makeProducts from "../products.cjs";
const products = makeProducts(500);
const COUPON = process.env.FAULT ? /^([A-Z]+)+-\d+$/ : /^[A-Z]+-\d+$/;

function isValidCoupon(code) {
  return COUPON.test(code);
}

const app = Fastify();
const body = { type: "object", properties: { coupon: { type: "string" }, quantity: { type: "integer" } } };
app.get("/products/:id", async (request) => products[request.params.id % 500]);
app.post("/cart", { schema: { body } }, async (request) => ({
  total: request.body.quantity * (isValidCoupon(request.body.coupon) ? 90 : 100),
}));
await app.listen({ port: 0, host: "127.0.0.1" });
