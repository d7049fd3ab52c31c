// The recorded NPCs and players: where each was, and what it knew, at any time.

import { countPassing } from "#math";
import { PLAYER, stateColors } from "#palette";
import { existsAt } from "#time";

/**
 * @typedef {object} Figure An actor at one moment.
 * @property {number} index
 * @property {PackedActor} actor
 * @property {Vec} position
 * @property {number} heading In radians, from +Z toward +X.
 * @property {string} state
 * @property {Color} color
 */

/** @type {(rows: number[], width: number) => void} */
function sumRows(rows, width) {
  for (let index = width; index < rows.length; index++) rows[index] += rows[index - width];
}

/**
 * Where the last row that starts by `time` lies; negative if there is none.
 * @type {(rows: number[], width: number, time: number) => number}
 */
function rowAt(rows, width, time) {
  const milliseconds = Math.round(time * 1000);
  return (countPassing(rows.length / width, (row) => rows[row * width] <= milliseconds) - 1) * width;
}

export class Cast {
  /** @param {Data} data Its actors' lists are unpacked in place. */
  constructor(data) {
    this.data = data;
    /** @type {Set<string>} */
    const states = new Set();
    for (const actor of data.actors) {
      sumRows(actor.poses, 5);
      for (const rows of [actor.states, actor.reasons, ...actor.facts.map(([, rows]) => rows)])
        sumRows(rows, 2);
      for (const [, rows] of actor.paths) sumRows(rows, 3);
      if (!actor.isPlayer) for (const [, state] of this.changes(actor.states)) states.add(state);
    }
    this.colors = stateColors(states);
  }

  /** @type {(rows: number[]) => [number, string][]} */
  changes(rows) {
    return Array.from({ length: rows.length / 2 }, (_, row) => [
      rows[2 * row] / 1000,
      this.data.texts[rows[2 * row + 1]],
    ]);
  }

  /** @type {(rows: number[], time: number) => string} */
  textAt(rows, time) {
    const row = rowAt(rows, 2, time);
    return row < 0 ? "" : this.data.texts[rows[row + 1]];
  }

  /** @type {(state: string) => Color} */
  colorOf(state) {
    return this.colors.get(state) ?? PLAYER;
  }

  /** @type {(index: number, time: number) => Figure | undefined} */
  figure(index, time) {
    const actor = this.data.actors[index];
    if (!existsAt(actor, time)) return undefined;
    const { poses } = actor;
    const before = Math.max(rowAt(poses, 5, time), 0);
    const after = Math.min(before + 5, poses.length - 5);
    const share = after > before ? (time * 1000 - poses[before]) / (poses[after] - poses[before]) : 0;
    /** @type {(column: number) => number} */
    const read = (column) => poses[before + column] * (1 - share) + poses[after + column] * share;
    const { quantum } = this.data;
    const state = this.textAt(actor.states, time);
    return {
      index,
      actor,
      position: [read(1) * quantum, read(2) * quantum, read(3) * quantum],
      heading: (read(4) * Math.PI) / 180,
      state,
      color: actor.isPlayer ? PLAYER : this.colorOf(state),
    };
  }

  /** @type {(time: number) => Figure[]} */
  figures(time) {
    return this.data.actors
      .map((_, index) => this.figure(index, time))
      .filter((figure) => figure !== undefined);
  }

  /** @type {(actor: PackedActor, time: number) => Vec[]} */
  path({ paths }, time) {
    const count = countPassing(paths.length, (index) => paths[index][0] <= time * 1000);
    const rows = paths[count - 1]?.[1] ?? [];
    const { quantum } = this.data;
    return Array.from({ length: rows.length / 3 }, (_, row) => [
      rows[3 * row] * quantum,
      rows[3 * row + 1] * quantum,
      rows[3 * row + 2] * quantum,
    ]);
  }
}
