// The layer of sight cones. Each is laid on the floor, and ends at the walls that stand at eye height.

/** @import { Figure } from "#cast" */
/** @import { Frame } from "#renderer" */
import { outlineAt } from "#geometry";
import { Lines, Surfaces } from "#gl";
import { faded } from "#palette";
import { around, fan } from "#shapes";
import { epochsOf, existsAt, isPermanent, onNewKey } from "#time";

/** More cones than this hide the level; those nearest the middle of the view are drawn. */
const MOST_CONES = 12;
const RAYS = 96;
const EYE_SHARE = 0.9;

/** @type {(figure: Figure, range: number, degrees: number, outlines: number[][]) => Vec[]} */
function rim({ position, heading }, range, degrees, outlines) {
  const angles = Array.from(
    { length: RAYS + 1 },
    (_, ray) => heading + ((ray / RAYS - 0.5) * degrees * Math.PI) / 180,
  );
  const [sines, cosines, reaches] = [angles.map(Math.sin), angles.map(Math.cos), angles.map(() => range)];
  for (const walls of outlines) {
    for (let at = 0; at < walls.length; at += 4) {
      const [x, z] = [walls[at] - position[0], walls[at + 1] - position[2]];
      const [alongX, alongZ] = [walls[at + 2] - walls[at], walls[at + 3] - walls[at + 1]];
      if (Math.abs(x) - Math.abs(alongX) > range || Math.abs(z) - Math.abs(alongZ) > range) continue;
      for (let ray = 0; ray <= RAYS; ray++) {
        const skew = sines[ray] * alongZ - cosines[ray] * alongX;
        const reach = (x * alongZ - z * alongX) / skew;
        if (!(reach > 0 && reach < reaches[ray])) continue;
        const share = (x * cosines[ray] - z * sines[ray]) / skew;
        if (share >= 0 && share <= 1) reaches[ray] = reach;
      }
    }
  }
  return angles.map((angle, ray) => around(position, angle, reaches[ray]));
}

/** @type {(gl: WebGL2RenderingContext, data: Data) => (frame: Frame, view: View, figures: Figure[]) => void} */
export function sightLayer(gl, data) {
  const cones = Array.from({ length: MOST_CONES }, () => new Surfaces(gl, []));
  const edges = new Lines(gl);
  const blockers = data.solids.filter((part) => part.collides);
  const [fixed, changing] = [blockers.filter(isPermanent), blockers.filter((part) => !isPermanent(part))];
  const [epochAt, whenEpochChanges] = [epochsOf(changing), onNewKey()];
  /** @type {Map<number, number[]>[]} */
  const [fixedOutlines, changingOutlines] = [new Map(), new Map()];

  /** @type {(cache: Map<number, number[]>, height: number, parts: () => Part[]) => number[]} */
  function outline(cache, height, parts) {
    const level = Math.floor(height / data.stud);
    const found = cache.get(level) ?? outlineAt(data, parts(), (level + 0.5) * data.stud);
    cache.set(level, found);
    return found;
  }

  return (frame, view, figures) => {
    if (!view.layers.has("sight")) return;
    whenEpochChanges(epochAt(view.time), () => changingOutlines.clear());
    edges.clear();
    frame.lines.push(edges);
    let drawn = 0;
    for (const figure of figures) {
      const { actor, position, color } = figure;
      if (!actor.sight) continue;
      const eyes = position[1] + actor.height * EYE_SHARE;
      const outlines = [
        outline(fixedOutlines, eyes, () => fixed),
        outline(changingOutlines, eyes, () => changing.filter((part) => existsAt(part, view.time))),
      ];
      const corners = [position, ...rim(figure, actor.sight.range, actor.sight.degrees, outlines)];
      const cone = cones[drawn];
      cone.reshape(fan(corners));
      cone.clear();
      cone.add([0, 0, 0], [0, 0, 0, 1], [1, 1, 1], faded(color, figure.index === view.actor ? 0.38 : 0.26));
      edges.add([...corners, position], faded(color, 0.7), 1);
      frame.washes.push(cone);
      if (++drawn === MOST_CONES) break;
    }
  };
}
