const Hapi = require("@hapi/hapi");
const products = require("../products.cjs")(2000);
const allScores = Array.from({ length: 30000 }, (_, i) => i);
const sessions = new Map();

function openSession(id) {
  const scores = process.env.FAULT ? allScores.slice() : allScores;
  sessions.set(id, { scores, opened: Date.now() });
  if (!process.env.FAULT && sessions.size > 50) sessions.delete(sessions.keys().next().value);
}

const server = Hapi.server({ port: 0, host: "127.0.0.1" });
server.route({
  method: "GET",
  path: "/visit/{id}",
  handler(request) {
    openSession(request.params.id);
    return products[request.params.id % 2000];
  },
});
server.start();
