// Requests its argument 20 times from the server at URL.
for (let i = 0; i < 20; i++) await (await fetch(process.env.URL + process.argv[2])).text();
