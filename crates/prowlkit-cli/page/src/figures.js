// The layer of NPCs and players, with their paths and names.

/** @import { Cast, Figure } from "#cast" */
/** @import { Frame } from "#renderer" */
import { Lines, Surfaces } from "#gl";
import { clamp, distance, dot, mix, raised, subtract } from "#math";
import { BLACK, faded, WHITE } from "#palette";
import { circle, fan, lathe } from "#shapes";

/** Only so many figures, those nearest the middle of the view, get a path and a label. */
const MOST_DETAILED = 250;
/** Of those, so many have their path drawn boldly; more would hide the level. */
const MOST_BOLD = 12;
/** In a larger crowd a figure is a few pixels, and gets few triangles. */
const LARGE_CROWD = 1000;

// biome-ignore format: a table of radius and height
/** @type {[number, number][]} */
const PAWN = [
  [0.62, 0], [0.66, 0.06], [0.48, 0.2], [0.56, 0.55], [0.42, 0.65], [0.16, 0.69],
  [0.36, 0.74], [0.43, 0.84], [0.34, 0.95], [0, 1],
];
// biome-ignore format: a table of radius and height
/** @type {[number, number][]} */
const VISOR = [[0, 0.79], [0.3, 0.8], [0.3, 0.88], [0, 0.89]];
// biome-ignore format: a table of radius and height
/** @type {[number, number][]} */
const PEG = [[0.4, 0], [0.8, 0.8], [0, 1]];

/**
 * What is left of a path for someone at `position`.
 * @type {(path: Vec[], position: Vec) => Vec[]}
 */
function remainder(path, position) {
  let [next, least] = [path.length, Infinity];
  for (let index = 1; index < path.length; index++) {
    const [from, to] = [path[index - 1], path[index]];
    const leg = subtract(to, from);
    const share = clamp(dot(subtract(position, from), leg) / (dot(leg, leg) || 1), 0, 1);
    const gap = distance(position, mix(from, to, share));
    if (gap <= least) [next, least] = [index, gap];
  }
  return [position, ...path.slice(next)];
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Cast} cast
 * @returns {(frame: Frame, view: View, figures: Figure[]) => void} `figures` come most important first.
 */
export function figureLayer(gl, cast) {
  const isCrowd = cast.data.actors.length > LARGE_CROWD;
  const bodies = new Surfaces(gl, isCrowd ? lathe(PEG, 4) : lathe(PAWN, 12));
  const visorCorners = lathe(VISOR, 8).map((value, index) => (index % 3 === 2 ? value + 0.2 : value));
  const visors = new Surfaces(gl, isCrowd ? [] : visorCorners);
  const shadows = new Surfaces(gl, isCrowd ? [] : fan(circle([0, 0, 0], 0.95, 16)));
  const [paths, chosen] = [new Lines(gl), new Lines(gl)];

  return (frame, view, figures) => {
    for (const batch of [bodies, visors, shadows, paths, chosen]) batch.clear();
    for (const { actor, position, heading, color } of figures) {
      /** @type {Quat} */
      const turn = [0, Math.sin(heading / 2), 0, Math.cos(heading / 2)];
      /** @type {Vec} */
      const size = [actor.radius, actor.height, actor.radius];
      bodies.add(position, turn, size, color);
      if (isCrowd) continue;
      visors.add(position, turn, size, [24, 28, 38, 255]);
      shadows.add(position, turn, size, faded(BLACK, 0.3));
    }
    for (const [rank, { index, actor, position, state, color }] of figures
      .slice(0, MOST_DETAILED)
      .entries()) {
      const isChosen = index === view.actor;
      if (isChosen) chosen.add(circle(position, actor.radius * 1.2, 32), WHITE, 2.5);
      if (view.layers.has("paths")) {
        const path = remainder(cast.path(actor, view.time), position);
        const lines = isChosen ? chosen : paths;
        const isBold = rank < MOST_BOLD;
        lines.add(path, faded(color, isBold ? 0.9 : 0.22), isChosen ? 4 : isBold ? 2 : 1);
        if (isBold && path.length > 1)
          lines.add(circle(path[path.length - 1], actor.radius * 0.4, 10), color, 2);
      }
      if (isChosen || view.layers.has("labels")) {
        const isNamed = isChosen || actor.isPlayer || !state || figures.length <= MOST_BOLD;
        const text = [isNamed ? actor.name : "", actor.isPlayer ? "" : state].filter(Boolean).join(" · ");
        frame.labels.push({ position: raised(position, actor.height), text, color });
      }
    }
    frame.figures.push(bodies, visors);
    frame.washes.push(shadows);
    frame.lines.push(paths);
    frame.routes.push(chosen);
  };
}
