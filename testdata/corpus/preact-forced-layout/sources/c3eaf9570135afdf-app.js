import { h, render } from "/node_modules/preact/dist/preact.mjs";
const isFaulty = location.search.includes("fault");
const root = document.getElementById("root");

function alignRows(rows) {
  const width = root.offsetWidth;
  for (const row of rows) row.style.width = `${(isFaulty ? root.offsetWidth : width) / 2}px`;
}

const Row = ({ id }) => h("p", null, h("b", null, `Product ${id}`), ` costs ${100 + id}`);
const List = ({ count }) => Array.from({ length: count }, (_, id) => h(Row, { id, key: id }));

render(h(List, { count: 400 }), root);
document.getElementById("go").onclick = () => alignRows(root.children);
