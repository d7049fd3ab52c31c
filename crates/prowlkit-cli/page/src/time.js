// What exists when.

import { countPassing } from "#math";

/** @type {(item: Timed, time: number) => boolean} */
export const existsAt = (item, time) => (item.from ?? 0) <= time && time < (item.until ?? Infinity);

/** @type {(item: Timed) => boolean} */
export const isPermanent = (item) => item.from === undefined && item.until === undefined;

/**
 * A function that numbers the stretches of time in which none of `items` comes or goes.
 * @type {(items: Timed[]) => (time: number) => number}
 */
export function epochsOf(items) {
  const ends = items.flatMap((item) => [item.from ?? 0, item.until ?? 0]);
  const changes = Float64Array.from(new Set(ends)).sort();
  return (time) => countPassing(changes.length, (index) => changes[index] <= time);
}

/**
 * A function that runs its work only when the key differs from the last one.
 * @type {() => (key: unknown, work: () => void) => void}
 */
export function onNewKey() {
  /** @type {unknown} */
  let last = Symbol();
  return (key, work) => {
    if (key !== last) work();
    last = key;
  };
}

/** @type {(time: number) => string} */
export function clock(time) {
  const tenths = Math.round(time * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
