// The top of a sheet, with its columns marked by their roles and by how they were read.
import { chooseHeader, columnsOf } from "#state/choosing";
import { columnsNamed } from "#state/columns";
import { JOBS } from "#state/jobs";
import { REFRESH } from "#state/plans";
import { make, notice } from "#view/dom";
import { change, identityOf } from "#view/live";
import { clickColumn, pickedLetter } from "#view/roles";

/** @param {Plan} plan @param {number} place @param {Reading} [reading] */
export function grid(plan, place, reading) {
  const side = plan.sides[place];
  const { sheet } = side;
  if (!sheet?.rows.length) return notice("plain", "This sheet is empty.");
  const { roles } = JOBS[plan.job];
  const held = roles.map((role) => columnsOf(side, role));
  const inRange = plan.job === "across" ? columnsNamed(sheet, `${side.settings.across?.value}`) : [];
  const columns = sheet.columns.map((column) => {
    const role = held.findIndex((columns) => columns.includes(column));
    const tag = roles[role]?.title ?? readAs(column, reading);
    const classes = [
      role >= 0 ? `role-${role}` : tag && "companion",
      role < 0 && inRange.includes(column) && "role-0",
      column.isNumeric && "figure",
      column.letter === pickedLetter(plan, place) && "picked",
    ];
    const onclick = () => clickColumn(plan, place, column);
    return { column, tag, hasRole: role >= 0, className: classes.filter(Boolean).join(" "), onclick };
  });
  const head = columns.map(({ column, tag, hasRole, className, onclick }) => {
    const button = make(
      "button",
      { id: `column-${place}-${column.letter}`, ariaPressed: `${hasRole}`, onclick },
      tag && make("span", { className: "tag" }, tag),
      ` ${column.letter} `,
      make("span", { className: "unseen" }, column.name),
    );
    return make("th", { scope: "col", className }, button);
  });
  const body = sheet.rows.map(({ number, cells }) => {
    const onclick = plan.command === REFRESH ? null : () => change((desk) => chooseHeader(desk, side, number));
    return make(
      "tr",
      { className: rowKind(number, reading ? reading.header : sheet.header, reading) },
      make("th", { scope: "row", onclick }, `${number}`),
      ...columns.map(({ className, onclick }, n) => make("td", { className, onclick, title: cells[n] }, cells[n])),
    );
  });
  const corner = make("th", { scope: "col" }, make("span", { className: "unseen" }, "Row"));
  return make(
    "div",
    { id: `grid-${place}`, className: "scroll grid", tabIndex: 0, role: "group", ariaLabel: `Sheet ${sheet.name}` },
    make("table", {}, make("thead", {}, make("tr", {}, corner, ...head)), make("tbody", {}, ...body)),
  );
}

/** Returns what a run took a column for, besides the roles. @param {Column} column @param {Reading} [reading] */
function readAs({ letter }, reading) {
  const values = reading?.values ?? [];
  if (values.some(({ unit }) => unit.includes(letter))) return "Units";
  if (values.some(({ qualifier }) => qualifier.includes(letter))) return "Qualifiers";
  if (values.some(({ side }) => side.includes(letter))) return "Debit or credit";
  return reading?.limitColumns.includes(letter) && "Limit";
}

/** @param {number} number @param {number | null} header @param {Reading} [reading] */
function rowKind(number, header, reading) {
  if (number === header) return "header";
  if (reading?.totals.includes(number)) return "total";
  return number < (header ?? 0) ? "above" : "";
}

let scrolledFor = "";

/** Scrolls a new sheet to its header and its marked columns, which may lie out of sight. @param {Plan} plan */
export function showMarkedColumns(plan) {
  if (scrolledFor === identityOf(plan)) return;
  scrolledFor = identityOf(plan);
  for (const box of document.querySelectorAll(".grid")) {
    box.scrollTo(0, 0);
    const { right, bottom } = box.getBoundingClientRect();
    const last = [...box.querySelectorAll("thead [aria-pressed=true]")].at(-1)?.getBoundingClientRect();
    const lowest = (
      box.querySelector(".header + tr + tr + tr") ?? box.querySelector(".header")
    )?.getBoundingClientRect();
    // The reading's tags come later, and widen the columns.
    const left = last && last.right > right ? last.right - right + last.width / 2 : 0;
    box.scrollTo(left, lowest ? lowest.bottom - bottom : 0);
  }
}
