// Sends its own requests, and disposes of Miniflare at once, which kills workerd.
import { Miniflare, convertV4MiniflareOptions } from "miniflare";

const script = `function countUp() {
  let sum = 0;
  for (let i = 0; i < 6e6; i++) sum = (sum * 31 + i) | 0;
  return sum;
}
export default { fetch: () => new Response(countUp()) };`;

const miniflare = new Miniflare(convertV4MiniflareOptions({ name: "counter", modules: true, script }));
for (let i = 0; i < 5; i++) await (await miniflare.dispatchFetch("http://localhost/count")).text();
await miniflare.dispose();
