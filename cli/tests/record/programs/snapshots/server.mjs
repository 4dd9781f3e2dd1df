import { createServer } from "node:http";

import { order } from "./orders.mjs";

const server = createServer((request, response) => {
  if (request.url === "/exit") process.exit(7);
  response.end(order(request.url === "/leak"));
});
server.listen(0, "127.0.0.1", () => console.log("listening"));
