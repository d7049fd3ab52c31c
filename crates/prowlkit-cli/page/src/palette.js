// The colours that the page chooses itself.

/** @type {(hex: number) => Color} */
const opaque = (hex) => [hex >> 16, (hex >> 8) & 255, hex & 255, 255];

export const WHITE = opaque(0xffffff);
export const BLACK = opaque(0x000000);
export const PLAYER = opaque(0xf4f6fa);
export const NOISE = opaque(0xffe066);
export const FAULT = opaque(0xff4757);

/** @type {Record<Note["kind"], Color>} */
export const NOTES = { failure: FAULT, stuck: opaque(0xff9f43), warning: NOISE, event: opaque(0xb8c4d9) };

const STOCK_STATES = new Map([
  ["", 0x4da3ff],
  ["Patrol", 0x4da3ff],
  ["Idle", 0x9aa8bd],
  ["Alert", 0xffd23f],
  ["Chase", 0xff7a33],
  ["Attack", 0xff3860],
  ["Search", 0xb983ff],
  ["Investigate", 0xf78fd0],
  ["Return", 0x3ddc97],
  ["Dead", 0x555c69],
]);
const OTHER_STATES = [0x2ec4d6, 0xa3d945, 0xe864c8, 0xf2a65a, 0x7c83ff, 0x1fae7c, 0xd9c589, 0xc2555f];

/**
 * A colour for each state: the stock guard's always have the same ones.
 * @type {(states: Iterable<string>) => Map<string, Color>}
 */
export function stateColors(states) {
  let others = 0;
  /** @type {(state: string) => number} */
  const choose = (state) => STOCK_STATES.get(state) ?? OTHER_STATES[others++ % OTHER_STATES.length];
  return new Map([...states].map((state) => [state, opaque(choose(state))]));
}

/** @type {(color: Color, opacity: number) => Color} */
export const faded = ([red, green, blue], opacity) => [red, green, blue, opacity * 255];

/** @type {(color: Color) => string} */
export const css = ([red, green, blue]) => `rgb(${red} ${green} ${blue})`;
