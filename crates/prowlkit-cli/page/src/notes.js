// The list of findings and events. Choosing one goes to its time and place.

import { byId, element } from "#dom";
import { css, NOTES } from "#palette";
import { clock } from "#time";

const MOST_NOTES = 500;

/** @type {(data: Data, visit: (note: Note) => void) => void} */
export function listNotes(data, visit) {
  const isReplay = data.duration > 0;
  /** @type {(note: Note) => number} */
  const rank = (note) => (isReplay ? Object.keys(NOTES).indexOf(note.kind) : 0);
  const rows = data.notes
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, MOST_NOTES)
    .map((note) => {
      const when = note.time === undefined ? [] : [element("time", {}, clock(note.time))];
      const who =
        note.actor === undefined || note.kind === "failure" ? "" : `${data.actors[note.actor].name} `;
      const row = element(
        "button",
        { className: "note", onclick: () => visit(note) },
        ...when,
        who,
        note.text,
      );
      row.style.borderColor = css(NOTES[note.kind]);
      return row;
    });
  const rest = data.notes.length - rows.length;
  const panel = byId("notes", HTMLElement);
  panel.hidden = rows.length === 0;
  panel.append(
    element("h2", {}, isReplay ? "Events" : "Findings"),
    ...rows,
    rest > 0 ? `and ${rest} more` : "",
  );
}
