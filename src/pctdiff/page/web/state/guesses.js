// What the files suggest: which sheet, which job, and which columns for a job.
import { absent, listed, rangeOf } from "#state/columns";
import { heldFor, heldIn, OF_A_RULE, only, valuesOf } from "#state/desk";
import { asJob, JOBS } from "#state/jobs";

/** Returns suggestions as jobs, the likeliest first. One that the user has accepted is first, and sure.
 * @param {Desk} desk @param {Suggestion[]} suggestions @returns {Guess[]} */
export function asGuesses(desk, suggestions) {
  const accepted = desk.choices.filter((choice) => choice.key === "guess").map((choice) => choice.value);
  const guesses = suggestions.map(({ command, options, doubt, isSwapped, isEvident = false }) => {
    const id = JSON.stringify([command, options]);
    const guess = { ...asJob(options, command), id, doubt, isSwapped, isEvident };
    return accepted.includes(id) ? { ...guess, doubt: null, isEvident: true } : guess;
  });
  return [...guesses.filter(({ isEvident }) => isEvident), ...guesses.filter(({ isEvident }) => !isEvident)];
}

/** Returns the guesses for a sheet. Where it has no sure one, another file's serves if the headers are the same.
 * @param {Desk} desk @param {Upload} upload @param {Sheet} sheet @returns {Guess[]} */
export function guessesFor(desk, upload, sheet) {
  const own = asGuesses(desk, sheet.suggestions);
  if (isSure(own)) return own;
  const alike = desk.uploads
    .filter((other) => other !== upload)
    .flatMap((other) => other.look?.sheets ?? [])
    .filter((other) => hasSameHeaders(other, sheet));
  const borrowed = alike.map((other) => asGuesses(desk, other.suggestions)).find(isSure);
  return borrowed && !JOBS[borrowed[0].job].takesSeveralTables ? [borrowed[0], ...own] : own;
}

/** @param {Guess[]} guesses */
export function isSure(guesses) {
  return guesses.length > 0 && !guesses[0].doubt;
}

/** @param {Sheet} one @param {Sheet} other */
export function hasSameHeaders(one, other) {
  const headers = (/** @type {Sheet} */ { columns }) => JSON.stringify(columns.map((x) => [x.letter, x.name]));
  return headers(one) === headers(other);
}

/** Returns the sheet to start with: the one that the file opens on, unless only another fits the choices or has a job.
 * @param {Desk} desk @param {Upload} upload @returns {Sheet | undefined} */
export function likeliestSheet(desk, upload) {
  const job = heldIn(desk, { upload }).job?.value;
  /** @type {((sheet: Sheet) => unknown)[]} */
  const wishes = [
    (sheet) => !sheet.isHidden,
    (sheet) => !job || !absent(sheet, JOBS[`${job}`].roles, valuesOf(heldFor(desk, {}, `${job}`))).length,
    (sheet) => isSure(asGuesses(desk, sheet.suggestions)),
    (sheet) => sheet.columns.some((column) => column.isNumeric),
    (sheet) => sheet.isActive,
  ];
  let sheets = upload.look?.sheets ?? [];
  for (const wish of wishes) if (sheets.some(wish)) sheets = sheets.filter(wish);
  return sheets[0];
}

/** @param {Upload} upload @param {unknown} name */
export function sheetNamed(upload, name) {
  return upload.look?.sheets.find((sheet) => sheet.name.toLowerCase() === String(name).trim().toLowerCase());
}

/** Returns what is suggested for a job on a sheet, with a doubt if nothing but the sheet's shape speaks for it.
 * @param {string} job @param {Sheet} sheet @param {Guess[]} guesses @returns {{options: Options, doubt: string | null}} */
export function startFor(job, sheet, guesses) {
  const { layout, roles, command, hasOwnLimits } = JOBS[job];
  const guess = guesses.find((x) => x.job === job) ?? guesses.find((x) => JOBS[x.job].layout === layout);
  if (guess) {
    const isMeant = (/** @type {string} */ key) => key !== "sheet" && (guess.job === job || !OF_A_RULE.includes(key));
    return { options: only(guess.options, isMeant), doubt: guess.doubt };
  }
  const ofOneTable = guesses.find((x) => JOBS[x.job].command === "match" && !JOBS[x.job].takesSeveralTables);
  const kept = only(command === "match" ? (ofOneTable?.options ?? {}) : {}, (key) => roles.some((x) => x.key === key));
  const limit = only(guesses[0]?.options ?? {}, (key) => key === "limit" && !hasOwnLimits);
  const columns = { ...evidentColumns(layout, sheet), ...kept };
  const doubt = Object.keys(columns).length ? "Nothing in the sheet names this job, so its columns are a guess." : null;
  return { options: { ...columns, ...limit }, doubt };
}

/** Returns the columns that a layout would take, as far as the sheet leaves little choice.
 * @param {string} layout @param {Sheet} sheet @returns {Options} */
export function evidentColumns(layout, { columns }) {
  const holding = (/** @type {Column["holds"]} */ kind) => columns.filter((x) => x.holds === kind).map((x) => x.spec);
  const values = holding("values");
  const [first, last] = [values[0], values.at(-1) ?? ""];
  const lone = values.length === 1 ? first : undefined;
  /** @type {Record<string, Options>} */
  const byLayout = {
    pair: values.length === 2 ? { a: first, b: last } : {},
    several: values.length > 1 ? { among: values } : {},
    across: values.length > 1 ? { across: rangeOf([first, last]) } : {},
    series: { b: lone, date: holding("dates")[0] },
    lists: { key: holding("labels")[0], value: last },
    spike: {},
  };
  const evident = byLayout[layout] ?? { value: lone };
  return only(evident, (key) => listed(evident[key]).length > 0);
}
