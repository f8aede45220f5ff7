// From plans to what the engine is asked. Equal requests give equal results, so a request names its result.
import { listed } from "#state/columns";
import { controlFor, heldIn, only } from "#state/desk";
import { JOBS } from "#state/jobs";
import { REFRESH } from "#state/plans";

/** The choices that are the page's own, and no option of the engine. */
const OF_THE_PAGE = ["job", "guess", "refresh", "order", "sheets"];
/** What a refresh is told of an option that was emptied, or it would go on with the old value. @type {Options} */
const EMPTY = { lines: [], switch: false };
const PLAIN_AREA = /^[$a-z\d]+:[$a-z\d]+$/i;

/** Returns the settings of a plan that have a value, as a recipe spells them. @param {Desk} desk @param {Plan} plan */
export function settingsOf(desk, plan) {
  /** @type {Settings} */
  const settings = {};
  for (const [key, setting] of Object.entries(plan.settings)) {
    const value = tidied(setting.value) ?? (plan.command === REFRESH ? EMPTY[controlFor(desk, key) ?? ""] : undefined);
    if (value !== undefined && isTaken(desk, plan, key, setting)) settings[key] = { value, origin: setting.origin };
  }
  const { among, sheet, all_sheets, pairs, range } = settings;
  const [a, b, ...others] = listed(among?.value);
  if (b && !others.length && [a, b].every((spec) => plan.sides[0].sheet?.columns.some((x) => x.spec === spec))) {
    delete settings.among;
    Object.assign(settings, { a: { ...among, value: a }, b: { ...among, value: b } });
  }
  const findsItsSheet = pairs || (range && !PLAIN_AREA.test(`${range.value}`));
  if (all_sheets || (findsItsSheet && sheet?.origin === "suggested")) delete settings.sheet;
  // One sheet's header row is not that of the others.
  if (all_sheets && settings.header_row?.origin === "chosen") delete settings.header_row;
  return settings;
}

/** @param {Desk} desk @param {Plan} plan @param {string} key @param {Setting} setting */
function isTaken({ declared }, { command }, key, { origin }) {
  if (OF_THE_PAGE.includes(key) || (command === REFRESH && origin === "workbook")) return false;
  return declared.find((option) => option.key === key)?.commands.includes(command) ?? true;
}

/** Returns a value without the spaces and empty lines of typing, or nothing if that is all. @param {unknown} value */
function tidied(value) {
  if (typeof value === "string") return value.trim() || undefined;
  if (!Array.isArray(value)) return value === null || value === false ? undefined : value;
  const items = value.filter((item) => item !== undefined && String(item).trim());
  return items.length ? items : undefined;
}

/** Returns why a plan cannot run, if it cannot. @param {Plan} plan */
export function obstacleOf({ question, lack, sides }) {
  const unreadable = sides.find((side) => side.upload.error)?.upload.error;
  return unreadable ?? (question ? `${question} Choose the job.` : lack);
}

/** Returns the request for some plans. @param {Desk} desk @param {Plan[]} plans @returns {EngineRequest} */
export function requestOf(desk, plans) {
  const files = [...new Set(plans.flatMap((plan) => plan.sides.map((side) => side.upload)))];
  const runs = plans.map((plan) => {
    const settings = Object.entries(settingsOf(desk, plan));
    const choices = Object.fromEntries(settings.map(([key, { value }]) => [key, value]).sort());
    const isOfTables = JOBS[plan.job].takesSeveralTables;
    return {
      command: plan.command,
      files: plan.sides.map((side) => files.indexOf(side.upload)),
      choices: isOfTables ? only(choices, (key) => key !== "header_row") : choices,
      header_rows: isOfTables ? plan.sides.map((side) => side.settings.header_row?.value ?? null) : null,
      obstacle: obstacleOf(plan),
    };
  });
  return { files, limits: desk.limits ? [desk.limits] : [], runs };
}

/** Returns the request to read the top of a file's sheets. @param {Desk} desk @param {Upload} upload */
export function lookRequest(desk, upload) {
  const { encoding, header_row } = heldIn(desk, { upload });
  const own = desk.choices.filter((choice) => choice.key === "header_row" && choice.upload === upload.id);
  const reading = {
    encoding: tidied(encoding?.value),
    header_row: header_row?.value,
    header_rows: Object.fromEntries(own.map(({ sheet, value }) => [sheet, value])),
  };
  return { files: [upload], readings: [reading] };
}

/** Returns the request to say how some tables belong together. @param {Desk} desk @param {Table[]} tables */
export function relateRequest(desk, tables) {
  const readings = tables.map(({ upload, sheet }) => ({ ...lookRequest(desk, upload).readings[0], sheet: sheet.name }));
  return { files: tables.map(({ upload }) => upload), readings };
}

/** Returns a text that is the same for two requests only if they ask the same. @param {EngineRequest} request */
export function keyOf({ files = [], limits = [], ...others }) {
  return JSON.stringify([[...files, ...limits].map(({ id }) => id), others]);
}
