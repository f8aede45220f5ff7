// What the user can do to a plan, and whose choice each becomes.
import { absent, columnsNamed, endsOf, isByLetter, listed, rangeOf, specsOf } from "#state/columns";
import { ANY_JOB, forget, heldFor, hold, OF_A_FILE, OF_A_SHEET, topicOf } from "#state/desk";
import { hasSameHeaders } from "#state/guesses";
import { JOBS } from "#state/jobs";
import { plansOf, REFRESH } from "#state/plans";

/** @param {Desk} desk @param {Owner} owner @param {string} key @param {unknown} value @param {string} topic */
function choose(desk, owner, key, value, topic = ANY_JOB) {
  hold(desk, { ...owner, key, value, topic, origin: "chosen" });
}

/** @param {Side} side @returns {Owner} */
function fileOf({ upload }) {
  return { upload: upload.id };
}

/** @param {Side} side @returns {Owner} */
function sheetOf({ upload, sheet }) {
  return { upload: upload.id, sheet: sheet?.name };
}

/** Makes a choice for the job as a whole. It takes the place of what the shown files had for themselves.
 * @param {Desk} desk @param {Plan} plan @param {string} key @param {unknown} value */
function chooseForAll(desk, plan, key, value) {
  const topic = topicOf(key, plan.job);
  const isShown = (/** @type {Choice} */ choice) => plan.sides.some(({ upload }) => upload.id === choice.upload);
  forget(desk, (choice) => choice.key === key && choice.topic === topic && isShown(choice));
  choose(desk, {}, key, value, topic);
}

/** @param {Desk} desk @param {Plan} plan @param {string} job */
export function chooseJob(desk, plan, job) {
  if (plan.command === REFRESH) setRefresh(desk, plan, false);
  chooseForAll(desk, plan, "job", job);
}

/** @param {Desk} desk @param {Plan} plan @param {boolean} isWanted */
export function setRefresh(desk, { sides: [side] }, isWanted) {
  choose(desk, fileOf(side), "refresh", isWanted);
  if (isWanted) forget(desk, ({ key, upload }) => key === "sheet" && upload === side.upload.id);
}

/** Answers a question. The guess stays its file's. @param {Desk} desk @param {Plan} plan @param {Guess} guess */
export function acceptGuess(desk, plan, guess) {
  choose(desk, fileOf(plan.sides[0]), "guess", guess.id);
}

/** Sets an option. An empty value is a choice too: no suggestion comes back in its place.
 * @param {Desk} desk @param {Plan} plan @param {string} key @param {unknown} value */
export function setOption(desk, plan, key, value) {
  if (plan.command === REFRESH) {
    const refreshed = plansOf(desk).filter((other) => other.command === REFRESH);
    for (const { sides } of refreshed) choose(desk, fileOf(sides[0]), key, value, REFRESH);
  } else if (OF_A_FILE.includes(key) || OF_A_SHEET.includes(key)) {
    for (const side of plan.sides) choose(desk, OF_A_FILE.includes(key) ? fileOf(side) : sheetOf(side), key, value);
  } else {
    chooseForAll(desk, plan, key, value);
  }
}

/** @param {Desk} desk @param {Plan} plan @param {Side} side @param {string} name */
export function chooseSheet(desk, plan, side, name) {
  if (!isOfOneFile(plan)) return choose(desk, fileOf(side), "sheet", name);
  // Picking the other side's sheet makes the two trade places.
  const nameFor = (/** @type {Side} */ { sheet }) => (sheet?.name === name ? side.sheet?.name : sheet?.name);
  const names = plan.sides.map((other) => (other === side ? name : nameFor(other)));
  choose(desk, fileOf(side), "sheets", names);
}

/** Makes one file's sheet that of every file. @param {Desk} desk @param {Side} side */
export function shareSheet(desk, { sheet }) {
  forget(desk, ({ key }) => key === "sheet");
  choose(desk, {}, "sheet", sheet?.name);
}

/** With no number, the header is looked for again. @param {Desk} desk @param {Side} side @param {number | null} row */
export function chooseHeader(desk, side, row) {
  choose(desk, sheetOf(side), "header_row", row);
}

/** Returns whether a plan compares sheets of one file. @param {Plan} plan */
export function isOfOneFile({ sides }) {
  return sides.length > 1 && sides.every(({ upload }) => upload === sides[0].upload);
}

/** Gives a column a role, or takes it out of a role that has many. A column that had another role trades places.
 * @param {Desk} desk @param {Plan} plan @param {Side} side @param {Role} role @param {Column} column
 * @param {boolean} isAdded whether the role keeps its other columns */
export function assign(desk, plan, side, role, column, isAdded = Boolean(role.isMany)) {
  const { roles } = JOBS[plan.job];
  const before = roles.map((each) => columnsOf(side, each));
  const own = before[roles.indexOf(role)];
  const isOther = (/** @type {Column} */ other) => other !== column;
  const after = before.map((columns, index) => {
    if (roles[index] === role) return isAdded ? toggled(own, column) : [column];
    if (columns.every(isOther)) return columns;
    return columns.length === 1 && own.length === 1 && !isAdded ? own : columns.filter(isOther);
  });
  /** @type {Options} */
  const changes = {};
  roles.forEach(({ key, end, isMany }, index) => {
    if (after[index] === before[index]) return;
    const specs = after[index].map(({ spec }) => spec);
    if (end !== undefined) changes[key] = rangeOf(after.map((columns) => columns[0]?.spec ?? ""));
    else changes[key] = isMany || specs.length > 1 ? specs : (specs[0] ?? null);
  });
  chooseColumns(desk, plan, side, changes, after.flat());
}

/** Makes the suggested columns chosen ones. @param {Desk} desk @param {Plan} plan */
export function confirmColumns(desk, plan) {
  const [side] = plan.sides;
  const { roles } = JOBS[plan.job];
  const suggested = roles.filter(({ key }) => side.settings[key]?.origin === "suggested");
  const changes = Object.fromEntries(suggested.map(({ key }) => [key, side.settings[key].value]));
  chooseColumns(
    desk,
    plan,
    side,
    changes,
    roles.flatMap((role) => columnsOf(side, role)),
  );
}

/** Leaves a role without columns. @param {Desk} desk @param {Plan} plan @param {Side} side @param {Role} role */
export function clearRole(desk, plan, side, role) {
  chooseColumns(desk, plan, side, { [role.key]: null }, []);
}

/** Returns the columns that have a role. @param {Side} side @param {Role} role */
export function columnsOf({ sheet, settings }, role) {
  if (!sheet) return [];
  return specsOf(sheet, role, settings[role.key]?.value).flatMap((spec) => columnsNamed(sheet, spec));
}

/** @param {Column[]} columns @param {Column} column */
function toggled(columns, column) {
  return columns.includes(column) ? columns.filter((other) => other !== column) : [...columns, column];
}

/** Columns are the job's if their headers name them in every file. Else they are those of the files with these headers.
 * @param {Desk} desk @param {Plan} plan @param {Side} side @param {Options} changes @param {Column[]} columns */
function chooseColumns(desk, plan, side, changes, columns) {
  const job = JOBS[plan.job];
  const sides = plansOf(desk).flatMap((other) => (other.command === REFRESH ? [] : other.sides));
  const isForAll =
    !job.takesSeveralTables &&
    !columns.some(({ spec }) => isByLetter(spec)) &&
    sides.every(({ sheet }) => !sheet || !absent(sheet, job.roles, changes).length);
  const isAlike = (/** @type {Side} */ { sheet }) => sheet && side.sheet && hasSameHeaders(sheet, side.sheet);
  const owners = job.takesSeveralTables ? [side] : sides.filter(isAlike);
  const all = side.settings.pairs?.value && !job.takesSeveralTables ? { pairs: null, ...changes } : changes;
  for (const [key, value] of Object.entries(all)) {
    if (isForAll) chooseForAll(desk, plan, key, value);
    else for (const owner of owners) choose(desk, sheetOf(owner), key, value, topicOf(key, plan.job));
  }
  if (plan.question) settleJob(desk, plan, owners);
}

/** Clicking a column answers the question of which job it is. @param {Desk} desk @param {Plan} plan @param {Side[]} sides */
function settleJob(desk, plan, sides) {
  if (JOBS[plan.job].takesSeveralTables) return acceptGuess(desk, plan, plan.guesses[0]);
  for (const side of sides) choose(desk, fileOf(side), "job", plan.job);
}

/** Overrules the columns of units or of qualifiers. @param {Desk} desk @param {Plan} plan @param {string} key
 * @param {string[] | null} specs one for each value, or null to have them found again */
export function chooseCompanions(desk, plan, key, specs) {
  const topic = plan.command === REFRESH ? REFRESH : topicOf(key, plan.job);
  const together = specs && (new Set(specs).size > 1 ? specs.join("=") : specs[0]);
  plan.sides.forEach((side, place) => {
    choose(desk, sheetOf(side), key, plan.sides.length > 1 ? (specs?.[place] ?? null) : together, topic);
  });
}

/** Returns the name of what the other values are compared with, if the job has such. @param {Plan} plan */
export function baselineOf(plan) {
  const { job, sides, settings } = plan;
  if (sides.length === 2) return isOfOneFile(plan) ? sides[0].sheet?.name : sides[0].upload.name;
  const types = listed(settings.by?.value)[0]?.split("=")[1]?.split(",");
  if (job === "byType") return types?.length === 2 ? types[0] : undefined;
  if (job === "across") return neighbourOf(sides[0]);
  const columns = JOBS[job].hasBaseline ? columnsOf(sides[0], JOBS[job].roles[0]) : [];
  return [...new Set(columns)].map(({ name, letter }) => name || `column ${letter}`).join(", ") || undefined;
}

/** Returns which way a range of periods runs. @param {Side} side */
function neighbourOf(side) {
  const [first, last] = JOBS.across.roles.map((role) => side.sheet?.columns.indexOf(columnsOf(side, role)[0]) ?? -1);
  return first < 0 || last < 0 ? undefined : `the column to the ${first < last ? "left" : "right"}`;
}

/** Makes the other column, file, sheet or type the baseline. @param {Desk} desk @param {Plan} plan */
export function swap(desk, plan) {
  const [side] = plan.sides;
  const { a, b, across, by } = plan.settings;
  const reversed = plan.sides.toReversed();
  const columns = JOBS[plan.job].roles.flatMap((role) => columnsOf(side, role));
  if (isOfOneFile(plan)) {
    const names = reversed.map(({ sheet }) => sheet?.name);
    choose(desk, fileOf(side), "sheets", names);
  } else if (plan.sides.length > 1) {
    const ids = reversed.map(({ upload }) => upload.id);
    choose(desk, {}, "order", ids);
  } else if (plan.job === "byType") {
    setOption(desk, plan, "by", listed(by?.value).map(withTypesReversed));
  } else if (plan.job === "across" && side.sheet) {
    chooseColumns(desk, plan, side, { across: endsOf(side.sheet, `${across.value}`).reverse().join(":") }, columns);
  } else {
    chooseColumns(desk, plan, side, { a: b?.value ?? null, b: a?.value ?? null }, columns);
  }
}

/** @param {string} spec such as Type=Primary,Duplicate */
function withTypesReversed(spec) {
  return spec.replace(/=(.*)/, (_, types) => `=${types.split(",").reverse().join(",")}`);
}

/** Goes back to what a file suggests. The other files keep the job and the columns that they have.
 * @param {Desk} desk @param {Plan} plan @param {Guess} guess */
export function useSuggestion(desk, plan, guess) {
  const [side] = plan.sides;
  const topics = [plan.job, guess.job].map((job) => `layout ${JOBS[job].layout}`);
  const isOfTheColumns = (/** @type {Choice} */ { key, topic }) => key === "job" || topics.includes(topic);
  if (plansOf(desk).length === 1) {
    forget(desk, isOfTheColumns);
    desk.recipe = null;
    return;
  }
  choose(desk, fileOf(side), "job", guess.job);
  const held = Object.values(heldFor(desk, side, guess.job)).filter(({ topic }) => topics.includes(topic));
  const { sheet: _, ...options } = { ...Object.fromEntries(held.map(({ key }) => [key, null])), ...guess.options };
  for (const [key, value] of Object.entries(options)) {
    if (topics.includes(topicOf(key, guess.job))) choose(desk, sheetOf(side), key, value, topicOf(key, guess.job));
  }
}
