// Keeps the moment and the chosen NPC in the page's address, so that a link can point at them.

import { clamp } from "#math";

/** @type {(data: Data) => Partial<View>} */
export function readAddress(data) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const actor = data.actors.findIndex(({ name }) => name === fields.get("npc"));
  return {
    ...(fields.has("t") && { time: clamp(Number(fields.get("t")) || 0, 0, data.duration), playing: false }),
    ...(actor >= 0 && { actor }),
  };
}

/** @type {(data: Data, view: View) => void} */
export function writeAddress(data, view) {
  if (data.duration === 0 || view.playing) return;
  const fields = new URLSearchParams({ t: view.time.toFixed(2) });
  if (view.actor !== undefined) fields.set("npc", data.actors[view.actor].name);
  history.replaceState(null, "", `#${fields}`);
}
