// The graph of a reviewed game: the expected queries to come, its mistakes, and the query shown.
function drawGraph(canvas, { expected, mistakes }, position) {
  const [width, height, margin] = [canvas.clientWidth, canvas.clientHeight, 8];
  const pen = penFor(canvas, width, height);
  const last = expected.length - 1;
  const top = expected.reduce((most, value) => Math.max(most, value), 1);
  const x = (query) => margin + ((width - 2 * margin) * query) / (last || 1);
  const y = (value) => height - margin - ((height - 3 * margin) * value) / top;
  pen.clearRect(0, 0, width, height);
  Object.assign(pen, { strokeStyle: "#2a6f9e", lineWidth: 1.5, lineJoin: "round" });
  pen.beginPath();
  for (let query = 0; query < last; query += Math.ceil(last / (4 * width))) pen.lineTo(x(query), y(expected[query]));
  pen.lineTo(x(last), y(expected[last]));
  pen.stroke();
  pen.fillStyle = "#b3261e";
  let marked = -Infinity;
  for (const query of Object.keys(mistakes).map((before) => Number(before) + 1)) {
    if (x(query) < marked + 2) continue;
    pen.beginPath();
    pen.arc((marked = x(query)), y(expected[query]), 2.5, 0, 2 * Math.PI);
    pen.fill();
  }
  pen.fillStyle = "#1b2733";
  pen.fillRect(x(position) - 0.5, 0, 1, height);
  pen.font = "11px system-ui, sans-serif";
  pen.fillText(Math.round(top).toLocaleString("en"), margin + 3, 12);
  canvas.queryAt = (offset) => Math.round(((offset - margin) * last) / (width - 2 * margin));
}
