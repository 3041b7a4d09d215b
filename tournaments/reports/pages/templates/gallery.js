// Buttons that open the page's games, each with a picture of the position that it opens at.
const games = JSON.parse(element("games").textContent);

for (const button of document.querySelectorAll("[data-game]")) {
  const data = games[button.dataset.game];
  if (!data) {
    button.replaceWith(Object.assign(document.createElement("p"), { className: "note", textContent: "Not in this page: use its command." }));
    continue;
  }
  button.addEventListener("click", () => {
    element("viewer").showModal();
    load(data);
    jump("atEnd" in button.dataset ? Infinity : data.openAt ?? 0);
    element("player").focus({ preventScroll: true });
  });
}
element("viewer").addEventListener("close", pause);
element("viewer").addEventListener("click", (event) => event.target.id === "viewer" && event.target.close());

function drawPreview(canvas) {
  const data = games[canvas.parentElement.dataset.game];
  const position = data.preview ?? data;
  const pen = penFor(canvas, data.size, data.size);
  drawCells(pen, data, firstBlocks({ ...data, ...position }));
  drawPieces(pen, data, position.pawn, markSize(data, canvas));
}

const previews = new ResizeObserver((entries) => entries.forEach(({ target }) => target.clientWidth && drawPreview(target)));
document.querySelectorAll("[data-game] canvas").forEach((canvas) => previews.observe(canvas));
