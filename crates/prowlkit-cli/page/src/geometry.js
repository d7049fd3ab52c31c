// Measures the level's parts: their boxes, what a ray meets, and their outline at a height.

import { add, cross, dot, mix, rotated, subtract } from "#math";
import { existsAt } from "#time";

/** @type {(part: Part, corner: Vec) => Vec} */
export function placed({ position, rotation, scale }, [x, y, z]) {
  return add(position, rotated([x * scale[0], y * scale[1], z * scale[2]], rotation));
}

/**
 * The lowest and highest that a part may reach.
 * @type {(part: Part) => [number, number]}
 */
export function heightsOf({ position, rotation: [x, y, z, w], scale }) {
  const up = rotated([0, 1, 0], [-x, -y, -z, w]);
  const half = dot([Math.abs(up[0]), Math.abs(up[1]), Math.abs(up[2])], scale);
  return [position[1] - half, position[1] + half];
}

/** @type {(part: Part) => boolean} */
export function isUpright({ rotation: [x, y, z, w] }) {
  return rotated([0, 1, 0], [-x, -y, -z, w]).some((share) => Math.abs(share) > 0.999);
}

/** @type {(data: Data, part: Part, visit: (a: Vec, b: Vec, c: Vec) => void) => void} */
function forEachTriangle(data, part, visit) {
  const { corners } = data.shapes[part.shape];
  /** @type {(at: number) => Vec} */
  const corner = (at) => placed(part, [corners[at], corners[at + 1], corners[at + 2]]);
  for (let at = 0; at < corners.length; at += 9) visit(corner(at), corner(at + 3), corner(at + 6));
}

/**
 * The first visible solid below `cut` that a ray meets, and how far along it.
 * @type {(data: Data, time: number, cut: number, origin: Vec, direction: Vec) => { part?: Part, reach: number }}
 */
export function castRay(data, time, cut, origin, direction) {
  /** @type {{ part?: Part, reach: number }} */
  let best = { reach: Infinity };
  for (const part of data.solids) {
    const aside = cross(subtract(part.position, origin), direction);
    if (dot(aside, aside) > dot(part.scale, part.scale) || !existsAt(part, time)) continue;
    forEachTriangle(data, part, (a, b, c) => {
      const [first, second, offset] = [subtract(b, a), subtract(c, a), subtract(origin, a)];
      const [p, q] = [cross(direction, second), cross(offset, first)];
      const size = dot(first, p);
      const [u, v, reach] = [dot(offset, p) / size, dot(direction, q) / size, dot(second, q) / size];
      const isInside = u >= 0 && v >= 0 && u + v <= 1;
      if (isInside && reach > 0 && reach < best.reach && origin[1] + direction[1] * reach <= cut) {
        best = { part, reach };
      }
    });
  }
  return best;
}

/**
 * Where `parts` cross a height, as the x and z of both ends of each segment.
 * @type {(data: Data, parts: Part[], height: number) => number[]}
 */
export function outlineAt(data, parts, height) {
  /** @type {number[]} */
  const segments = [];
  /** @type {(a: Vec, b: Vec) => void} */
  const crossEdge = (a, b) => {
    if (a[1] < height === b[1] < height) return;
    const [x, , z] = mix(a, b, (height - a[1]) / (b[1] - a[1]));
    segments.push(x, z);
  };
  for (const part of parts) {
    const [low, high] = heightsOf(part);
    if (height < low || height > high) continue;
    forEachTriangle(data, part, (a, b, c) => {
      crossEdge(a, b);
      crossEdge(b, c);
      crossEdge(c, a);
    });
  }
  return segments;
}
