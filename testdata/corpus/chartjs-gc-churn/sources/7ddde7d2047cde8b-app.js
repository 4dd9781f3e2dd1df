const isFaulty = location.search.includes("fault");
const readings = Array.from({ length: 5000 }, (_, at) => ({ at, value: Math.sin(at / 200) }));
const labels = Array.from({ length: 50 }, (_, i) => i);
const chart = new Chart("chart", { type: "line", data: { labels, datasets: [{ data: [] }] }, options: { animation: false, responsive: false } });

function meanOf(bucket) {
  const all = isFaulty ? readings.map((reading) => ({ ...reading, label: `#${reading.at}`, range: [reading.value] })) : readings;
  return all.slice(bucket * 100, bucket * 100 + 100).reduce((sum, { value }) => sum + value, 0) / 100;
}

document.getElementById("go").onclick = async () => {
  for (let frame = 0; frame < 8; frame++) {
    chart.data.datasets[0].data = labels.map(meanOf);
    chart.update();
    await new Promise(requestAnimationFrame);
  }
};
