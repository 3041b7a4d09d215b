// The player's buttons and keys.
import { queryInGraph } from "graph";
import { element } from "panel";
import { Player } from "player";

const LONG_JUMP = 100;
const BUTTON_KEYS = {
  first: "Home",
  back: "ArrowLeft",
  play: " ",
  step: "ArrowRight",
  last: "End",
  "next-mistake": "n",
  "previous-mistake": "p",
  "next-stderr": "e",
};

export function playerWithControls() {
  const player = new Player();
  const actions = actionsOf(player);
  const on = (id, type, act) => element(id).addEventListener(type, act);
  const isInView = () => player.game && element("stage").clientWidth > 0;
  for (const [id, key] of Object.entries(BUTTON_KEYS)) on(id, "click", actions[key]);
  on("slider", "input", ({ target }) => player.jump(Number(target.value)));
  on("graph", "click", ({ target, offsetX }) => player.jump(queryInGraph(target, player.game, offsetX)));
  on("go-to", "focus", () => player.pause());
  on("go-to", "change", ({ target }) => player.jump(target.value ? Number(target.value) : player.query));
  on("tabs", "click", ({ target }) => target.value && player.showTab(target.value));
  on("dearest", "click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    player.jump(Number(button.dataset.query));
    element("stage").scrollIntoView({ block: "nearest" });
  });
  addEventListener("resize", () => isInView() && player.redraw());
  addEventListener("keydown", (event) => {
    if (!isInView() || event.altKey || event.ctrlKey || event.metaKey) return;
    // The field would take the next key too.
    if (event.target.id === "go-to" && event.key === "Enter") element("player").focus({ preventScroll: true });
    const act = actions[event.key] ?? actions[event.key.toLowerCase()];
    if (!act || isForTheControl(event)) return;
    event.preventDefault();
    act();
  });
  return player;
}

// A field or a list keeps all its keys, and a button the space bar.
const isForTheControl = ({ target, key }) =>
  target.matches("#go-to, select") || (key === " " && target.matches("button, summary"));

function actionsOf(player) {
  const isMistake = (query) => player.game.costOf(query) > 0;
  const hasStderr = (query) => {
    const { stderr, length } = player.game.data;
    return query - 1 in stderr || (query === length && query in stderr);
  };
  return {
    " ": () => player.playOrPause(),
    ArrowLeft: () => player.stepBack(),
    ArrowRight: () => player.step(),
    PageUp: () => player.jump(player.query - LONG_JUMP),
    PageDown: () => player.jump(player.query + LONG_JUMP),
    Home: () => player.jump(0),
    End: () => player.jumpToEnd(),
    n: () => player.find(1, isMistake),
    p: () => player.find(-1, isMistake),
    e: () => {
      player.find(1, hasStderr);
      if (player.query === player.game.data.length) player.jumpToEnd();
    },
    g: () => {
      element("go-to").focus();
      element("go-to").select();
    },
  };
}
