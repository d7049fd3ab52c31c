// Decides what to show: what a click meant, and where to cut so that something can be seen.

/** @import { Camera } from "#camera" */
/** @import { Figure } from "#cast" */
import { castRay } from "#geometry";
import { raised } from "#math";

const LEAST_TARGET_PIXELS = 12;
const MOST_SAMPLES = 30;

/** @type {(figures: Figure[], camera: Camera, x: number, y: number) => Figure | undefined} */
export function figureUnder(figures, camera, x, y) {
  /** @type {Figure | undefined} */
  let best;
  let least = Infinity;
  for (const figure of figures) {
    const { height } = figure.actor;
    const [across, down, scale] = camera.project(raised(figure.position, height / 2));
    const gap = Math.hypot(across - x, down - y);
    if (scale > 0 && gap < Math.min(least, Math.max(LEAST_TARGET_PIXELS, height * scale * 0.6))) {
      [best, least] = [figure, gap];
    }
  }
  return best;
}

/**
 * The cut that shows most of `points`: none, unless a good share of them are under a roof.
 * @type {(data: Data, time: number, points: Vec[]) => number}
 */
export function cutToShow(data, time, points) {
  const samples = points.filter((_, index) => index % Math.ceil(points.length / MOST_SAMPLES) === 0);
  const covered = samples
    .filter((point) => castRay(data, time, Infinity, raised(point, data.headroom / 2), [0, 1, 0]).part)
    .map((point) => point[1])
    .sort((a, b) => a - b);
  if (covered.length === 0 || covered.length < samples.length / 4) return Infinity;
  const height = covered[(covered.length - 1) >> 1];
  return (
    (data.storeys.find((storey) => Math.abs(storey - height) < data.headroom / 4) ?? height) + data.headroom
  );
}
