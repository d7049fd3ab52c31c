// Vectors and column-major matrices.

/** @type {(a: Vec, b: Vec) => Vec} */
export const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
/** @type {(a: Vec, b: Vec) => Vec} */
export const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
/** @type {(a: Vec, factor: number) => Vec} */
export const times = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];
/** @type {(a: Vec, rise: number) => Vec} */
export const raised = (a, rise) => [a[0], a[1] + rise, a[2]];
/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
/** @type {(a: Vec, b: Vec) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
/** @type {(a: Vec) => Vec} */
export const normalised = (a) => times(a, 1 / Math.hypot(...a));
/** @type {(a: Vec, b: Vec, share: number) => Vec} */
export const mix = (a, b, share) => add(a, times(subtract(b, a), share));
/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(point: Vec, rotation: Quat) => Vec} */
export function rotated(point, [x, y, z, w]) {
  return add(point, times(cross([x, y, z], add(cross([x, y, z], point), times(point, w))), 2));
}

/**
 * The right, up and forward axes of an eye that looks along `forward`.
 * @type {(forward: Vec) => [Vec, Vec, Vec]}
 */
export function axesAlong(forward) {
  const right = normalised(cross(forward, [0, 1, 0]));
  return [right, cross(right, forward), forward];
}

/**
 * The matrix whose rows measure along each axis from `origin`, plus that row's offset.
 * @type {(origin: Vec, rows: [Vec, number][]) => number[]}
 */
export function projection(origin, rows) {
  const full = rows.map(([axis, offset]) => [...axis, offset - dot(axis, origin)]);
  return [0, 1, 2, 3].flatMap((column) => full.map((row) => row[column]));
}

/**
 * How many of the first `count` items pass, given that those come first.
 * @type {(count: number, passes: (index: number) => boolean) => number}
 */
export function countPassing(count, passes) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
