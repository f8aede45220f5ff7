// What the user should know of a plan before trusting its result, each with the click that settles it.
import {
  acceptGuess,
  chooseJob,
  chooseSheet,
  columnsOf,
  confirmColumns,
  setOption,
  setRefresh,
  useSuggestion,
} from "#state/choosing";
import { listed } from "#state/columns";
import { heldIn } from "#state/desk";
import { isSure, likeliestSheet, sheetNamed } from "#state/guesses";
import { JOBS } from "#state/jobs";
import { absentColumns, REFRESH } from "#state/plans";
import { filesGuesses } from "#state/tables";

const LISTING = new Intl.ListFormat("en-GB");
const MOST_NAMED = 5;

/** @param {Desk} desk @param {Plan} plan @returns {Note[]} */
export function notesOn(desk, plan) {
  const [{ upload, sheet }] = plan.sides;
  if (!sheet || plan.question) return [];
  const confirming = { label: "The columns are right", apply: () => confirmColumns(desk, plan) };
  const notes = [
    plan.doubt && { text: plan.doubt, isWarning: true, remedies: [confirming] },
    onAbsentColumns(desk, plan) || onLetters(desk, plan) || onAnotherJob(desk, plan),
    ...(plan.sides.length > 1 ? [] : ofOneFile(desk, plan, upload, sheet)),
  ];
  return /** @type {Note[]} */ (notes.filter(Boolean));
}

/** @param {Desk} desk @param {Plan} plan @param {Upload} upload @param {Sheet} sheet */
function ofOneFile(desk, plan, upload, sheet) {
  return [
    onRecipesSheet(desk, plan) || onOtherSheets(desk, plan, upload, sheet),
    upload.look?.remark && { text: upload.look.remark, isWarning: true },
    onEarlierResults(desk, plan, upload),
    plan.settings.pairs?.value && { text: "The recipe names the pairs of columns. Choosing a column replaces them." },
    onFilesTogether(desk, plan),
    onFurtherJob(desk, plan),
  ];
}

/** @param {Desk} desk @param {Plan} plan @param {string} label */
function backToSuggestion(desk, plan, label) {
  return isSure(plan.guesses) ? [{ label, apply: () => useSuggestion(desk, plan, plan.guesses[0]) }] : [];
}

/** @param {Desk} desk @param {Plan} plan */
function onAbsentColumns(desk, plan) {
  const names = absentColumns(plan);
  if (!names.length) return null;
  const remedies = backToSuggestion(desk, plan, "Use the suggested columns");
  return { text: `No column here is called ${quoted(names)}.`, isWarning: true, remedies };
}

/** A letter that was right for one file may stand for anything in the next. @param {Desk} desk @param {Plan} plan */
function onLetters(desk, plan) {
  const [side] = plan.sides;
  const roles = JOBS[plan.job].roles.filter(({ key }) => side.settings[key]?.origin === "recipe");
  const specs = roles.flatMap(({ key }) => listed(side.settings[key].value));
  const suggested = roles.flatMap(({ key }) => listed(plan.guesses[0]?.options[key]));
  const unexpected = roles
    .flatMap((role) => columnsOf(side, role))
    .filter(({ letter, name }) => name && (specs.includes(letter) || specs.includes(`${letter}:${letter}`)))
    .filter(({ spec }) => !suggested.includes(spec));
  if (!unexpected.length) return null;
  const named = LISTING.format(unexpected.map(({ letter, name }) => `${letter} is “${name}”`));
  const remedies = backToSuggestion(desk, plan, "Use the suggested columns");
  return { text: `The recipe gives columns by letter. Here ${named}.`, isWarning: true, remedies };
}

/** @param {Desk} desk @param {Plan} plan */
function onAnotherJob(desk, plan) {
  const job = plan.guesses[0]?.job;
  if (plan.jobOrigin !== "chosen" || !isSure(plan.guesses) || [plan.job, "other"].includes(job)) return null;
  return { text: `The data look like “${JOBS[job].title}”.`, remedies: backToSuggestion(desk, plan, "Use that job") };
}

/** A lab's table may have duplicates and spikes, and a run checks one of them. @param {Desk} desk @param {Plan} plan */
function onFurtherJob(desk, plan) {
  const byTitle = new Map(plan.guesses.toReversed().flatMap((guess) => (guess.doubt ? [] : [[titleOf(guess), guess]])));
  if (plan.jobOrigin !== "suggested" || byTitle.size < 2) return null;
  byTitle.delete(titleOf(plan.guesses[0]));
  const remedies = [...byTitle]
    .reverse()
    .map(([label, guess]) => ({ label, apply: () => acceptGuess(desk, plan, guess) }));
  return { text: "The sheet also has data for:", remedies };
}

/** Returns a guess's job, with the columns that it compares. @param {Guess} guess */
export function titleOf({ job, options }) {
  const names = ["a", "b", "among", "across", "value", "by"].flatMap((key) => listed(options[key]));
  return [JOBS[job].title, names.join(", ")].filter(Boolean).join(": ");
}

/** @param {Desk} desk @param {Plan} plan */
function onRecipesSheet(desk, plan) {
  const [side] = plan.sides;
  const usual = likeliestSheet(desk, side.upload);
  const { origin, value } = plan.settings.sheet ?? {};
  const names = listed(value);
  if (origin !== "recipe" || !usual || names.some((name) => sheetNamed(side.upload, name) === usual)) return null;
  if (side.upload.look?.isText) return null;
  const remedies = [{ label: `Check “${usual.name}”`, apply: () => chooseSheet(desk, plan, side, usual.name) }];
  return { text: `The recipe checks the sheet ${quoted(names)}, and not “${usual.name}”.`, isWarning: true, remedies };
}

/** @param {Desk} desk @param {Plan} plan @param {Upload} upload @param {Sheet} sheet */
function onOtherSheets(desk, plan, upload, sheet) {
  const { all_sheets, pairs } = plan.settings;
  if (all_sheets?.value || pairs?.value) return null;
  const checked = listed(plan.settings.sheet?.value).map((name) => sheetNamed(upload, name));
  const isChecked = (/** @type {Sheet} */ other) =>
    other === sheet || (plan.command === REFRESH ? other.remembered.length > 0 : checked.includes(other));
  const others = (upload.look?.sheets ?? []).filter((x) => !isChecked(x) && !x.isHidden && x.suggestions.length);
  if (!others.length) return null;
  const all = { label: "Check all sheets", apply: () => setOption(desk, plan, "all_sheets", true) };
  const text = `Not checked: the ${others.length > 1 ? "sheets" : "sheet"} ${quoted(others.map(({ name }) => name))}.`;
  return { text, remedies: plan.command === "annotate" ? [all] : [] };
}

/** @param {Desk} desk @param {Plan} plan @param {Upload} upload */
function onEarlierResults(desk, plan, upload) {
  if (plan.command === REFRESH) {
    const remedies = [{ label: "Compare other columns", apply: () => setRefresh(desk, plan, false) }];
    return {
      text: "This workbook has results from pctdiff. They are refreshed, with the settings that it remembers.",
      remedies,
    };
  }
  if (!upload.look?.sheets.some((sheet) => sheet.remembered.length)) return null;
  const remedies = [{ label: "Refresh them all instead", apply: () => setRefresh(desk, plan, true) }];
  return {
    text: "This workbook has earlier results. Only those of these columns are renewed.",
    isWarning: true,
    remedies,
  };
}

/** @param {Desk} desk @param {Plan} plan */
function onFilesTogether(desk, plan) {
  const [guess] = filesGuesses(desk);
  if (desk.uploads.length < 2 || !guess) return null;
  const hasJob = heldIn(desk, {}).job;
  const apply = () => (hasJob ? chooseJob(desk, plan, guess.job) : acceptGuess(desk, plan, guess));
  const label = guess.job === "versions" ? "Compare them as two versions" : "Pair their rows instead";
  return { text: "Each file is checked on its own.", remedies: [{ label, apply }] };
}

/** @param {string[]} names */
function quoted(names) {
  const shown = [...new Set(names)].map((name) => `“${name}”`);
  const rest = shown.splice(MOST_NAMED);
  return LISTING.format(rest.length ? [...shown, `${rest.length} more`] : shown);
}
