// Builds the panels' elements. Text goes in only as text nodes, so a level's names are never markup.

import { css } from "#palette";

/** @type {<T extends HTMLElement>(id: string, kind: new () => T) => T} */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(swatch: Swatch) => HTMLElement} */
export function chip({ label, color }) {
  const dot = element("i");
  dot.style.background = css(color);
  return element("span", { className: "chip" }, dot, label);
}

/**
 * Sizes a canvas to its box, clears it, and gives a context that measures in CSS pixels.
 * @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D}
 */
export function cleared(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}
