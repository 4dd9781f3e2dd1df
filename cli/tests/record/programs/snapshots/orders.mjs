// Each order leaves a Receipt behind for good, and a Quote in a cache that is bounded.
class Receipt {
  constructor(id) {
    this.lines = [`order ${id}`];
  }
}

class Quote {
  constructor(id) {
    this.prices = [id];
  }
}

const receipts = [];
const quotes = new Map();
let lastId = 0;

export function order(leaks) {
  quotes.set(++lastId, new Quote(lastId));
  quotes.delete(lastId - 30);
  if (leaks) receipts.push(new Receipt(lastId));
  return String(receipts.length);
}

export default { fetch: (request) => new Response(order(request.url.endsWith("/leak"))) };
