const send = (path, method) => fetch(process.env.URL + path, { method }).then((reply) => reply.text());

async function main() {
  for (let id = 1; id <= 10; id++) {
    await Promise.all([send(`/heavy/${id}`, "POST"), send("/light?q=1")]);
  }
  await send("/proxy");
  await send("/drop", "DELETE").catch(() => {});
}

main();
