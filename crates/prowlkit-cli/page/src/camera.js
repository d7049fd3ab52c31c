// A camera that orbits a point.

import { add, axesAlong, clamp, distance, dot, mix, normalised, projection, subtract, times } from "#math";

/** The tangent of half the vertical field of view. */
const SPREAD = 0.32;

export class Camera {
  /** @type {Vec} */
  target = [0, 0, 0];
  distance = 1;
  yaw = 0.35;
  pitch = 0.88;

  /**
   * @param {HTMLElement} screen
   * @param {number} stud
   */
  constructor(screen, stud) {
    this.screen = screen;
    this.stud = stud;
    this.pose = this.#measure();
  }

  /** Brings `pose` up to date with the camera and the screen. */
  settle() {
    this.pose = this.#measure();
  }

  #measure() {
    const [width, height] = [this.screen.clientWidth, Math.max(this.screen.clientHeight, 1)];
    const flat = Math.cos(this.pitch);
    const axes = axesAlong([-Math.sin(this.yaw) * flat, -Math.sin(this.pitch), -Math.cos(this.yaw) * flat]);
    const [right, up, forward] = axes;
    const eye = subtract(this.target, times(forward, this.distance));
    const near = this.distance / 30;
    const matrix = projection(eye, [
      [times(right, height / width / SPREAD), 0],
      [times(up, 1 / SPREAD), 0],
      [forward, -2 * near],
      [forward, 0],
    ]);
    return { eye, right, up, forward, near, matrix, width, height, focal: height / 2 / SPREAD };
  }

  /** @type {(box: [Vec, Vec]) => void} */
  frame([low, high]) {
    this.target = mix(low, high, 0.5);
    const narrowness = Math.max(1, (1.15 * this.screen.clientHeight) / this.screen.clientWidth);
    this.distance = (Math.max(distance(low, high), 50 * this.stud) * 0.41 * narrowness) / SPREAD;
  }

  /** @type {(point: Vec) => void} */
  closeInOn(point) {
    this.target = point;
    this.distance = Math.min(this.distance, 140 * this.stud);
  }

  /** @type {(across: number, down: number) => void} */
  orbit(across, down) {
    this.yaw -= across / 200;
    this.pitch = clamp(this.pitch + down / 200, 0.02, 1.56);
  }

  /** @type {(across: number, down: number) => void} */
  pan(across, down) {
    const perPixel = this.distance / this.pose.focal;
    /** @type {Vec} */
    const ahead = [-Math.sin(this.yaw), 0, -Math.cos(this.yaw)];
    const along = down / Math.max(Math.sin(this.pitch), 0.3);
    this.target = add(
      this.target,
      times(add(times(this.pose.right, -across), times(ahead, along)), perPixel),
    );
  }

  /** @type {(factor: number) => void} */
  zoom(factor) {
    this.distance = clamp(this.distance * factor, 5 * this.stud, 50000 * this.stud);
  }

  /**
   * A point's place on the screen, and the pixels that a unit of length covers there (negative if behind).
   * @type {(point: Vec) => Vec}
   */
  project(point) {
    const { eye, right, up, forward, width, height, focal } = this.pose;
    const offset = subtract(point, eye);
    const scale = focal / dot(offset, forward);
    return [width / 2 + dot(offset, right) * scale, height / 2 - dot(offset, up) * scale, scale];
  }

  /** @type {(x: number, y: number) => Vec} */
  directionThrough(x, y) {
    const { right, up, forward, width, height, focal } = this.pose;
    return normalised(
      add(times(forward, focal), add(times(right, x - width / 2), times(up, height / 2 - y))),
    );
  }
}
