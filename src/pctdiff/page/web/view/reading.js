// How a table was read, with a control to overrule each part.
import { chooseCompanions, chooseHeader, setOption } from "#state/choosing";
import { columnNamed, listed } from "#state/columns";
import { REFRESH } from "#state/plans";
import { columnTitle, controlOf, make, originTag } from "#view/dom";
import { change, identityOf, outcomeOf, redraw } from "#view/live";

const LAST_ROW = 1_048_576;
const MOST_NAMED = 6;

/** What was typed into a header's box and cannot be one. @type {{of: string, text: string} | null} */
let mistyped = null;

/** @param {Plan} plan @param {number} place @param {Reading} [reading] */
export function readingPanel(plan, place, reading) {
  const { sheet } = plan.sides[place];
  const sides = (reading?.values ?? []).flatMap(({ side }) => side);
  return make(
    "div",
    { id: `reading-${place}`, className: "reading", role: "group", ariaLabel: `How ${sheet?.name} was read` },
    make("h3", {}, "How it is read"),
    headerBox(plan, place, reading),
    companions(plan, place, reading, "unit", "Units"),
    companions(plan, place, reading, "qualifier", "Qualifiers"),
    sides.length > 0 && make("p", {}, "Debit or credit: ", make("strong", {}, titles(sheet, sides))),
    reading?.limitKeys.length ? make("p", {}, "Limits by: ", make("strong", {}, reading.limitKeys.join(", "))) : null,
    reading && totals(plan, place, reading),
    ...(reading?.passedOver ?? []).map((text) => make("p", { className: "hint" }, `Passed over ${text}.`)),
  );
}

/** @param {Plan} plan @param {number} place @param {Reading} [reading] */
function headerBox(plan, place, reading) {
  const side = plan.sides[place];
  const id = `header-${place}`;
  const given = side.settings.header_row;
  const row = `${given?.value ?? (reading ? reading.header : side.sheet?.header) ?? ""}`;
  const of = `${identityOf(plan)} ${place} ${row}`;
  const fault = mistyped?.of === of ? mistyped : null;
  const onchange = (/** @type {Event} */ event) => {
    const text = controlOf(event).value.trim();
    const isRow = /^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= LAST_ROW;
    mistyped = text && !isRow ? { of, text } : null;
    if (mistyped) redraw();
    else change((desk) => chooseHeader(desk, side, text ? Number(text) : null));
  };
  const box = make("input", {
    id,
    inputMode: "numeric",
    autocomplete: "off",
    placeholder: "none",
    value: fault?.text ?? row,
    disabled: plan.command === REFRESH,
    ariaInvalid: `${Boolean(fault)}`,
    onchange,
  });
  box.setAttribute("aria-describedby", `${id}-fault`);
  return make(
    "div",
    { id: `${id}-field` },
    make("div", { className: "inline" }, make("label", { htmlFor: id }, "Header row"), box, originTag(given?.origin)),
    make("p", { id: `${id}-fault`, className: "failed", role: "alert" }, fault && "Type a row’s number, from 1."),
  );
}

/** @param {Plan} plan @param {number} place @param {Reading | undefined} reading
 * @param {"unit" | "qualifier"} key @param {string} title */
function companions(plan, place, reading, key, title) {
  const { sheet, settings } = plan.sides[place];
  const isGiven = listed(settings[key]?.value).length > 0;
  if (!sheet || (!reading && !isGiven)) return null;
  const values = valuesRead(plan, reading);
  const letters = values.flatMap((value) => value[key]);
  const inHeaders = key === "unit" ? values.flatMap(({ unitInHeader }) => unitInHeader ?? []) : [];
  const found =
    titles(sheet, letters) || (inHeaders.length ? `${[...new Set(inHeaders)].join(", ")}, in the header` : "none");
  const choose = (/** @type {string[] | null} */ specs) => change((desk) => chooseCompanions(desk, plan, key, specs));
  const lists = values.map((value, index) => {
    const onchange = (/** @type {Event} */ event) =>
      choose(specsRead(plan, reading, key).with(plan.sides.length > 1 ? place : index, controlOf(event).value));
    const list = make(
      "select",
      { id: `${key}-${place}-${index}`, value: specIn(sheet, value[key]), onchange },
      make("option", { value: "none" }, "None"),
      ...sheet.columns
        .filter((x) => x.holds !== "values")
        .map((x) => make("option", { value: x.spec }, `${x.letter}: ${columnTitle(x)}`)),
    );
    return make("label", { className: "field" }, `Of “${titles(sheet, [value.column])}”`, list);
  });
  return make(
    "details",
    { id: `${key}-${place}` },
    make(
      "summary",
      {},
      `${title}: `,
      make("strong", {}, reading ? found : `${settings[key].value}`),
      " ",
      isGiven && originTag(settings[key].origin),
    ),
    ...lists,
    isGiven && plan.command !== REFRESH && make("button", { onclick: () => choose(null) }, "Find them again"),
  );
}

/** Returns the values that may each have a companion of their own. @param {Plan} plan @param {Reading} [reading] */
function valuesRead({ command, job }, reading) {
  return (reading?.values ?? []).slice(0, command === "match" || job === "series" ? 1 : undefined);
}

/** Returns the companion that each value has now, over all tables.
 * @param {Plan} plan @param {Reading | undefined} reading @param {"unit" | "qualifier"} key */
function specsRead(plan, reading, key) {
  const readings = plan.sides.length > 1 ? (outcomeOf(plan)?.readings ?? []) : [reading];
  return readings.flatMap((own, place) => valuesRead(plan, own).map((x) => specIn(plan.sides[place].sheet, x[key])));
}

/** @param {Sheet | undefined} sheet @param {string[]} letters */
function specIn(sheet, [letter]) {
  return (sheet && letter && columnNamed(sheet, `${letter}:${letter}`)?.spec) || "none";
}

/** @param {Sheet | undefined} sheet @param {string[]} letters */
function titles(sheet, letters) {
  const nameOf = (/** @type {string} */ letter) => sheet?.columns.find((x) => x.letter === letter)?.name;
  return [...new Set(letters)].map((letter) => nameOf(letter) || `column ${letter}`).join(", ");
}

/** @param {Plan} plan @param {number} place @param {Reading} reading */
function totals(plan, place, { totals }) {
  const checked = plan.settings.totals?.value === "judge";
  if (!totals.length && !checked) return make("p", {}, "Totals: ", make("strong", {}, "none"));
  const rows = totals.length > MOST_NAMED ? `${totals.slice(0, MOST_NAMED).join(", ")}, …` : totals.join(", ");
  const onchange = () => change((desk) => setOption(desk, plan, "totals", checked ? "skip" : "judge"));
  return make(
    "div",
    { id: `totals-${place}` },
    totals.length > 0 && make("p", {}, "Totals: ", make("strong", {}, `${totals.length > 1 ? "rows" : "row"} ${rows}`)),
    make("label", { className: "tick" }, make("input", { type: "checkbox", checked, onchange }), "Judge totals too"),
  );
}
