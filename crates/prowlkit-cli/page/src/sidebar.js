// The panel of layers, with their legends, and the cut that takes upper floors away.

/** @import { Cast } from "#cast" */
import { byId, chip, element } from "#dom";
import { heightsOf } from "#geometry";
import { PLAYER } from "#palette";

/**
 * The layers that this page has something for: each one's key, title and legend.
 * @type {(cast: Cast) => [Layer, string, Swatch[]][]}
 */
function availableLayers({ data, colors }) {
  /** @type {(strokes: Stroke[]) => Swatch[]} */
  const legendOf = (strokes) => [...new Set(strokes.map(({ swatch }) => data.strokeSwatches[swatch]))];
  const crossings = data.navmeshes.flatMap((mesh) => mesh.crossings);
  const states = [...colors].filter(([label]) => label).map(([label, color]) => ({ label, color }));
  if (data.actors.some((actor) => actor.isPlayer)) states.push({ label: "Player", color: PLAYER });
  /** @type {[boolean, Layer, string, Swatch[]][]} */
  const layers = [
    [data.actors.length > 0, "labels", "State labels", states],
    [data.actors.some((actor) => actor.paths.length > 0), "paths", "Paths", []],
    [data.actors.some((actor) => actor.sight), "sight", "Sight cones", []],
    [data.noises.length > 0, "noises", "Noises", []],
    [data.navmeshes.length > 0, "navmesh", "Navmesh", data.floorSwatches],
    [crossings.length > 0, "crossings", "Jumps and links", legendOf(crossings)],
    [data.regions.some(({ label }) => label), "regions", "Modifier labels", []],
    [data.regions.some(({ label }) => !label), "places", "Place names", []],
    [data.graph.length > 0, "graph", "Waypoint graphs", legendOf(data.graph)],
  ];
  return layers.filter(([isAvailable]) => isAvailable).map(([, ...layer]) => layer);
}

/** @type {(swatches: Swatch[]) => HTMLElement} */
const legend = (swatches) => element("div", { className: "legend" }, ...swatches.map(chip));

/** @type {(cast: Cast, view: View, change: Change) => void} */
function listLayers(cast, view, change) {
  const { data } = cast;
  const list = byId("layers", HTMLElement);
  if (data.route.length > 0) {
    const used = new Set(data.route.map(({ swatch }) => data.strokeSwatches[swatch]));
    list.append(element("label", {}, "Path"), legend([...used]));
  }
  for (const [layer, title, swatches] of availableLayers(cast)) {
    const box = element("input", { type: "checkbox", checked: view.layers.has(layer) });
    box.onchange = () => {
      const layers = new Set(view.layers);
      if (!layers.delete(layer)) layers.add(layer);
      change({ layers });
    };
    const key = legend(swatches);
    if (layer === "navmesh" && data.navmeshes.length > 1) {
      const choice = element(
        "select",
        { ariaLabel: "Agent" },
        ...data.navmeshes.map(({ name }) => new Option(name)),
      );
      choice.onchange = () => change({ navmesh: choice.selectedIndex });
      key.prepend(choice);
    }
    list.append(element("label", {}, box, title), key);
  }
}

/** @type {(cast: Cast, view: View, change: Change) => () => void} */
export function sidebar(cast, view, change) {
  const { data } = cast;
  document.title = `${data.title} · Prowlkit`;
  byId("title", HTMLElement).textContent = data.title;
  byId("summary", HTMLElement).textContent = data.summary;
  listLayers(cast, view, change);

  const slider = byId("cut", HTMLInputElement);
  const [low, high] = [data.storeys[0] ?? data.focus[0][1], data.storeys.at(-1) ?? data.focus[1][1]];
  const tallest = data.solids.reduce((top, part) => Math.max(top, heightsOf(part)[1]), high + data.headroom);
  const top = Math.min(tallest, high + 8 * data.headroom) + data.stud;
  Object.assign(slider, { min: low, max: top });
  slider.oninput = () =>
    change({ cut: slider.valueAsNumber > top - data.stud / 2 ? Infinity : slider.valueAsNumber });

  const storeys = [...data.storeys, Infinity].map((height) => {
    const cut = height + data.headroom;
    const text = height === Infinity ? "All" : String(Math.round(height));
    const title = height === Infinity ? "Cut nothing away" : `Show the floor at height ${text}`;
    return { cut, button: element("button", { title, onclick: () => change({ cut }) }, text) };
  });
  byId("storeys", HTMLElement).append(...storeys.map(({ button }) => button));

  return () => {
    slider.valueAsNumber = Math.min(view.cut, top);
    byId("cut-height", HTMLElement).textContent =
      view.cut === Infinity ? "" : `above ${view.cut.toFixed(1)} ${data.unit}`;
    for (const { cut, button } of storeys) button.ariaPressed = String(cut === view.cut);
  };
}
