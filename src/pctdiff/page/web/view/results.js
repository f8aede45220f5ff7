// What a run comes to: counts, warnings, the chart, the findings and the first rows.
import { obstacleOf } from "#state/runs";
import { chart } from "#view/chart";
import { countsIn, partsOf, tiles } from "#view/counts";
import { byId, counted, fill, keepingFocus, make, notice, sentence, table } from "#view/dom";
import { change, outcomeOf, session } from "#view/live";
import { badge, SIGNS } from "#view/verdicts";

const WARNINGS_SHOWN = 3;
const FIGURE = /^[-<$€£]*[\d.,]+(%| \S+)?$/; // a number, perhaps with its unit
const CHANGE_HEADERS = ["Kind", "Sheet", "Cell", "Row", "Column", "Old", "New", "Change (%)"];

/** @param {Plan | undefined} plan */
export function drawPreview(plan) {
  const outcome = plan && outcomeOf(plan);
  const isOneOfMany = plan && plan.sides.length < session.desk.uploads.length;
  byId("previewed").textContent = isOneOfMany ? `of ${plan.sides[0].upload.name}` : "";
  byId("preview").ariaBusy = `${session.isBusy && !session.preview}`;
  if (outcome?.changes) fill(byId("preview"), ...changes(outcome.changes));
  else if (outcome) fill(byId("preview"), ...comparisons(outcome));
  else fill(byId("preview"), plan && whyNone(plan));
}

/** @param {Plan} plan */
function whyNone(plan) {
  const error = session.preview?.error;
  if (error) return notice("bad", sentence(error));
  if (session.isPaused) {
    const onclick = () => keepingFocus(() => change(() => {}), "download");
    return notice("plain", "Cancelled. ", make("button", { onclick }, "Work out the preview"));
  }
  if (plan.sides.some(({ upload }) => upload.error))
    return notice("plain", "There is no preview of a file that cannot be read.");
  return notice("plain", plan.question ? "The preview comes once the job is known." : (obstacleOf(plan) ?? "Working…"));
}

/** @param {FileOutcome} outcome */
function comparisons(outcome) {
  const all = outcome.comparisons;
  const hasSeveralSheets = new Set(all.map(({ sheet }) => sheet)).size > 1;
  const folded = all.map((one, index) => {
    const title = make("strong", {}, hasSeveralSheets ? `${one.sheet}: ${one.title}` : one.title);
    const summary = make(
      "summary",
      {},
      title,
      " ",
      make("span", { className: "hint" }, countsIn({ ...outcome, comparisons: [one] })),
    );
    return make("details", { id: `comparison-${index}`, className: "comparison" }, summary, ...details(one, true));
  });
  const rules = [...new Set(all.map(ruleOf))];
  return [
    make(
      "div",
      { className: all.every((one) => one.isNeutral) ? "neutral" : "" },
      tiles(partsOf(all)),
      rules.length === 1 && make("p", { className: "rule" }, rules[0], " ", all.length === 1 && rowCounts(all[0])),
      ...warnings([...new Set(all.flatMap((one) => one.warnings.map((text) => placed(text, one, hasSeveralSheets))))]),
      ...(all.length === 1 ? details(all[0], false) : folded),
      ...unpaired(outcome),
    ),
  ];
}

/** @param {string} text @param {Comparison} one @param {boolean} hasSeveralSheets */
function placed(text, { sheet }, hasSeveralSheets) {
  return hasSeveralSheets && !text.startsWith("The sheet ") ? `${sheet}: ${text}` : text;
}

/** @param {Comparison} one */
function ruleOf({ rule }) {
  return rule ? `A row passes when ${rule}.` : "Type a limit to get PASS or FAIL for each row.";
}

/** @param {Comparison} one */
function rowCounts(one) {
  const saysMore = one.computed !== one.rowCount || one.rowCounts.length > 1;
  return saysMore && make("span", { className: "hint" }, `${one.rowCounts.join(", ")}.`);
}

/** @param {Comparison} one @param {boolean} isOneOfMany */
function details(one, isOneOfMany) {
  const [headers = [], ...rows] = one.firstRows;
  const marked = rows.map((row) => row.map((text) => (Object.hasOwn(SIGNS, text) ? badge(text) : text)));
  const figures = headers.flatMap((_, n) => (rows.some((row) => FIGURE.test(row[n])) ? [n] : []));
  return [
    isOneOfMany && make("p", { className: "rule" }, ruleOf(one), " ", rowCounts(one)),
    chart(one.chart),
    ...findings(one),
    make("h3", {}, "The first rows, with the new columns"),
    table("The first rows", headers, marked, figures),
  ];
}

/** @param {string[]} texts */
function warnings(texts) {
  const all = texts.map((text) => notice("warning", text));
  const rest = all.splice(WARNINGS_SHOWN);
  const summary = make("summary", {}, counted(rest.length, "more warning"));
  return [...all, rest.length > 0 && make("details", { id: "more-warnings" }, summary, ...rest)];
}

/** @param {Comparison} one */
function findings(one) {
  if (!one.findings.length) return [];
  const title = one.check ? "Rows that fail or need review" : "Rows that could not be read";
  const headers = ["Verdict", "Cell", "Name", ...one.operands, "Reason"];
  const rows = one.findings.map((x) => [x.verdict && badge(x.verdict), x.cell, x.label, ...x.values, x.reason]);
  const figures = one.operands.map((_, index) => 3 + index);
  return [make("h3", {}, title), table(title, headers, rows, figures), leftOut(rows.length, one.findingCount)];
}

/** @param {FileOutcome} outcome */
function unpaired({ unpaired, unpairedCount }) {
  if (!unpaired.length) return [];
  const title = "Rows with no single partner";
  const rows = unpaired.map((x) => [x.file, x.sheet, x.cell, x.label, x.values.join(""), x.reason]);
  const list = table(title, ["File", "Sheet", "Cell", "Name", "Value", "Reason"], rows, [4]);
  return [make("h3", {}, title), list, leftOut(rows.length, unpairedCount)];
}

/** @param {Changes} changes */
function changes({ counts, total, within, listed, ...others }) {
  return [
    tiles([{ count: total, words: total === 1 ? "change" : "changes" }, ...counts]),
    within > 0 &&
      make("p", { className: "rule" }, `Within the limits, and so not listed: ${counted(within, "number")}.`),
    ...others.read.map((text) => make("p", { className: "hint" }, text)),
    ...warnings(others.warnings),
    total > 0 && make("h3", {}, "The changes"),
    total > 0 && table("The changes", CHANGE_HEADERS, listed, [5, 6, 7]),
    leftOut(listed.length, total),
  ];
}

/** @param {number} listed @param {number} count */
function leftOut(listed, count) {
  const text = `${listed} of ${count.toLocaleString("en")} are listed here. The workbook has them all.`;
  return listed < count && make("p", { className: "hint" }, text);
}
