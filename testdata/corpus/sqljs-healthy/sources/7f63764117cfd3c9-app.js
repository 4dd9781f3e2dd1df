const isFaulty = location.search.includes("fault");
const SQL = await initSqlJs({ locateFile: (name) => `/node_modules/sql.js/dist/${name}` });
const db = new SQL.Database();
db.run(`CREATE TABLE orders AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n LIMIT 12000)
        SELECT id, id % 500 AS customer, id % 90 AS amount FROM n`);
if (!isFaulty) db.run("CREATE INDEX by_customer ON orders (customer)");

function totals() {
  const query = db.prepare("SELECT sum(amount) FROM orders WHERE customer = ?");
  const sums = Array.from({ length: 400 }, (_, customer) => query.get([customer])[0]);
  query.free();
  return sums;
}

document.getElementById("go").onclick = () => (document.getElementById("root").textContent = totals().length);
