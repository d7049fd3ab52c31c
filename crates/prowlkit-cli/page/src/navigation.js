// The layer of navmesh, jumps and links, waypoint graphs, and the path that was asked for.

/** @import { Frame } from "#renderer" */
import { Lines, Surfaces } from "#gl";
import { mix, raised } from "#math";
import { BLACK, faded } from "#palette";
import { arc, circle, fan } from "#shapes";
import { epochsOf, existsAt, onNewKey } from "#time";

/** @type {(gl: WebGL2RenderingContext, data: Data) => (frame: Frame, view: View) => void} */
export function navigationLayer(gl, data) {
  const washes = data.floorSwatches.map(({ color }) => new Surfaces(gl, [], faded(color, 0.5)));
  const [edges, crossings, graph, route] = [new Lines(gl), new Lines(gl), new Lines(gl), new Lines(gl)];
  const epochs = data.navmeshes.map((mesh) => epochsOf([...mesh.floors, ...mesh.crossings]));
  const [whenFloorsChange, whenCrossingsChange] = [onNewKey(), onNewKey()];
  /** @type {(stroke: Stroke) => Color} */
  const colorOf = (stroke) => data.strokeSwatches[stroke.swatch].color;
  /** @type {(frame: Frame, stroke: Stroke) => void} */
  const label = (frame, stroke) => {
    const position = raised(mix(stroke.start, stroke.end, 0.5), stroke.arch);
    if (stroke.label) frame.labels.push({ position, text: stroke.label, color: colorOf(stroke) });
  };

  for (const stroke of data.graph) {
    graph.add(arc(stroke), colorOf(stroke), 1.5);
    graph.add(circle(stroke.end, 0.5 * data.stud, 6), colorOf(stroke), 2);
  }
  for (const stroke of data.route) route.add(arc(stroke), faded(BLACK, 0.6), 7);
  for (const stroke of data.route) route.add(arc(stroke), colorOf(stroke), 4);

  /** @type {(floors: Floor[]) => void} */
  function fillFloors(floors) {
    /** @type {number[][]} */
    const triangles = washes.map(() => []);
    edges.clear();
    for (const { corners, relief, swatch } of floors) {
      if (relief) for (const corner of relief) triangles[swatch].push(...corner);
      else fan(corners, triangles[swatch]);
      edges.add([...corners, corners[0]], faded(data.floorSwatches[swatch].color, 0.45), 1);
    }
    for (const [swatch, wash] of washes.entries()) wash.reshape(triangles[swatch]);
  }

  return (frame, view) => {
    frame.routes.push(route);
    for (const stroke of data.route) label(frame, stroke);
    if (view.layers.has("graph")) frame.lines.push(graph);
    const mesh = data.navmeshes[view.navmesh];
    if (!mesh) return;
    const key = `${view.navmesh} ${epochs[view.navmesh](view.time)}`;
    /** @type {(item: Timed) => boolean} */
    const exists = (item) => existsAt(item, view.time);
    if (view.layers.has("navmesh")) {
      whenFloorsChange(key, () => fillFloors(mesh.floors.filter(exists)));
      frame.isGreyed = true;
      frame.washes.push(...washes);
      frame.lines.push(edges);
    }
    if (view.layers.has("crossings")) {
      whenCrossingsChange(key, () => {
        crossings.clear();
        for (const stroke of mesh.crossings.filter(exists)) {
          crossings.add(arc(stroke), faded(colorOf(stroke), 0.85), stroke.label ? 3 : 1.2);
        }
      });
      frame.lines.push(crossings);
      for (const stroke of mesh.crossings) {
        if (stroke.label && exists(stroke) && stroke.start[1] < view.cut) label(frame, stroke);
      }
    }
  };
}
