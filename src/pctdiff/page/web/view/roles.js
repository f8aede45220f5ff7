// Giving a column its role takes two clicks, one on each, in either order. So a stray click changes nothing.
import { assign, clearRole, columnsOf, setOption } from "#state/choosing";
import { specsOf } from "#state/columns";
import { JOBS } from "#state/jobs";
import { REFRESH, unfilledRoles } from "#state/plans";
import { columnTitle, keepingFocus, make, originTag } from "#view/dom";
import { change, identityOf, redraw } from "#view/live";

const MOST_NAMED = 4;

/** The first of the two clicks. @type {{of: string, place: number, role?: Role, letter?: string} | null} */
let pointer = null;

/** @param {Plan} plan @param {number} place */
function pointerAt(plan, place) {
  if (pointer?.of !== identityOf(plan)) pointer = null;
  return pointer?.place === place ? pointer : null;
}

/** Returns the role that a click on a column gives: the pressed one, or else one that still lacks a column.
 * @param {Plan} plan @param {number} place */
function waitingRole(plan, place) {
  if (plan.command === REFRESH) return undefined;
  return pointerAt(plan, place)?.role ?? unfilledRoles(JOBS[plan.job], plan.sides[place])[0];
}

/** Returns the letter of the column that waits for a role. @param {Plan} plan @param {number} place */
export function pickedLetter(plan, place) {
  return pointerAt(plan, place)?.letter;
}

/** @param {Plan} plan @param {number} place @param {Column} column */
export function clickColumn(plan, place, column) {
  const role = waitingRole(plan, place);
  const here = { of: identityOf(plan), place };
  if (role) {
    pointer = role.isMany ? { ...here, role } : null;
    change((desk) => assign(desk, plan, plan.sides[place], role, column));
  } else {
    pointer = pickedLetter(plan, place) === column.letter ? null : { ...here, letter: column.letter };
    redraw();
  }
}

/** @param {Plan} plan @param {number} place */
export function roleButtons(plan, place) {
  const side = plan.sides[place];
  const { roles } = JOBS[plan.job];
  const buttons = roles.map((role, index) => {
    const isWaiting = role === waitingRole(plan, place);
    const onclick = () => {
      pointer = pointerAt(plan, place)?.role === role ? null : { of: identityOf(plan), place, role };
      redraw();
    };
    const disabled = plan.command === REFRESH;
    return make(
      "button",
      { id: `role-${place}-${index}`, className: `role role-${index}`, ariaPressed: `${isWaiting}`, disabled, onclick },
      make("span", { className: "tag" }, role.title),
      " ",
      namesOf(side, role) || (role.fewest === 0 ? "none" : "not chosen"),
    );
  });
  const origins = new Set(roles.map(({ key }) => side.settings[key]).flatMap((x) => (x?.value ? [x.origin] : [])));
  return [...buttons, origins.size === 1 && originTag([...origins][0])];
}

/** @param {Side} side @param {Role} role */
function namesOf(side, role) {
  const columns = [...new Set(columnsOf(side, role))];
  const specs = side.sheet ? specsOf(side.sheet, role, side.settings[role.key]?.value) : [];
  const names = columns.length ? columns.map(columnTitle) : specs;
  return names.length > MOST_NAMED ? `${names[0]} … ${names.at(-1)} (${names.length})` : names.join(", ");
}

/** Says what the next click does, or offers the roles for the column that was clicked.
 * @param {Plan} plan @param {number} place */
export function pointerLine(plan, place) {
  const side = plan.sides[place];
  const role = waitingRole(plan, place);
  const column = side.sheet?.columns.find(({ letter }) => letter === pickedLetter(plan, place));
  const line = (/** @type {import("#view/dom").Child[]} */ ...parts) =>
    make("div", { id: `pointer-${place}`, className: "pointer", role: "status" }, ...parts);
  if (plan.command === REFRESH) return line();
  if (column) return line(`Use “${columnTitle(column)}” as`, ...offers(plan, place, column));
  if (!role) return line("Click a column to give it a role, or a row’s number to make it the header.");
  const end = (/** @type {(desk: Desk) => void} */ apply) => finish(apply, `role-${place}-0`);
  return line(
    role.isMany
      ? `Click columns to add them to “${role.title}”, or to take them out.`
      : `Click the column for “${role.title}”.`,
    role.fewest === 0 && make("button", { onclick: () => end((desk) => clearRole(desk, plan, side, role)) }, "None"),
    role.isMany && pointerAt(plan, place) && make("button", { onclick: () => end(() => {}) }, "Done"),
  );
}

/** @param {Plan} plan @param {number} place @param {Column} column */
function offers(plan, place, column) {
  const side = plan.sides[place];
  const { roles, shows } = JOBS[plan.job];
  const offer = (/** @type {string} */ words, /** @type {(desk: Desk) => void} */ apply) =>
    make("button", { onclick: () => finish(apply, `column-${place}-${column.letter}`) }, words);
  const ofRoles = roles.flatMap((role) => {
    const others = columnsOf(side, role);
    const hasIt = others.includes(column);
    const toggle = (/** @type {Desk} */ desk) => assign(desk, plan, side, role, column, true);
    if (hasIt) return (role.isMany || others.length > 1) && offer(`Not “${role.title}”`, toggle);
    return [
      offer(role.title, (desk) => assign(desk, plan, side, role, column)),
      role.mayRepeat && others.length > 0 && offer(`Another “${role.title}”`, toggle),
    ];
  });
  const isFree = column.isNumeric && !roles.some((role) => columnsOf(side, role).includes(column));
  const limits = Object.entries({ limit: "Limit", low: "Lowest that passes", high: "Highest that passes" })
    .filter(([key]) => isFree && shows.includes(key))
    .map(([key, words]) => offer(words, (desk) => setOption(desk, plan, key, column.spec)));
  return [...ofRoles, ...limits];
}

/** @param {(desk: Desk) => void} apply @param {string} next the control to go on from */
function finish(apply, next) {
  pointer = null;
  keepingFocus(() => change(apply), next);
}
