// Usage: load.mjs COUNT PATH...
const [count, ...paths] = process.argv.slice(2);
for (let i = 0; i < count; i++) {
  for (const path of paths) {
    const response = await fetch(process.env.URL + path);
    await response.text();
    if (!response.ok) process.exit(1);
  }
}
