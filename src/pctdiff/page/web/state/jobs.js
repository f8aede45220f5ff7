// The jobs in a user's words: the columns that each needs, and the options that it shows first.

const CHANGE = { preset: "variance" };
const OF_A_CHANGE = ["limit", "costs", "fail_on"];
const OF_A_SPIKE = ["low", "high"];

/** @type {Role} */
const KEY = { key: "key", title: "Match on", isMany: true };
/** @type {Role} */
const RESULT = { key: "value", title: "Result", mayRepeat: true };
/** @type {Role} */
const ID = { key: "id", title: "Sample ID" };

/** @param {string} first @param {string} second @returns {Role[]} */
function pair(first, second) {
  return [
    { key: "a", title: first },
    { key: "b", title: second, mayRepeat: true },
  ];
}

/** Jobs of one layout share the columns that were chosen for any of them. @type {Record<string, Job>} */
export const JOBS = {
  duplicates: {
    title: "Duplicates",
    hint: "Two results in a row that should agree.",
    group: "Lab checks",
    command: "annotate",
    layout: "pair",
    roles: pair("Sample", "Duplicate"),
    usual: { preset: "duplicates" },
    shows: ["limit"],
    hints: { limit: "The largest RPD that passes." },
  },
  replicates: {
    title: "Replicates",
    hint: "Three or more results in a row that should agree.",
    group: "Lab checks",
    command: "annotate",
    layout: "several",
    roles: [{ key: "among", title: "Replicates", isMany: true, fewest: 2 }],
    usual: { preset: "duplicates" },
    shows: ["limit"],
    hints: { limit: "The largest relative standard deviation that passes. For two results, it is the RPD." },
  },
  byParent: {
    title: "Duplicates by parent ID",
    hint: "Each duplicate has a row of its own, which names its parent.",
    group: "Lab checks",
    command: "match",
    layout: "parent",
    roles: [ID, { key: "parent", title: "Parent ID" }, { ...KEY, fewest: 0 }, RESULT],
    usual: { preset: "duplicates" },
    shows: ["limit", "where", "missing"],
    hints: { limit: "The largest RPD that passes." },
  },
  bySuffix: {
    title: "Duplicates by suffix",
    hint: "Each duplicate has a row of its own, with an ID such as MW-1-DUP.",
    group: "Lab checks",
    command: "match",
    layout: "suffix",
    roles: [ID, { ...KEY, fewest: 0 }, RESULT],
    usual: { preset: "duplicates" },
    shows: ["limit", "suffix", "missing"],
    needs: "suffix",
    hints: { limit: "The largest RPD that passes." },
  },
  spikes: {
    title: "Spike recovery",
    hint: "How much of a spike, or of a control’s true value, was found.",
    group: "Lab checks",
    command: "annotate",
    layout: "spike",
    roles: [...pair("Unspiked or true", "Found"), { key: "added", title: "Added", fewest: 0 }],
    usual: { preset: "recovery" },
    shows: OF_A_SPIKE,
    hints: { high: "With no column for “Added”, the first value is the true one." },
    hasOwnLimits: true,
  },
  spikesByParent: {
    title: "Spike recovery by parent ID",
    hint: "Each spiked sample has a row of its own, which names its parent.",
    group: "Lab checks",
    command: "match",
    layout: "spiked rows",
    roles: [
      ID,
      { key: "parent", title: "Parent ID", fewest: 0 },
      { ...KEY, fewest: 0 },
      RESULT,
      { key: "added", title: "Added" },
    ],
    usual: { preset: "recovery" },
    shows: [...OF_A_SPIKE, "where", "missing"],
    hasOwnLimits: true,
  },
  accuracy: {
    title: "Accuracy",
    hint: "A measured value against the known one.",
    group: "Lab checks",
    command: "annotate",
    layout: "pair",
    roles: pair("Known value", "Measured"),
    usual: { preset: "accuracy" },
    shows: ["limit"],
    hints: { limit: "The largest error that passes." },
    hasBaseline: true,
  },
  variance: {
    title: "Budget or period change",
    hint: "How much each line rose or fell.",
    group: "Budgets and periods",
    command: "annotate",
    layout: "pair",
    roles: pair("Budget or earlier", "Actual or later"),
    usual: CHANGE,
    shows: OF_A_CHANGE,
    hints: { limit: "The largest change that passes." },
    hasBaseline: true,
  },
  across: {
    title: "Months across",
    hint: "Each column against the one before it.",
    group: "Budgets and periods",
    command: "annotate",
    layout: "across",
    roles: [
      { key: "across", title: "First period", end: 0 },
      { key: "across", title: "Last period", end: 1 },
    ],
    usual: CHANGE,
    shows: OF_A_CHANGE,
    hints: { limit: "The largest change that passes." },
  },
  series: {
    title: "A series down a column",
    hint: "Each row against an earlier one.",
    group: "Budgets and periods",
    command: "annotate",
    layout: "series",
    roles: [
      { key: "b", title: "Value", mayRepeat: true },
      { key: "date", title: "Date", fewest: 0 },
      { key: "group", title: "Separately for each", isMany: true, fewest: 0 },
    ],
    usual: { ...CHANGE, lag: "1" },
    shows: ["limit", "lag", "fail_on"],
    hints: { limit: "The largest change that passes." },
  },
  quotes: {
    title: "Quotes",
    hint: "Two or more prices for each item.",
    group: "Prices and lists",
    command: "annotate",
    layout: "several",
    roles: [{ key: "among", title: "Quotes", isMany: true, fewest: 2 }],
    usual: { preset: "quotes" },
    shows: ["limit"],
    hints: { limit: "The largest gap that passes." },
  },
  lists: {
    title: "Lists to pair",
    hint: "Matches the rows of two or more files, or of two sheets, and compares them.",
    group: "Prices and lists",
    command: "match",
    layout: "lists",
    roles: [KEY, { ...RESULT, title: "Value" }],
    usual: {},
    shows: ["limit", "preset", "repeats"],
    hints: { limit: "The largest difference that passes." },
    takesSeveralTables: true,
  },
  byType: {
    title: "Rows to pair by type",
    hint: "One table, in which a column says Primary or Duplicate, Budget or Actual.",
    group: "Prices and lists",
    command: "match",
    layout: "type",
    roles: [KEY, { ...RESULT, title: "Value" }],
    usual: {},
    shows: ["limit", "by", "preset"],
    needs: "by",
    hints: { limit: "The largest difference that passes." },
  },
  versions: {
    title: "Two versions of a workbook",
    hint: "Lists every cell, row and sheet that changed.",
    group: "Other",
    command: "diff",
    layout: "versions",
    roles: [],
    usual: {},
    shows: ["limit"],
    hints: {
      limit: "A number that changed by no more than this is only counted.",
      abs_limit: "A number that changed by no more than this amount is only counted.",
      add: "Measures, such as pctchange. Each adds a sheet in the layout of each changed one.",
      key: "A column that identifies a row, if it is not found.",
    },
    hasOwnLimits: true,
    takesSeveralTables: true,
  },
  other: {
    title: "Any two columns",
    hint: "The difference, the percent difference and the percent change.",
    group: "Other",
    command: "annotate",
    layout: "pair",
    roles: pair("First", "Second"),
    usual: {},
    shows: ["limit"],
    hints: { limit: "The largest percent difference that passes." },
    hasBaseline: true,
  },
};

/** The options that say what is compared. A job takes only its own. */
export const NAMING = "a b among across lag date pairs key value by id parent suffix".split(" ");

/** Returns the job that some options stand for, and the options as that job holds them.
 * @param {Options} options @param {string} [command] @returns {{job: string, options: Options}} */
export function asJob(options, command) {
  const job = command === "diff" ? "versions" : pairedJob(options) || annotatingJob(options);
  const { a, b, ...others } = options;
  if (job === "quotes" && a) return { job, options: { ...others, among: [a, b] } };
  if (JOBS[job].command === "match" && a && b && !options.value) {
    return { job, options: { ...others, value: a === b ? a : `${a}=${b}` } };
  }
  return { job, options };
}

/** @param {Options} options */
function pairedJob({ id, suffix, by, key, added }) {
  if (id && added) return "spikesByParent";
  if (id) return suffix ? "bySuffix" : "byParent";
  if (by) return "byType";
  return key ? "lists" : "";
}

/** @param {Options} options */
function annotatingJob({ a, b, among, across, lag, pairs, ...others }) {
  const preset = String(others.preset).toLowerCase();
  if (across) return "across";
  if (lag) return "series";
  if (among) return preset === "duplicates" ? "replicates" : "quotes";
  if (preset === "recovery") return "spikes";
  const namesManyPairs = pairs || [a, b].some((side) => Array.isArray(side) || /[:*]/.test(`${side}`));
  if (preset === "quotes" && !namesManyPairs) return "quotes";
  return JOBS[preset]?.layout === "pair" ? preset : "other";
}
