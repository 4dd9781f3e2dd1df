// /cart does ten times the work of /search, which also asks another Worker for prices.
function sumCart() {
  let sum = 0;
  for (let i = 0; i < 2e7; i++) sum = (sum * 31 + i) | 0;
  return sum;
}

function rankResults() {
  let sum = 0;
  for (let i = 0; i < 2e6; i++) sum = (sum * 31 + i) | 0;
  return sum;
}

function buildLabels() {
  return Array.from({ length: 1e5 }, (_, i) => ({ label: `item ${i}` })).length;
}

async function waitForStock() {
  await new Promise((resolve) => setTimeout(resolve, 20));
}

function spinForever() {
  console.log("spinning");
  for (;;) rankResults();
}

const PLUGIN = `function runPlugin() {
  let sum = 0;
  for (let i = 0; i < 2e6; i++) sum = (sum * 31 + i) | 0;
  return sum;
}
export default { fetch: () => new Response(runPlugin()) };`;

function loadPlugin(env) {
  const modules = { "plugin.js": PLUGIN };
  const code = { compatibilityDate: "2025-11-01", mainModule: "plugin.js", modules };
  return env.LOADER.get("plugin", () => code).getEntrypoint();
}

export default {
  async fetch(request, env) {
    switch (new URL(request.url).pathname) {
      case "/cart":
        await waitForStock();
        return new Response(sumCart());
      case "/search":
        await (await env.PRICES.fetch("http://prices/list")).text();
        return new Response(rankResults());
      case "/labels":
        return new Response(buildLabels());
      case "/plugin":
        return loadPlugin(env).fetch(request);
      case "/flood":
        await Promise.all(Array.from({ length: 9000 }, waitForStock));
        return new Response("ok");
      case "/stuck":
        return spinForever();
      default:
        return new Response("ok");
    }
  },
};
