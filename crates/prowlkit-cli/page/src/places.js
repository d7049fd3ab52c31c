// The layer of place names: regions that do nothing but name a room.

/** @import { Frame } from "#renderer" */
import { castRay, heightsOf } from "#geometry";
import { existsAt, onNewKey } from "#time";

/** @type {(gl: WebGL2RenderingContext, data: Data) => (frame: Frame, view: View) => void} */
export function placeLayer(_, data) {
  const places = data.regions.filter((region) => !region.label);
  const whenCutChanges = onNewKey();
  /** @type {Part[]} */
  let uncovered = [];

  /** @type {(place: Part, cut: number) => boolean} */
  function isUncovered(place, cut) {
    const [floor, ceiling] = heightsOf(place);
    const [x, y, z] = place.position;
    // Looking up from near the ceiling passes over the furniture.
    return floor < cut && !castRay(data, 0, cut, [x, (y + 3 * ceiling) / 4, z], [0, 1, 0]).part;
  }

  return (frame, view) => {
    if (!view.layers.has("places")) return;
    whenCutChanges(view.cut, () => {
      uncovered = places.filter((place) => isUncovered(place, view.cut));
    });
    for (const place of uncovered.filter((place) => existsAt(place, view.time))) {
      const [x, , z] = place.position;
      frame.labels.push({ position: [x, heightsOf(place)[0], z], text: place.name });
    }
  };
}
