// Writes labels over the picture, leaving out those that would cover a more important one.

/** @import { Camera } from "#camera" */
import { cleared } from "#dom";
import { css } from "#palette";

const MOST_LABELS = 40;
const MOST_LETTERS = 40;
const HEIGHT = 19;

/** @type {(canvas: HTMLCanvasElement, camera: Camera, labels: Label[]) => void} */
export function drawLabels(canvas, camera, labels) {
  const context = cleared(canvas);
  context.font = `600 11px ${getComputedStyle(canvas).fontFamily}`;
  context.textBaseline = "middle";
  /** @type {Vec[]} */
  const taken = [];
  for (const label of labels) {
    const [x, y, scale] = camera.project(label.position);
    if (!label.text || scale < 0 || x < 0 || y < 0 || x > camera.pose.width || y > camera.pose.height)
      continue;
    const text = label.text.length > MOST_LETTERS ? `${label.text.slice(0, MOST_LETTERS)}…` : label.text;
    const width = context.measureText(text).width + 26;
    if (taken.some((box) => Math.abs(box[0] - x) < (box[2] + width) / 2 && Math.abs(box[1] - y) <= HEIGHT))
      continue;

    const [left, middle] = [x - width / 2, y - 15];
    context.fillStyle = "rgb(16 20 28 / 85%)";
    context.beginPath();
    context.roundRect(left, middle - HEIGHT / 2, width, HEIGHT, HEIGHT / 2);
    context.fill();
    context.fillStyle = css(label.color);
    context.beginPath();
    context.arc(left + 10, middle, 3.5, 0, 2 * Math.PI);
    context.fill();
    context.fillStyle = "#f2f5fa";
    context.fillText(text, left + 18, middle + 0.5);
    if (taken.push([x, y, width]) === MOST_LABELS) break;
  }
}
