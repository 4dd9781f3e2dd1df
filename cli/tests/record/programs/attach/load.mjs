// Requests each of its arguments from the server at URL.
for (const path of process.argv.slice(2)) await (await fetch(process.env.URL + path)).text();
