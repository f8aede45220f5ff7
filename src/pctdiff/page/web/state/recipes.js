// Between a recipe and the choices.
import { listed } from "#state/columns";
import { ANY_JOB, forget, hold, OF_A_FILE, OF_A_SHEET, removeUpload, setLimitsFile, topicOf } from "#state/desk";
import { asJob, JOBS, NAMING } from "#state/jobs";
import { REFRESH } from "#state/plans";
import { settingsOf } from "#state/runs";

const OF_A_PLACE = [...OF_A_FILE, ...OF_A_SHEET];

/** Puts a recipe in the place of the earlier choices. A file keeps its own sheet and header, unless the recipe has one.
 * @param {Desk} desk @param {string} name @param {Options} recipe */
export function loadRecipe(desk, name, recipe) {
  forget(desk, ({ key, upload }) => {
    const isKept = key === "order" || (upload !== undefined && [...OF_A_PLACE, "sheets"].includes(key));
    return !isKept || (key === "sheets" ? "sheet" : key) in recipe;
  });
  const { job, options } = asJob(recipe);
  const namesColumns = NAMING.some((key) => key in recipe);
  const namesJob = namesColumns || "preset" in recipe;
  // With no preset of its own, a recipe gets none from its job.
  const all = namesJob ? { job, preset: null, ...options } : options;
  for (const [key, value] of Object.entries(all)) {
    hold(desk, { key, value, origin: "recipe", topic: namesJob ? topicOf(key, job) : ANY_JOB });
  }
  desk.recipe = { name, layout: namesColumns ? JOBS[job].layout : null };
  setLimitsFile(desk, null);
  takeLimitsFile(desk);
}

/** The file of limits that a recipe names may have been added along with the data. @param {Desk} desk */
export function takeLimitsFile(desk) {
  const named = desk.choices.find(({ key, origin }) => key === "limits" && origin === "recipe");
  const upload = desk.uploads.find(({ file }) => file.name === `${named?.value}`.split(/[/\\]/).at(-1));
  if (!upload) return;
  setLimitsFile(desk, upload.file);
  removeUpload(desk, upload);
}

/** Returns what a recipe of this plan holds. A recipe needs its columns, so suggested ones go in, but apart. A
 * suggested sheet does not, for next month's is another.
 * @param {Desk} desk @param {Plan} plan @returns {{choices: Options, suggested: Options}} */
export function recipeOf(desk, plan) {
  const command = plan.command === REFRESH ? "annotate" : plan.command;
  const settings = { ...settingsOf(desk, { ...plan, command }), ...sharedHeader(plan) };
  /** @type {{choices: Options, suggested: Options}} */
  const recipe = { choices: {}, suggested: {} };
  for (const [key, { value, origin }] of Object.entries(settings)) {
    const isSuggested = origin === "suggested" || (origin === "usual" && plan.jobOrigin === "suggested");
    if (key === "sheet" && !["chosen", "recipe"].includes(origin)) continue;
    recipe[isSuggested ? "suggested" : "choices"][key] = value;
  }
  return recipe;
}

/** A recipe has one header row for all lists, so it gets one only if they agree. @param {Plan} plan @returns {Settings} */
function sharedHeader({ sides }) {
  const rows = sides.map(({ settings }) => listed(settings.header_row?.value)[0]);
  const isShared = sides.length > 1 && rows[0] && new Set(rows).size === 1;
  return isShared ? { header_row: sides[0].settings.header_row } : {};
}
