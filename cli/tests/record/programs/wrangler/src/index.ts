import { VERSION, rankResults, sumCart } from "./work";

interface Env {
  CARTS: { get(key: string): Promise<string | null> };
}

export default {
  async fetch(request: Request, env: Env): Promise<Response> {
    const { pathname } = new URL(request.url);
    if (pathname === "/cart") {
      await env.CARTS.get("cart");
      return new Response(`${sumCart()}`);
    }
    return new Response(pathname === "/search" ? `${rankResults()}` : VERSION);
  },
};
