// The page of one game. Its address keeps the place, for links and for the browser's Back button.
import { playerWithControls } from "player";
import { element } from "panel";

const REST_MILLISECONDS = 300;

const data = JSON.parse(element("game").textContent);
const queryInAddress = () => Number(location.hash.slice(1)) || 0;
export const player = playerWithControls();
player.load(data);
player.jump(location.hash ? queryInAddress() : (data.openAt ?? 0));
addEventListener("hashchange", () => player.jump(queryInAddress()));

let restTimer;
function keepPlace() {
  if (player.query !== queryInAddress()) history.replaceState(null, "", `#${player.query}`);
}
// A frame in a notebook has no address to change.
if (location.protocol !== "about:") {
  player.onMove = () => {
    clearTimeout(restTimer);
    restTimer = setTimeout(keepPlace, REST_MILLISECONDS);
  };
}
