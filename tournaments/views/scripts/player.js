// Shows one game, and moves through it. A reviewed query has two steps: the position that was
// judged, and then what fell.
import { drawAction } from "action";
import { drawGame } from "board";
import { ChoicePicture, dearerDecision } from "choice";
import { Game } from "game";
import { drawGraph, placeInGraph } from "graph";
import { describeGame, describeQuery, element } from "panel";
import { View } from "view";
import { ACTIONS } from "words";

const LONGEST_FRAME_SECONDS = 0.25;

export class Player {
  game = null;
  query = 0;
  onMove = () => {};
  #isBefore = false;
  // "coin", "die" or an action's name; null for the dearer decision.
  #tab = null;
  #playing = null;
  #picture = new ChoicePicture(element("choice"));

  load(data) {
    this.pause();
    this.game = new Game(data);
    this.#tab = null;
    describeGame(this.game);
    drawGraph(element("graph"), this.game);
  }

  // To what was judged of the query, if anything.
  jump(query) {
    this.pause();
    this.#show(query, true);
  }

  jumpToEnd() {
    this.pause();
    this.#show(Infinity, false);
  }

  step() {
    this.pause();
    if (this.#isBefore) this.#show(this.query, false);
    else if (this.query < this.game.last) this.#show(this.query + 1, true);
  }

  stepBack() {
    this.pause();
    if (!this.#isBefore && this.game.costOf(this.query) !== undefined) this.#show(this.query, true);
    else this.#show(this.query - 1, false);
  }

  // To the nearest query that way of which `isWanted` holds, going round at the ends.
  find(way, isWanted) {
    const { first, last } = this.game;
    const held = last - first + 1;
    for (let distance = 1; distance <= held; distance++) {
      const query = first + ((this.query - first + way * distance + held) % held);
      if (isWanted(query)) return this.jump(query);
    }
  }

  showTab(tab) {
    this.#tab = tab;
    this.jump(Math.max(this.query, this.game.first + 1));
  }

  pause() {
    cancelAnimationFrame(this.#playing);
    this.#playing = null;
    element("play").textContent = "Play";
  }

  playOrPause() {
    if (this.#playing !== null) return this.pause();
    if (this.game.played === this.game.last) this.#show(0, false);
    element("play").textContent = "Pause";
    let [owed, before] = [1, null];
    const frame = (now) => {
      owed += Math.min((now - (before ?? now)) / 1000, LONGEST_FRAME_SECONDS) * Number(element("speed").value);
      before = now;
      if (owed >= 1) this.#show(this.game.played + Math.floor(owed), false);
      owed %= 1;
      if (this.game.played === this.game.last) this.pause();
      else this.#playing = requestAnimationFrame(frame);
    };
    this.#playing = requestAnimationFrame(frame);
  }

  redraw() {
    drawGraph(element("graph"), this.game);
    this.#draw();
  }

  #show(wanted, wantsBefore) {
    const { game } = this;
    const query = Math.max(game.first, Math.min(game.last, Math.round(wanted)));
    const isOwnPick = query === this.query || this.query === game.first || ACTIONS.includes(this.#tab);
    if (!isOwnPick) this.#tab = null;
    this.query = query;
    this.#isBefore = wantsBefore && game.costOf(query) !== undefined;
    game.seek(this.#isBefore ? query - 1 : query);
    describeQuery(game, query, this.#isBefore);
    this.#draw();
    this.onMove();
  }

  #draw() {
    const { game, query } = this;
    const judgement = this.#isBefore ? game.judgementOf(query) : null;
    const tab = judgement && (this.#tab ?? dearerDecision(judgement));
    const [canvas, action] = [element("board"), ACTIONS.indexOf(tab)];
    const isChoice = Boolean(tab) && action < 0;
    element("choice").hidden = !isChoice;
    canvas.hidden = isChoice;
    canvas.title = "";
    for (const button of element("tabs").querySelectorAll("button")) button.setAttribute("aria-pressed", button.value === tab);
    if (isChoice) this.#picture.draw(game, query, tab);
    else if (tab) drawAction(canvas, game.position, judgement, { action, die: 1 });
    else drawGame(new View(canvas, game.position, false), game);
    element("cursor").style.left = `${placeInGraph(element("graph"), game, query)}px`;
  }
}
