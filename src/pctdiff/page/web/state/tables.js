// The plan of a job that takes several tables: lists to pair, or two versions. Each table has its own sheet, header
// row and columns, and the first is the baseline.
import { columnNamed, columnsNamed, joined, listed, sideOf } from "#state/columns";
import { heldFor, heldIn, only, withOrigin } from "#state/desk";
import { asGuesses, evidentColumns, isSure, likeliestSheet, sheetNamed } from "#state/guesses";
import { JOBS } from "#state/jobs";

export const OF_EACH_TABLE = ["key", "value", "unit", "qualifier"];
const MOST_FILES_RELATED = 5; // more than that are a batch, unless the user says otherwise

/** Returns the tables about which the engine is to be asked how they belong together, in no chosen order.
 * @param {Desk} desk @returns {Table[]} */
export function tablesToRelate(desk) {
  const { uploads } = desk;
  const job = JOBS[`${heldIn(desk, { upload: uploads[0] }).job?.value}`];
  if (uploads.some((upload) => !upload.look)) return [];
  if (uploads.length > MOST_FILES_RELATED && !job?.takesSeveralTables) return [];
  if (uploads.length === 1 && job && !job.takesSeveralTables) return [];
  const tables = tablesOf(desk, uploads).filter(hasSheet);
  if (uploads.length === 1 && !job && !heldIn(desk, tables[0] ?? {}).sheets) return [];
  return tables.length > 1 ? tables : [];
}

/** Returns what tells one question about tables from another. @param {Table[]} tables */
export function relationKey(tables) {
  return JSON.stringify(tables.map(({ upload, sheet }) => [upload.id, upload.lookKey, sheet.name]));
}

/** Returns what the engine suggests for the tables together, once it has answered. @param {Desk} desk */
export function filesGuesses(desk) {
  const isCurrent = desk.relation?.key === relationKey(tablesToRelate(desk));
  return asGuesses(desk, isCurrent && desk.relation ? desk.relation.suggestions : []);
}

/** @param {Desk} desk @param {Upload[]} uploads @param {Setting} chosenJob @param {Guess[]} guesses @returns {Plan} */
export function planOfTables(desk, uploads, chosenJob, guesses) {
  const job = `${chosenJob.value}`;
  const tables = tablesOf(desk, uploads);
  const fitting = uploads.length === desk.uploads.length ? filesGuesses(desk) : [];
  const guess = [...guesses.filter((x) => namesSheets(x, tables)), ...fitting].find((x) => x.job === job);
  const isFromRecipe = desk.recipe?.layout === JOBS[job].layout;
  const suggestedOrder = guess?.isSwapped ? tables.toReversed() : tables;
  const ordered = uploads.length > 1 ? inOrder(desk, job, suggestedOrder) : sheetsInOrder(desk, tables, suggestedOrder);

  const sides = ordered.map((table, place) => {
    const suggested = isFromRecipe ? {} : columnsFor(table, guess, suggestedOrder.indexOf(table));
    const side = sideFor(desk, job, table, place, job === "lists" ? suggested : {});
    const naming = (uploads.length === 1 && heldSheets(desk, side.upload)) || side.settings.sheet;
    return { ...side, settings: { ...side.settings, sheet: sheetSetting(side, naming, place) } };
  });
  const given = isFromRecipe ? {} : { ...guess?.options, ...uploads[0].suggests };
  const suggested = only(given, (key) => !["sheet", ...OF_EACH_TABLE].includes(key));
  const isAsked = chosenJob.origin === "suggested" && !isSure(guesses);
  return {
    job,
    jobOrigin: chosenJob.origin,
    command: JOBS[job].command,
    sides,
    settings: { ...withOrigin(suggested, "suggested"), ...heldFor(desk, {}, job), ...ofAllSides(job, sides) },
    suggested: Object.keys(suggested),
    guesses,
    question: isAsked ? guesses[0].doubt : null,
    doubt: null,
    lack: lackOf(job, sides),
  };
}

/** Returns a table of each file, or two of a lone one. @param {Desk} desk @param {Upload[]} uploads @returns {Place[]} */
function tablesOf(desk, uploads) {
  if (uploads.length === 1) return twoSheetsOf(desk, uploads[0]).map((sheet) => ({ upload: uploads[0], sheet }));
  return uploads.map((upload, place) => {
    const names = listed(heldIn(desk, { upload }).sheet?.value);
    const named = [names[place], ...names].map((name) => sheetNamed(upload, name)).find(Boolean);
    return { upload, sheet: named ?? likeliestSheet(desk, upload) };
  });
}

/** @param {Desk} desk @param {Upload} upload @returns {(Sheet | undefined)[]} */
function twoSheetsOf(desk, upload) {
  const sheets = upload.look?.sheets ?? [];
  const likeliest = likeliestSheet(desk, upload);
  const suggestions = [likeliest, ...sheets].flatMap((sheet) => sheet?.suggestions ?? []);
  const candidates = [heldSheets(desk, upload)?.value, ...suggestions.map(({ options }) => options.sheet)];
  const names = candidates.map(listed).find((x) => x.length > 1 && x.every((name) => sheetNamed(upload, name)));
  if (names) return names.map((name) => sheetNamed(upload, name));
  return sheets.length > 1 ? sheets.slice(0, 2) : [likeliest];
}

/** Returns the choice of a lone file's two sheets: the user's, or a recipe's. @param {Desk} desk @param {Upload} upload */
function heldSheets(desk, upload) {
  const { sheets, sheet } = heldIn(desk, { upload });
  return sheets ?? (listed(sheet?.value).length > 1 ? sheet : undefined);
}

/** @param {Desk} desk @param {Place[]} tables @param {Place[]} suggested */
function sheetsInOrder(desk, tables, suggested) {
  return tables[0].upload && heldSheets(desk, tables[0].upload) ? tables : suggested;
}

/** Returns the files in the chosen order, or in the only one that fits a recipe's columns, or as suggested.
 * @param {Desk} desk @param {string} job @param {Place[]} tables */
function inOrder(desk, job, tables) {
  const { order } = heldIn(desk, {});
  const places = tables.map(({ upload }) => listed(order?.value).indexOf(`${upload?.id}`));
  // A file that takes another's place also takes its side.
  if (tables.length === 2 && places.some((place) => place >= 0)) {
    return places[0] === 0 || places[1] === 1 ? tables : tables.toReversed();
  }
  const { key, value } = heldFor(desk, {}, job);
  const specs = [...listed(key?.value), ...listed(value?.value)];
  const fits = (/** @type {Place[]} */ sides) =>
    sides.every(({ sheet }, place) => sheet && specs.every((spec) => columnsNamed(sheet, sideOf(spec, place)).length));
  return [tables, tables.toReversed()].find(fits) ?? tables;
}

/** @param {Guess} guess @param {Place[]} tables */
function namesSheets({ options }, tables) {
  const isOneFile = tables.every(({ upload }) => upload === tables[0].upload);
  return !isOneFile || String(options.sheet) === String(tables.map(({ sheet }) => sheet?.name));
}

/** @param {Place} table @param {Guess | undefined} guess @param {number} place @returns {Options} */
function columnsFor({ sheet }, guess, place) {
  if (!guess) return sheet ? evidentColumns("lists", sheet) : {};
  const own = (/** @type {string} */ key) => listed(guess.options[key]).map((spec) => sideOf(spec, place));
  return { key: own("key"), value: own("value") };
}

/** @param {Desk} desk @param {string} job @param {Place} table @param {number} place @param {Options} suggested
 * @returns {Side} */
function sideFor(desk, job, table, place, suggested) {
  const { upload, sheet } = /** @type {Side} */ (table);
  const held = heldFor(desk, table, job);
  /** @type {Settings} */
  const settings = { ...withOrigin(suggested, "suggested"), ...held };
  for (const key of OF_EACH_TABLE.filter((key) => held[key] && held[key].upload === undefined)) {
    settings[key] = { ...held[key], value: listed(held[key].value).map((spec) => ownName(sheet, spec, place)) };
  }
  return { upload, sheet, settings };
}

/** A sheet that a recipe names and the file lacks stays, so that the run is refused for it.
 * @param {Side} side @param {Setting | undefined} naming @param {number} place @returns {Setting} */
function sheetSetting({ upload, sheet }, naming, place) {
  const names = listed(naming?.value);
  const isMet = !names.length || names.some((name) => sheetNamed(upload, name) === sheet);
  return { value: isMet ? sheet?.name : (names[place] ?? names[0]), origin: naming?.origin ?? "suggested" };
}

/** Returns a table's name in Price=Quote. After a swap it is no longer the one in its place.
 * @param {Sheet | undefined} sheet @param {string} spec @param {number} place */
function ownName(sheet, spec, place) {
  const names = [sideOf(spec, place), ...spec.split("=")];
  return names.find((name) => sheet && columnNamed(sheet, name)) ?? names[0];
}

/** Returns the settings that each table has, as one run takes them. @param {string} job @param {Side[]} sides */
function ofAllSides(job, sides) {
  /** @type {Settings} */
  const settings = {};
  const each = (/** @type {string} */ key) => sides.map((side) => side.settings[key]);
  const firmest = (/** @type {string} */ key) =>
    each(key).find((setting) => setting && setting.origin !== "suggested") ?? each(key).find(Boolean);
  for (const key of job === "lists" ? OF_EACH_TABLE : []) {
    const names = aligned(each(key).map((setting) => listed(setting?.value)));
    const count = Math.max(...names.map((own) => own.length));
    const value = Array.from({ length: count }, (_, index) => joined(names.map((own) => own[index] ?? "none")));
    const origin = firmest(key)?.origin;
    if (origin) settings[key] = { value: value.length === 1 ? value[0] : value, origin };
  }
  for (const key of ["encoding", "decimal", "range"]) {
    const setting = firmest(key);
    if (setting) settings[key] = setting;
  }
  const isOneFile = sides.every((side) => side.upload === sides[0].upload);
  const takesWholeFiles = job === "versions" && !isOneFile;
  if (!takesWholeFiles && sides.some((side) => side.upload.look?.hasSeveralSheets)) {
    settings.sheet = {
      value: each("sheet").map(({ value }) => value),
      origin: firmest("sheet")?.origin ?? "suggested",
    };
  } else if (takesWholeFiles) settings.sheet = { value: null, origin: "usual" };
  return settings;
}

/** Columns that all tables call alike go together, in whichever order they were clicked. @param {string[][]} names */
function aligned(names) {
  const [first] = names;
  return names.map((own) => (String(own.toSorted()) === String(first.toSorted()) ? first : own));
}

/** @param {string} job @param {Side[]} sides */
function lackOf(job, sides) {
  const unreadable = sides.find(({ upload }) => upload.error);
  if (unreadable) return `${unreadable.upload.error}`;
  if (sides.some(({ sheet }) => !sheet)) return "The files are being read.";
  if (sides.length < 2) return `Add the ${job === "lists" ? "second list" : "other version"} with “Add files”.`;
  if (job === "versions") return sides.length > 2 ? "This job takes two files. Remove the others." : null;
  if (sides[0].settings.pairs?.value) return null;
  for (const { key, title } of JOBS[job].roles) {
    const counts = sides.map(({ settings }) => listed(settings[key]?.value).length);
    if (counts.includes(0)) return `In each list, click the column for “${title}”.`;
    if (new Set(counts).size > 1) return `Click as many columns for “${title}” in each list.`;
  }
  return null;
}

/** @param {Place} place @returns {place is Table} */
function hasSheet(place) {
  return Boolean(place.upload && place.sheet);
}
