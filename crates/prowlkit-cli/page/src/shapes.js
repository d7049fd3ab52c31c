// Triangles and outlines for what the page draws itself.

import { add, mix, raised } from "#math";

/** @type {(centre: Vec, angle: number, radius: number) => Vec} */
export const around = (centre, angle, radius) =>
  add(centre, [Math.sin(angle) * radius, 0, Math.cos(angle) * radius]);

/** @type {(centre: Vec, radius: number, sides: number) => Vec[]} */
export function circle(centre, radius, sides) {
  return Array.from({ length: sides + 1 }, (_, side) => around(centre, (2 * Math.PI * side) / sides, radius));
}

/**
 * Adds the triangles that join a polygon's first corner to the others.
 * @type {(corners: Vec[], triangles?: number[]) => number[]}
 */
export function fan(corners, triangles = []) {
  for (let index = 2; index < corners.length; index++) {
    triangles.push(...corners[0], ...corners[index - 1], ...corners[index]);
  }
  return triangles;
}

/** @type {(profile: [radius: number, height: number][], sides: number) => number[]} */
export function lathe(profile, sides) {
  const rings = profile.map(([radius, height]) => circle([0, height, 0], radius, sides));
  return rings.slice(1).flatMap((upper, ring) => {
    const lower = rings[ring];
    return upper
      .slice(1)
      .flatMap((_, side) => fan([lower[side], lower[side + 1], upper[side + 1], upper[side]]));
  });
}

/** @type {(stroke: Stroke) => Vec[]} */
export function arc({ start, end, arch }) {
  const steps = arch > 0 ? 6 : 1;
  return Array.from({ length: steps + 1 }, (_, step) => {
    const share = step / steps;
    return raised(mix(start, end, share), 4 * arch * share * (1 - share));
  });
}

/**
 * The twelve edges of the box from -1 to 1.
 * @type {Vec[][]}
 */
export const BOX_EDGES = [-1, 1].flatMap((a) =>
  [-1, 1].flatMap((b) => [
    [-1, 1].map((c) => /** @type {Vec} */ ([c, a, b])),
    [-1, 1].map((c) => /** @type {Vec} */ ([a, c, b])),
    [-1, 1].map((c) => /** @type {Vec} */ ([a, b, c])),
  ]),
);
