// Holds the view, and redraws the picture and the panels when it changes.

/** @import { Figure } from "#cast" */
import { readAddress, writeAddress } from "#address";
import { Camera } from "#camera";
import { Cast } from "#cast";
import { cutToShow, figureUnder } from "#choose";
import { attachControls } from "#controls";
import { byId } from "#dom";
import { figureLayer } from "#figures";
import { castRay } from "#geometry";
import { inspector } from "#inspector";
import { drawLabels } from "#labels";
import { levelLayer } from "#level";
import { load } from "#load";
import { add, distance, times } from "#math";
import { navigationLayer } from "#navigation";
import { listNotes } from "#notes";
import { placeLayer } from "#places";
import { Frame, Renderer } from "#renderer";
import { sidebar } from "#sidebar";
import { sightLayer } from "#sight";
import { signalLayer } from "#signals";
import { onNewKey } from "#time";
import { timeline } from "#timeline";

/** More jumps than this hide the level, so their layer starts switched off. */
const MOST_CROSSINGS_SHOWN = 400;

/** @type {(cast: Cast) => View} */
function firstView(cast) {
  const { data } = cast;
  const isReplay = data.duration > 0;
  /** @type {Set<Layer>} */
  const layers = new Set(["regions", "places", "graph", "paths", "sight", "noises", "labels"]);
  if (!isReplay) layers.add("navmesh");
  if (!isReplay && (data.navmeshes[0]?.crossings.length ?? 0) <= MOST_CROSSINGS_SHOWN)
    layers.add("crossings");
  const view = {
    time: 0,
    playing: false,
    speed: 1,
    layers,
    navmesh: 0,
    following: false,
    ...readAddress(data),
  };
  const subjects = data.spot ? [data.spot] : cast.figures(view.time).map(({ position }) => position);
  return { ...view, cut: cutToShow(data, view.time, subjects) };
}

/** @type {(data: Data) => void} */
function show(data) {
  const cast = new Cast(data);
  const view = firstView(cast);
  const screen = byId("labels", HTMLCanvasElement);
  const camera = new Camera(screen, data.stud);
  const renderer = new Renderer(byId("picture", HTMLCanvasElement), data.stud);
  const { gl } = renderer;
  const layers = [
    figureLayer(gl, cast),
    ...[levelLayer, navigationLayer, sightLayer, placeLayer].map((layer) => layer(gl, data)),
  ];
  const signals = signalLayer(gl, data);
  const panels = [sidebar, timeline, inspector].map((panel) => panel(cast, view, change));
  /** @type {Figure[]} */
  let figures = [];
  const whenFollowedMoves = onNewKey();
  let isDrawPending = false;
  let lastDrawn = 0;
  let addressTimer = 0;

  /** @type {Change} */
  function change(changes) {
    if (changes.playing) lastDrawn = performance.now();
    Object.assign(view, changes);
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => writeAddress(data, view), 300);
    if (!isDrawPending) requestAnimationFrame(draw);
    isDrawPending = true;
  }

  function advance() {
    const now = performance.now();
    if (view.playing) {
      const time = Math.min(view.time + (view.speed * (now - lastDrawn)) / 1000, data.duration);
      change({ time });
      view.playing = time < data.duration;
    }
    lastDrawn = now;
    const followed = view.following && view.actor !== undefined && cast.figure(view.actor, view.time);
    if (followed) follow(followed.position);
  }

  /** @type {(position: Vec) => void} */
  function follow(position) {
    camera.target = position;
    whenFollowedMoves(position.map((value) => Math.round((2 * value) / data.headroom)).join(), () => {
      const above = view.cut - position[1];
      const isOnAnotherFloor = above < data.headroom / 2 || above > data.headroom * 1.5;
      if (isOnAnotherFloor) view.cut = cutToShow(data, view.time, [position]);
    });
  }

  function draw() {
    isDrawPending = false;
    advance();
    for (const refresh of panels) refresh();
    camera.settle();
    figures = cast
      .figures(view.time)
      .filter(({ index, position }) => index === view.actor || position[1] < view.cut)
      .map((figure) => ({
        figure,
        rank: figure.index === view.actor ? -1 : distance(figure.position, camera.target),
      }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ figure }) => figure);
    const frame = new Frame();
    signals(frame, view, camera.distance);
    for (const layer of layers) layer(frame, view, figures);
    renderer.draw(frame, camera, view.cut);
    drawLabels(screen, camera, frame.labels);
    document.body.ariaBusy = "false";
  }

  attachControls(screen, camera, change, (x, y, isDouble) => {
    const figure = figureUnder(figures, camera, x, y);
    if (figure) {
      if (isDouble) camera.closeInOn(figure.position);
      return change({ actor: figure.index, part: undefined, following: isDouble });
    }
    const direction = camera.directionThrough(x, y);
    const { part, reach } = castRay(data, view.time, view.cut, camera.pose.eye, direction);
    if (part && isDouble) camera.closeInOn(add(camera.pose.eye, times(direction, reach)));
    change({ actor: undefined, part, following: false });
  });
  listNotes(data, ({ time = view.time, actor, position }) => {
    const place = position ?? (actor === undefined ? undefined : cast.figure(actor, time)?.position);
    if (place) camera.closeInOn(place);
    change({
      time,
      actor,
      part: undefined,
      playing: false,
      cut: place ? cutToShow(data, time, [place]) : view.cut,
    });
  });
  byId("reset", HTMLButtonElement).onclick = () => {
    camera.frame(data.focus);
    change({ following: false });
  };
  addEventListener("hashchange", () => change(readAddress(data)));
  new ResizeObserver(() => change({})).observe(screen);
  camera.frame(data.focus);
}

try {
  show(await load());
} catch (error) {
  byId("status", HTMLElement).textContent = `This page cannot be shown: ${error}`;
  throw error;
}
