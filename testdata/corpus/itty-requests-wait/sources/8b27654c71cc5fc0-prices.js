export default {
  async fetch(request) {
    await scheduler.wait(12);
    return Response.json({ price: request.url.length });
  },
};
