// The tables of a plan, each with its roles, its grid and its reading.
import { baselineOf, chooseSheet, isOfOneFile, shareSheet, swap } from "#state/choosing";
import { listed } from "#state/columns";
import { sheetNamed } from "#state/guesses";
import { notesOn } from "#state/notes";
import { REFRESH } from "#state/plans";
import { byId, controlOf, fill, keepingFocus, make, notice, originTag, sentence } from "#view/dom";
import { grid, showMarkedColumns } from "#view/grid";
import { question } from "#view/jobs";
import { change, outcomeOf, session } from "#view/live";
import { readingPanel } from "#view/reading";
import { pointerLine, roleButtons } from "#view/roles";

/** @param {Plan} plan */
export function drawSheets(plan) {
  const notes = notesOn(session.desk, plan).map(note);
  const tables = plan.sides.map((_, place) => table(plan, place));
  fill(
    byId("sheets"),
    plan.question && question(plan),
    make("div", { id: "notes" }, ...notes),
    plan.sides.length > 1 && baseline(plan),
    make("div", { id: "tables", className: plan.sides.length > 1 ? "tables several" : "tables" }, ...tables),
  );
  showMarkedColumns(plan);
}

/** @param {Note} note */
function note({ text, isWarning, remedies = [] }) {
  const buttons = remedies.map(({ label, apply }) =>
    make("button", { onclick: () => keepingFocus(() => change(apply), "job") }, label),
  );
  return notice(isWarning ? "warning" : "plain", text, " ", ...buttons);
}

/** @param {Plan} plan */
function baseline(plan) {
  const name = plan.question ? undefined : baselineOf(plan);
  if (!name) return null;
  const onclick = () => change((desk) => swap(desk, plan));
  return make(
    "p",
    { id: "baseline", className: "baseline" },
    make("span", {}, "Baseline: ", make("strong", {}, make("bdi", {}, name))),
    plan.command !== REFRESH && make("button", { id: "swap", onclick }, "⇄ Swap"),
  );
}

/** @param {Plan} plan @param {number} place */
function table(plan, place) {
  const side = plan.sides[place];
  const { upload, sheet } = side;
  if (upload.error) return notice("bad", sentence(upload.error));
  if (!sheet) return notice("plain", `Reading ${upload.name}…`);
  const isAlone = plan.sides.length === 1;
  const reading = readingOf(plan, place);
  const isWholeFile = plan.job === "versions" && !plan.settings.sheet?.value;
  return make(
    "div",
    { id: `table-${place}`, className: "table" },
    make(
      "div",
      { className: "roles" },
      plan.job === "versions" && make("span", { className: "hint" }, place ? "New version:" : "Old version:"),
      !isAlone && !isOfOneFile(plan) && make("h3", {}, make("bdi", {}, upload.name)),
      ...roleButtons(plan, place),
      isAlone && baseline(plan),
      isWholeFile ? make("span", { className: "hint" }, sheetNames(upload)) : sheetList(plan, side, place),
    ),
    plan.job !== "versions" &&
      make(
        "div",
        { className: "grid-and-reading" },
        make("div", { className: "grid-part" }, grid(plan, place, reading), pointerLine(plan, place)),
        readingPanel(plan, place, reading),
      ),
  );
}

/** @param {Upload} upload */
function sheetNames({ look }) {
  return look?.hasSeveralSheets && `Sheets: ${look.sheets.map(({ name }) => name).join(", ")}`;
}

/** Returns how the preview read a table. @param {Plan} plan @param {number} place */
function readingOf(plan, place) {
  const outcome = outcomeOf(plan);
  if (outcome?.readings.length) return outcome.readings[place];
  return outcome?.comparisons.find(({ sheet }) => sheet === plan.sides[place].sheet?.name)?.reading ?? undefined;
}

/** @param {Plan} plan @param {Side} side @param {number} place */
function sheetList(plan, side, place) {
  const { upload, sheet, settings } = side;
  const [named] = listed(settings.sheet?.value);
  const lacking = named && !upload.look?.isText && !sheetNamed(upload, named) ? [named] : [];
  const names = [...(upload.look?.sheets ?? []).map(({ name }) => name), ...lacking];
  if (names.length < 2) return null;
  const id = `sheet-${place}`;
  const onchange = (/** @type {Event} */ event) =>
    change((desk) => chooseSheet(desk, plan, side, controlOf(event).value));
  const isOwn = session.desk.choices.some((choice) => choice.key === "sheet" && choice.upload === upload.id);
  const mayShare = isOwn && plan.sides.length === 1 && session.desk.uploads.length > 1;
  const share = () => keepingFocus(() => change((desk) => shareSheet(desk, side)), id);
  return make(
    "div",
    { id: `${id}-field`, className: "inline sheet-list" },
    make("label", { htmlFor: id }, "Sheet"),
    make(
      "select",
      { id, value: lacking[0] ?? sheet?.name, onchange },
      ...names.map((name) => make("option", { value: name, disabled: lacking.includes(name) }, name)),
    ),
    originTag(settings.sheet?.origin),
    mayShare && make("button", { onclick: share }, "Use in every file"),
  );
}
