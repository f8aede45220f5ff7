// A plan is one run as it stands: its sheets, its job, and each setting with its origin. It is worked out anew from
// the desk at each change, in layers: the job's usual, the suggested, the workbook's, and then the choices.
import { absent, listed, specsOf } from "#state/columns";
import { controlFor, heldFor, heldIn, LIMITS, only, valuesOf, withOrigin } from "#state/desk";
import { guessesFor, hasSameHeaders, isSure, likeliestSheet, sheetNamed, startFor } from "#state/guesses";
import { asJob, JOBS } from "#state/jobs";
import { filesGuesses, planOfTables } from "#state/tables";

export const REFRESH = "refresh";
const NO_GUESS = "Nothing in this sheet says what to compare.";

/** Returns the runs that a download makes: one for all files together, or one for each.
 * @param {Desk} desk @returns {Plan[]} */
export function plansOf(desk) {
  const job = jobOfAllFiles(desk);
  if (job) return [planOfTables(desk, desk.uploads, job, filesGuesses(desk))];
  const plans = desk.uploads.map((upload) => planOfFile(desk, upload));
  return plans.map((plan) =>
    isUnseenGuess(plan, plans) ? { ...plan, lack: `${plan.doubt} Confirm or change the columns.` } : plan,
  );
}

/** Returns the plan that is on the screen: that of the chosen file, or else the first that can be read.
 * @param {Desk} desk @param {Plan[]} plans @returns {Plan | undefined} */
export function shownPlan(desk, plans = plansOf(desk)) {
  const chosen = plans.find((plan) => plan.sides[0].upload.id === desk.shown);
  return chosen ?? plans.find((plan) => !plan.sides[0].upload.error) ?? plans[0];
}

/** Returns the job, if it is one that takes the files together. @param {Desk} desk @returns {Setting | undefined} */
function jobOfAllFiles(desk) {
  if (desk.uploads.length < 2) return undefined;
  const { job } = heldIn(desk, {});
  if (job) return JOBS[`${job.value}`].takesSeveralTables ? job : undefined;
  const [guess] = filesGuesses(desk);
  const hasOwnJob = (/** @type {Upload} */ upload) => {
    const plan = planOfFile(desk, upload);
    return !plan.question && !JOBS[plan.job].takesSeveralTables;
  };
  return guess && (guess.isEvident || !desk.uploads.some(hasOwnJob))
    ? { value: guess.job, origin: "suggested" }
    : undefined;
}

/** @param {Desk} desk @param {Upload} upload @returns {Plan} */
function planOfFile(desk, upload) {
  const held = heldIn(desk, { upload });
  const named = sheetNamed(upload, listed(held.sheet?.value)[0]);
  const annotated = annotatedSheet(upload, held.sheet?.origin === "chosen" ? named : undefined);
  const wantsRefresh = held.refresh?.value ?? !desk.recipe?.layout;
  if (annotated && wantsRefresh) return planOfRefresh(desk, upload, annotated);

  const sheet = named ?? likeliestSheet(desk, upload);
  const guesses = sheet ? guessesFor(desk, upload, sheet) : [];
  const { value, origin } = held.job ?? unchosenJob(sheet, guesses);
  const job = `${value}`;
  if (JOBS[job].takesSeveralTables) return planOfTables(desk, [upload], { value, origin }, guesses);

  const choices = heldFor(desk, { upload, sheet }, job);
  const isFromRecipe = desk.recipe?.layout === JOBS[job].layout;
  const start = sheet && !isFromRecipe ? startFor(job, sheet, guesses) : { options: {}, doubt: null };
  const settings = {
    ...withOrigin(JOBS[job].usual, "usual"),
    ...withOrigin(start.options, "suggested"),
    ...withOrigin(sheet && upload.look?.hasSeveralSheets ? { sheet: sheet.name } : {}, "suggested"),
    ...withOrigin(carriedOver(upload, sheet, job, isFromRecipe), "workbook"),
    ...choices,
  };
  const side = { upload, sheet, settings };
  const isAsked = sheet && origin === "suggested" && !isSure(guesses);
  const isGuessed = JOBS[job].roles.some(({ key }) => settings[key]?.origin === "suggested");
  return {
    job,
    jobOrigin: origin,
    command: JOBS[job].command,
    sides: [side],
    settings,
    suggested: Object.keys(start.options),
    guesses,
    question: isAsked ? (guesses[0]?.doubt ?? NO_GUESS) : null,
    doubt: isGuessed ? start.doubt : null,
    lack: upload.error ?? lackOf(JOBS[job], side),
  };
}

/** Returns the job of a sheet's earlier results, unless the sheet suggests another layout by now.
 * @param {Sheet | undefined} sheet @param {Guess[]} guesses @returns {Setting} */
function unchosenJob(sheet, guesses) {
  const job = guesses[0]?.job ?? "other";
  const earlier = sheet?.remembered.length ? rememberedOn(sheet).job : null;
  if (earlier && JOBS[earlier].layout === JOBS[job].layout) return { value: earlier, origin: "workbook" };
  return { value: job, origin: "suggested" };
}

/** Returns the sheet whose earlier results are to be shown, unless the user chose one that has none.
 * @param {Upload} upload @param {Sheet | undefined} chosen */
function annotatedSheet(upload, chosen) {
  const sheets = (chosen ? [chosen] : (upload.look?.sheets ?? [])).filter((sheet) => sheet.remembered.length);
  return sheets.find((sheet) => sheet.isActive) ?? sheets[0];
}

/** A refresh goes by what the workbook remembers, and by what was changed for this very file.
 * @param {Desk} desk @param {Upload} upload @param {Sheet} sheet @returns {Plan} */
function planOfRefresh(desk, upload, sheet) {
  const { job, options } = rememberedOn(sheet);
  // A refresh can empty a list, but has no way to unset a single value.
  const isChange = (/** @type {Choice} */ { key, value }) => value !== null || controlFor(desk, key) === "lines";
  const settings = {
    ...withOrigin({ ...options, sheet: sheet.name, summary: upload.look?.hasSummary }, "workbook"),
    ...heldIn(desk, { upload, sheet }, (choice) => choice.topic === REFRESH && isChange(choice)),
  };
  const sides = [{ upload, sheet, settings }];
  const nothingOpen = { suggested: [], guesses: [], question: null, doubt: null, lack: null };
  return { job, jobOrigin: "workbook", command: REFRESH, sides, settings, ...nothingOpen };
}

/** Returns the job of a sheet's first comparison, with the columns of all that are like it. @param {Sheet} sheet */
function rememberedOn(sheet) {
  const all = sheet.remembered.map((options) => asJob(options));
  const { job, options } = all[0];
  const alike = all.filter((other) => other.job === job);
  const each = (/** @type {string} */ key) => alike.map((other) => other.options[key]);
  const pairs = alike.length > 1 && options.b ? { a: options.a && each("a"), b: each("b") } : {};
  return { job, options: { ...options, ...pairs } };
}

/** Returns what a new job keeps of a workbook's earlier run, so that no old summary or verdict is left standing.
 * @param {Upload} upload @param {Sheet | undefined} sheet @param {string} job @param {boolean} isFromRecipe */
function carriedOver(upload, sheet, job, isFromRecipe) {
  const summary = upload.look?.hasSummary && JOBS[job].command === "annotate" ? { summary: true } : {};
  if (!sheet?.remembered.length || isFromRecipe) return summary;
  const earlier = rememberedOn(sheet);
  const isAlike = (/** @type {keyof Job} */ trait) => JOBS[earlier.job][trait] === JOBS[job][trait];
  const keys = [
    ...(isAlike("hasOwnLimits") ? LIMITS : []),
    ...(isAlike("layout") ? JOBS[job].roles.map((role) => role.key) : []),
  ];
  return { ...only(earlier.options, (key) => keys.includes(key)), ...summary };
}

/** Returns what the user has yet to give, if anything. @param {Job} job @param {Side} side */
function lackOf(job, side) {
  if (!side.sheet) return "The file is being read.";
  const [role] = unfilledRoles(job, side);
  if (role) return `Click the ${role.fewest ? "columns" : "column"} for “${role.title}”.`;
  if (job.needs && !listed(side.settings[job.needs]?.value).length) return "Say how the rows are told apart.";
  return null;
}

/** Returns the roles that lack a column. @param {Job} job @param {Side} side */
export function unfilledRoles({ roles }, { sheet, settings }) {
  if (!sheet || settings.pairs?.value) return [];
  return roles.filter((role) => {
    const specs = specsOf(sheet, role, settings[role.key]?.value);
    const isRange = specs.some((spec) => /[:*]/.test(spec) && !sheet.columns.some((x) => x.spec === spec));
    return specs.length < (role.fewest ?? 1) && !isRange;
  });
}

/** Returns the columns that a plan names, and one of its sheets lacks. @param {Plan} plan */
export function absentColumns({ job, sides, command }) {
  if (command === REFRESH) return [];
  return sides.flatMap(({ sheet, settings }) => (sheet ? absent(sheet, JOBS[job].roles, valuesOf(settings)) : []));
}

/** Of many files, the first shows what a guess comes to. One with other headers is not checked on a guess.
 * @param {Plan} plan @param {Plan[]} plans */
function isUnseenGuess(plan, plans) {
  const first = plans.map(({ sides }) => sides[0].sheet).find(Boolean);
  const { sheet } = plan.sides[0];
  return plan.doubt && !plan.lack && !plan.question && first && sheet && !hasSameHeaders(first, sheet);
}
