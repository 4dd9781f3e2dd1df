// Gets each path that it is given.
(async function sendRequests() {
  for (const path of process.argv.slice(2)) await (await fetch(process.env.URL + path)).text();
})();
