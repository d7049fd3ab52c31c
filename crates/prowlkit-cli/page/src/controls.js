// Turns the mouse and touches into camera moves and clicks.

/** @import { Camera } from "#camera" */

/** A press that travels fewer pixels than this is a click. */
const CLICK_SLACK = 5;

/**
 * @param {HTMLElement} screen
 * @param {Camera} camera
 * @param {Change} change
 * @param {(x: number, y: number, isDouble: boolean) => void} click
 */
export function attachControls(screen, camera, change, click) {
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  let travelled = 0;

  screen.onpointerdown = (event) => {
    screen.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, event);
    travelled = 0;
  };
  screen.onlostpointercapture = (event) => pressed.delete(event.pointerId);
  screen.onpointermove = (event) => {
    const last = pressed.get(event.pointerId);
    if (!last) return;
    pressed.set(event.pointerId, event);
    const [across, down] = [event.x - last.x, event.y - last.y];
    travelled += Math.hypot(across, down);
    const other = [...pressed.values()].find((finger) => finger !== event);
    if (other) {
      /** @type {(finger: PointerEvent) => number} */
      const gap = (finger) => Math.hypot(finger.x - other.x, finger.y - other.y) + 1;
      camera.zoom(gap(last) / gap(event));
    }
    if (other || event.shiftKey || event.buttons > 1) {
      camera.pan(across / pressed.size, down / pressed.size);
      change({ following: false });
    } else {
      camera.orbit(across, down);
      change({});
    }
  };
  screen.onclick = (event) => {
    if (travelled < CLICK_SLACK) click(event.offsetX, event.offsetY, event.detail > 1);
  };
  screen.oncontextmenu = (event) => event.preventDefault();
  screen.onwheel = (event) => {
    event.preventDefault();
    camera.zoom(Math.exp(event.deltaY / 700));
    change({});
  };
}
