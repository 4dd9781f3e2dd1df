const Koa = require("koa");
const { Router } = require("@koa/router");
const catalog = require("../products.cjs")(6000);

function pageOf(number) {
  const all = process.env.FAULT ? JSON.parse(JSON.stringify(catalog)) : catalog;
  return all.slice((number % 600) * 10, (number % 600) * 10 + 10);
}

const router = new Router();
router.get("/pages/:number", (context) => {
  context.body = pageOf(Number(context.params.number));
});
new Koa().use(router.routes()).listen(0, "127.0.0.1");
