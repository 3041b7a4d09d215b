// The words beside the board.
import { optionsOf } from "choice";
import { ACTIONS, amount, COINS, DICE, DIRECTIONS, nameOf } from "game";
import { hasGraph } from "graph";

// By a game's outcome: the first word of its ending, and its style. Any other game was lost.
const ENDINGS = {
  solved: ["Won", "won"],
  stopped: ["Stopped", "cut"],
  unfinished: ["Unfinished", "cut"],
  "wrong-transcript": ["Wrong transcript", "lost"],
};

export const element = (id) => document.getElementById(id);

// An element with nothing to say is hidden.
function say(id, text) {
  Object.assign(element(id), { textContent: text || "", hidden: !text });
}

function listItems(id, items, fill) {
  element(id).replaceChildren(
    ...items.map((item) => {
      const line = document.createElement("li");
      fill(line, item);
      return line;
    }),
  );
}

export function describeGame(game) {
  const { player, board, ending, dice, length, review, loops, stderr } = game.data;
  const part = game.last - game.first === length ? "" : `this page holds queries ${game.first + 1} to ${game.last}`;
  say("player-name", player);
  say("board-name", board);
  element("played-by").hidden = !player;
  say("subtitle", [ending, dice, part].filter(Boolean).join("; "));
  for (const id of ["slider", "go-to"]) Object.assign(element(id), { min: game.first, max: game.last });
  for (const id of ["tabs", "account-box", "review-key"]) element(id).hidden = !review;
  element("mistakes").hidden = !review?.dearest.length;
  element("course").hidden = !hasGraph(game.data);
  element("course").className = review ? "" : "flat";
  element("loop-key").hidden = !loops?.length;
  element("next-stderr").hidden = !Object.keys(stderr).length;
  listItems("account", review?.account ?? [], (line, text) => (line.textContent = text));
  listItems("dearest", review?.dearest ?? [], (line, { query, decision, cost, text }) => {
    const button = line.appendChild(document.createElement("button"));
    Object.assign(button.dataset, { query, decision });
    button.append(Object.assign(document.createElement("b"), { textContent: amount(cost) }), ` query ${query}: ${text}`);
  });
}

// With `isBefore`, the game stands just before the query, and otherwise just after it.
export function describeQuery(game, query, isBefore) {
  const { size, length, review } = game.data;
  const hasRolled = !isBefore && query > game.first;
  const { word, style } = !isBefore && query === game.last ? endingOf(game) : {};
  const place = `${query} of ${length}, pawn at ${nameOf(size, game.position.pawn)}`;
  const state = word ? `: ${word.toLowerCase()}` : "";
  say("position", `${isBefore ? "Before query" : "Query"} ${place}${state}`);
  say("ending", style && `${word ?? "The page holds no more of this game. Its end"}: ${game.data.ending}`);
  element("ending").className = element("stage").className = style ?? "";
  say("mistake", isBefore && mistakesText(game, query));
  say("verdict", query === game.first ? review?.summary : isBefore && !game.costOf(query) && soundText(game, query));
  say("roll", hasRolled && rollText(game, query));
  say("effect", hasRolled && effectText(game, query));
  say("luck", hasRolled && review && luckText(game, query));
  const loop = game.loopAt(query);
  say("loop", loop && `In ${loop.text}.`);
  element("slider").value = element("go-to").value = query;
  describeStderr(game, query, isBefore);
}

function endingOf({ last, data }) {
  if (last < data.length) return { style: "cut" };
  const [word, style] = ENDINGS[data.outcome] ?? ["Lost", "lost"];
  return { word, style };
}

function mistakesText(game, query) {
  const [roll, judgement] = [game.rollOf(query), game.judgementOf(query)];
  if (!game.costOf(query)) return "";
  if (!judgement) {
    return `Mistake, cost ${amount(game.costOf(query))}. The page has no room for its picture: use --query ${query}.`;
  }
  const kinds = { coin: roll.coin, die: COINS.length + roll.action };
  const sentences = Object.entries(judgement.costs).map(([decision, cost]) => {
    if (cost === null) return "";
    const [chosen, better] = optionsOf(roll, judgement, decision);
    const figures = `${chosen.name} leaves ${amount(chosen.worth)} expected queries, and ${better.name} ${amount(better.worth)}`;
    const isCapped = chosen.worth - better.worth > cost + 0.2;
    const share = isCapped ? ` Counted as ${amount(cost)}.` : "";
    return `Mistake: ${game.data.review.kinds[kinds[decision]]}: ${figures}.${share}`;
  });
  return sentences.filter(Boolean).join("\n");
}

function soundText(game, query) {
  const { coin, action, die } = game.rollOf(query);
  return `No mistake. It chose ${COINS[coin]}, which gave ${ACTIONS[action]}, and then ${DICE[die]}.`;
}

function rollText(game, query) {
  const { coin, action, die, direction } = game.rollOf(query);
  return `${COINS[coin]} gave ${ACTIONS[action]}, and ${DICE[die]} gave ${DIRECTIONS[direction]}.`;
}

function effectText(game, query) {
  if (game.changesNothing(query)) return "This query changed nothing.";
  const name = (cell) => nameOf(game.data.size, cell);
  const [[first, second], from] = [game.flipsOf(query), game.pawnAfter(query - 1)];
  if (from === game.pawnAfter(query)) return `${game.position.blocks[first] ? "Placed" : "Removed"} a block at ${name(first)}.`;
  const pushed = second ? `, pushing a block from ${name(first)} to ${name(second)}` : "";
  return `Moved from ${name(from)}${pushed}.`;
}

function luckText(game, query) {
  if (game.costOf(query) === undefined) return "The review does not go this far.";
  const judgement = game.judgementOf(query);
  if (!judgement) return `It left ${amount(game.data.review.expected[query - game.first])} expected queries.`;
  const [{ action, direction }, { luck }] = [game.rollOf(query), judgement];
  const left = judgement.outcomes[action][direction];
  const words = luck ? `${luck > 0 ? "good" : "bad"} luck of ${amount(Math.abs(luck))}` : "no luck either way";
  return `That left ${amount(left)} expected queries, where these choices leave ${amount(left + luck)} on average: ${words}.`;
}

// What a player wrote in the query that it never finished is shown with the last that it did.
function describeStderr({ data }, query, isBefore) {
  const unfinished = query === data.length && !isBefore ? data.stderr[query] : "";
  const text = [data.stderr[query - 1], unfinished].filter(Boolean).join("");
  element("stderr-box").hidden = !text;
  say("stderr-caption", unfinished ? "Its standard error at the end:" : "Its standard error during this query:");
  say("stderr", text);
  if (unfinished) element("stderr").scrollTop = element("stderr").scrollHeight;
}
