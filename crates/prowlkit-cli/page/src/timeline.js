// The bar that plays and scrubs, and shows what happened when.

/** @import { Cast } from "#cast" */
import { byId, cleared } from "#dom";
import { clamp } from "#math";
import { css, NOTES } from "#palette";
import { clock, onNewKey } from "#time";

const BAND_TOP = 12;

/**
 * Stacks the states of `actors` in each column of pixels, so that a change of state is a change of colour.
 * @type {(context: CanvasRenderingContext2D, cast: Cast, actors: PackedActor[]) => void}
 */
function drawStates(context, cast, actors) {
  const { clientWidth: width, clientHeight: height } = context.canvas;
  const { duration } = cast.data;
  const steps = new Map([...cast.colors.keys()].map((state) => [state, new Int32Array(width + 2)]));
  for (const actor of actors) {
    const changes = cast.changes(actor.states);
    for (const [index, [time, state]] of changes.entries()) {
      const counts = steps.get(state);
      if (!counts) continue;
      const end = changes[index + 1]?.[0] ?? actor.until ?? duration;
      counts[Math.round((time / duration) * width)]++;
      counts[Math.round((end / duration) * width)]--;
    }
  }
  const each = (height - BAND_TOP) / actors.length;
  const tops = new Float32Array(width).fill(height);
  for (const [state, counts] of steps) {
    context.fillStyle = css(cast.colorOf(state));
    for (let x = 0, count = 0; x < width; x++) {
      count += counts[x];
      tops[x] -= count * each;
      if (count > 0) context.fillRect(x, tops[x], 1, count * each);
    }
  }
}

/** @type {(context: CanvasRenderingContext2D, data: Data) => void} */
function drawMarks(context, data) {
  // Failures come last, so that nothing covers them.
  for (const [kind, color] of Object.entries(NOTES).reverse()) {
    context.fillStyle = css(color);
    for (const note of data.notes) {
      if (note.kind !== kind || note.time === undefined) continue;
      const x = (note.time / data.duration) * context.canvas.clientWidth;
      context.fill(new Path2D(`M${x - 5} 1h10l-5 9z`));
    }
  }
}

/** @type {(cast: Cast, view: View, change: Change) => () => void} */
export function timeline(cast, view, change) {
  const { data } = cast;
  const [play, scrub] = [byId("play", HTMLButtonElement), byId("scrub", HTMLInputElement)];
  const [speed, marks] = [byId("speed", HTMLSelectElement), byId("marks", HTMLCanvasElement)];
  const whenBandChanges = onNewKey();
  byId("timeline", HTMLElement).hidden = data.duration === 0;
  if (data.duration === 0) return () => {};

  const toggle = () => change({ playing: !view.playing, time: view.time < data.duration ? view.time : 0 });
  scrub.max = String(data.duration);
  scrub.oninput = () => change({ time: scrub.valueAsNumber });
  speed.onchange = () => change({ speed: Number(speed.value) });
  play.onclick = toggle;
  addEventListener("keydown", (event) => {
    if (event.target !== document.body && event.target !== scrub) return;
    const step = { ArrowLeft: -1, ArrowRight: 1, ",": -0.05, ".": 0.05 }[event.key];
    if (step) change({ playing: false, time: clamp(view.time + step, 0, data.duration) });
    else if (event.key === " ") toggle();
    else return;
    event.preventDefault();
  });

  return () => {
    play.ariaLabel = view.playing ? "Pause" : "Play";
    scrub.valueAsNumber = view.time;
    byId("clock", HTMLElement).textContent = `${clock(view.time)} / ${clock(data.duration)}`;
    whenBandChanges(`${view.actor} ${marks.clientWidth}`, () => {
      const context = cleared(marks);
      const shown = data.actors.filter((actor, index) => index === (view.actor ?? index) && !actor.isPlayer);
      drawStates(context, cast, shown);
      drawMarks(context, data);
    });
  };
}
