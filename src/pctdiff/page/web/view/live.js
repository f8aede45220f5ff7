// The one session of the page, for the parts that draw it.
import { declared } from "#engine/assets";
import { call, cancel } from "#engine/engine";
import { Session } from "#state/session";
import { tell } from "#view/dom";

/** @type {(part?: "progress") => void} */
let draw = () => {};

export const session = new Session(declared.options, { call, cancel }, (part) => draw(part));

/** @param {typeof draw} listener */
export function onRedraw(listener) {
  draw = listener;
}

/** Draws again after a change that is the screen's alone. */
export function redraw() {
  draw();
}

/** Makes a change that the user asked for. The last message is then out of date. @param {(desk: Desk) => void} apply */
export function change(apply) {
  tell();
  session.change(apply);
}

/** The last preview stays on the screen, dimmed, while the next one of the same tables is worked out.
 * @type {{of: string, outcome: FileOutcome} | null} */
let last = null;

/** Returns the outcome to show for a plan, if there is one. @param {Plan} plan */
export function outcomeOf(plan) {
  const { preview, isBusy } = session;
  const of = identityOf(plan);
  if (preview || !isBusy) last = preview?.value && !preview.error ? { of, outcome: preview.value } : null;
  return last?.of === of ? last.outcome : null;
}

/** Returns a text that changes with a plan's job, files or sheets. @param {Plan} plan */
export function identityOf({ job, sides }) {
  return JSON.stringify([job, sides.map(({ upload, sheet }) => [upload.id, sheet?.name])]);
}
