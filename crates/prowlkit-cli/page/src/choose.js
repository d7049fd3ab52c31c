// Decides what to show: what a click meant, and where to cut so that something can be seen.

/** @import { Camera } from "#camera" */
/** @import { Figure } from "#cast" */
import { castRay } from "#geometry";
import { raised } from "#math";

const LEAST_TARGET_PIXELS = 12;
const MOST_SAMPLES = 30;
/** In headrooms. What is farther overhead is a lid on the whole level, such as a skybox. */
const HIGHEST_CEILING = 6;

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
 * The cut that shows most of `points`: none, unless a good share of them have something overhead.
 * @type {(data: Data, time: number, points: Vec[]) => number}
 */
export function cutToShow(data, time, points) {
  const { headroom, storeys } = data;
  const samples = points
    .filter((_, index) => index % Math.ceil(points.length / MOST_SAMPLES) === 0)
    .map((point) => ({
      height: point[1],
      ...castRay(data, time, Infinity, raised(point, headroom / 2), [0, 1, 0]),
    }))
    .sort((a, b) => a.height - b.height);
  const indoors = samples.filter(({ reach }) => reach < HIGHEST_CEILING * headroom);
  if (indoors.length > samples.length / 3) {
    const { height } = indoors[(indoors.length - 1) >> 1];
    return (storeys.find((storey) => Math.abs(storey - height) < headroom / 4) ?? height) + headroom;
  }
  const hasLid = samples.filter(({ part }) => part).length > samples.length / 2;
  return hasLid ? samples[samples.length - 1].height + 2 * headroom : Infinity;
}
