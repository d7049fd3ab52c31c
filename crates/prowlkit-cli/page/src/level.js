// The layer of solids, terrain and modifier regions.

/** @import { Frame } from "#renderer" */
import { heightsOf, isUpright, placed } from "#geometry";
import { Lines, SKY, Surfaces } from "#gl";
import { FAULT, faded, WHITE } from "#palette";
import { BOX_EDGES } from "#shapes";
import { epochsOf, existsAt, isPermanent, onNewKey } from "#time";

/** Parts as batches, one for each shape, that are filled again when a part comes or goes. */
class Parts {
  /** @type {Map<number, Surfaces>} */
  #batches = new Map();
  #whenEpochChanges = onNewKey();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Shape[]} shapes
   * @param {Part[]} parts
   */
  constructor(gl, shapes, parts) {
    this.shapes = shapes;
    this.parts = parts;
    this.epochAt = epochsOf(parts);
    for (const { shape } of parts) {
      if (!this.#batches.has(shape)) this.#batches.set(shape, new Surfaces(gl, shapes[shape].corners));
    }
  }

  /** @type {(time: number) => Surfaces[]} */
  at(time) {
    this.#whenEpochChanges(this.epochAt(time), () => {
      for (const batch of this.#batches.values()) batch.clear();
      for (const part of this.parts.filter((part) => existsAt(part, time))) {
        const { isBox } = this.shapes[part.shape];
        const foot = isBox && isUpright(part) ? heightsOf(part)[0] : SKY;
        this.#batches.get(part.shape)?.add(part.position, part.rotation, part.scale, part.color, isBox, foot);
      }
    });
    return [...this.#batches.values()];
  }
}

/** @type {(lines: Lines, part: Part, color: Color, pixels: number) => void} */
function outline(lines, part, color, pixels) {
  for (const edge of BOX_EDGES) {
    const ends = edge.map((corner) => placed(part, corner));
    lines.add(ends, color, pixels);
  }
}

/** @type {(gl: WebGL2RenderingContext, data: Data) => (frame: Frame, view: View) => void} */
export function levelLayer(gl, data) {
  /** @type {(keep: (part: Part) => boolean) => Parts} */
  const solids = (keep) => new Parts(gl, data.shapes, data.solids.filter(keep));
  const fixed = solids((part) => part.color[3] === 255 && isPermanent(part));
  const changing = solids((part) => part.color[3] === 255 && !isPermanent(part));
  const glass = solids((part) => part.color[3] < 255);
  const modifiers = data.regions.filter((region) => region.label);
  const regions = new Parts(gl, data.shapes, modifiers);
  const terrain = data.terrain.map(({ corners, color }) => ({
    color,
    batch: new Surfaces(gl, corners, color),
  }));
  const faults = data.solids.filter((part) => part.atFault);
  const blush = new Parts(
    gl,
    data.shapes,
    faults.map((part) => ({ ...part, color: faded(FAULT, 0.45) })),
  );
  const [marked, regionEdges] = [new Lines(gl), new Lines(gl)];

  return (frame, view) => {
    frame.solids = frame.solids.concat(fixed.at(view.time), changing.at(view.time));
    frame.glass = frame.glass.concat(glass.at(view.time));
    frame.epoch = changing.epochAt(view.time);
    for (const { color, batch } of terrain) (color[3] === 255 ? frame.solids : frame.glass).push(batch);

    frame.glass = frame.glass.concat(blush.at(view.time));
    marked.clear();
    frame.routes.push(marked);
    if (view.part && existsAt(view.part, view.time)) outline(marked, view.part, WHITE, 2);
    for (const part of faults) {
      outline(marked, part, FAULT, 2);
      frame.labels.push({ position: part.position, text: part.name, color: FAULT });
    }

    if (!view.layers.has("regions")) return;
    frame.glass = frame.glass.concat(regions.at(view.time));
    regionEdges.clear();
    frame.lines.push(regionEdges);
    for (const region of modifiers) {
      if (!existsAt(region, view.time) || heightsOf(region)[0] > view.cut) continue;
      outline(regionEdges, region, faded(region.color, 0.7), 1);
      frame.labels.push({ position: region.position, text: region.label, color: region.color });
    }
  };
}
