// The panel that describes the chosen NPC at this moment, or the chosen part.

/** @import { Cast } from "#cast" */
import { byId, chip, element } from "#dom";
import { clock, onNewKey } from "#time";

const MOST_CHANGES = 5;

/** @type {(numbers: number[]) => string} */
const listed = (numbers) => numbers.map((number) => String(Number(number.toFixed(1)))).join(", ");

/** @type {(rows: string[][]) => HTMLElement} */
function table(rows) {
  return element(
    "dl",
    {},
    ...rows.flatMap(([key, value]) => [element("dt", {}, key), element("dd", {}, value)]),
  );
}

/** @type {(title: string, ...content: Node[]) => Node[]} */
const section = (title, ...content) => [element("h2", {}, title), ...content];

/** @type {(part: Part) => Node[]} */
function describePart(part) {
  const rows = [
    ["Name", part.name],
    ["Material", part.label],
    ["Centre", listed(part.position)],
    ["Size", listed(part.scale.map((half) => half * 2))],
    ["Collides", part.collides ? "yes" : "no"],
  ];
  return section("Part", table(rows));
}

/** @type {(cast: Cast, index: number, time: number) => Node[]} */
function describeActor(cast, index, time) {
  const figure = cast.figure(index, time);
  if (!figure) return [element("p", {}, "Not in the world at this moment.")];
  const { actor, state, color, position } = figure;
  const reason = cast.textAt(actor.reasons, time);
  const facts = actor.facts.map(([key, rows]) => [key, cast.textAt(rows, time)]).filter(([, value]) => value);
  const history = cast
    .changes(actor.states)
    .filter(([start, state]) => state && start <= time + 0.0005)
    .slice(-MOST_CHANGES)
    .map(([start, state]) => [clock(start), state]);
  const staleness = cast.data.factInterval > 0.5 ? `, up to ${cast.data.factInterval} s old` : "";
  const label = state || (actor.isPlayer ? "Player" : "No state");
  return [
    element("p", { id: "state" }, chip({ label, color })),
    element("p", { id: "position" }, `at ${listed(position)}`),
    ...(reason ? section("Why", element("p", { id: "reason" }, reason)) : []),
    ...(facts.length > 0 ? section(`Blackboard${staleness}`, table(facts)) : []),
    ...(history.length > 1 ? section("Latest states", table(history.reverse())) : []),
  ];
}

/** @type {(cast: Cast, view: View, change: Change) => () => void} */
export function inspector(cast, view, change) {
  const { actors } = cast.data;
  const [choice, follow] = [byId("actor", HTMLSelectElement), byId("follow", HTMLInputElement)];
  const whenSubjectChanges = onNewKey();
  for (const [index, actor] of actors.entries()) choice.add(new Option(actor.name, String(index)));
  choice.onchange = () => change({ actor: choice.value ? Number(choice.value) : undefined, part: undefined });
  follow.onchange = () => change({ following: follow.checked });
  byId("chooser", HTMLElement).hidden = actors.length === 0;

  return () => {
    const { actor, part, time } = view;
    byId("inspector", HTMLElement).hidden = actors.length === 0 && !part;
    follow.checked = view.following;
    follow.disabled = actor === undefined;
    whenSubjectChanges(part ?? `${actor} ${time}`, () => {
      choice.selectedIndex = (actor ?? -1) + 1;
      const hint = [
        element("p", { className: "hint" }, "Click an NPC to see what it knows, and why it acts."),
      ];
      const content = part
        ? describePart(part)
        : actor === undefined
          ? hint
          : describeActor(cast, actor, time);
      byId("details", HTMLElement).replaceChildren(...content);
    });
  };
}
