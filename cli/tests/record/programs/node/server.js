// Its routes overlap, and each does its work after an await.
const http = require("node:http");
const { setTimeout } = require("node:timers/promises");
const { spin } = require("./work.js");

const routes = {
  async heavy() {
    await setTimeout(2);
    (function heavyWork() {
      spin(15);
    })();
  },
  async light() {
    await setTimeout(2);
    (function lightWork() {
      spin(15);
    })();
  },
  proxy: (request) => fetch(`http://${request.headers.host}/missing`).then((reply) => reply.text()),
  drop: (request) => request.destroy(),
};

// Some servers first test whether a port is free.
const probe = http.createServer().listen(0, "127.0.0.1", () => probe.close());

http
  .createServer(async (request, response) => {
    const route = routes[request.url.split(/[/?]/)[1]];
    request.url = "/rewritten";
    await route?.(request);
    response.statusCode = route ? 200 : 404;
    response.end();
  })
  .listen(0, "127.0.0.1");
