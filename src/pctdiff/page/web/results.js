// What a run came to: counts, warnings, the chart, the findings and the first rows.
import { chart } from "#chart";
import { byId, counted, fill, make, notice, sentence, table } from "#dom";
import { badge, SIGNS } from "#verdicts";

const WARNINGS_SHOWN = 3;

/** @param {FileOutcome} outcome */
export function drawPreview(outcome) {
  const isOneOfMany = outcome.comparisons.length > 1;
  const parts = outcome.comparisons.map((x) => comparison(x, isOneOfMany, outcome));
  fill(byId("preview"), ...parts);
  const { rows, passed, failed, review, noVerdict, isJudged } = totals(outcome);
  const rest = noVerdict ? `, ${noVerdict} with no verdict` : "";
  const verdicts = isJudged ? `: ${passed} passed, ${failed} failed, ${review} to review${rest}` : "";
  byId("spoken").textContent = `${counted(rows, "row")}${verdicts}.`;
}

/** @param {"bad" | "plain"} kind @param {unknown} reason */
export function drawNoPreview(kind, reason) {
  fill(byId("preview"), notice(kind, sentence(reason)));
  byId("spoken").textContent = sentence(reason);
}

/** A line for each file of a run over many. @param {FileOutcome[]} outcomes */
export function drawBatch(outcomes) {
  const rows = outcomes.map((outcome) => {
    if (outcome.error) return [outcome.name, "", "", "", "", "", notice("bad", `Not checked. ${outcome.error}`)];
    const { rows, passed, failed, review, noVerdict, isJudged } = totals(outcome);
    const counts = [
      passed.toLocaleString("en"),
      failed ? badge("FAIL", failed.toLocaleString("en")) : "0",
      review ? badge("REVIEW", review.toLocaleString("en")) : "0",
      noVerdict.toLocaleString("en"),
    ];
    const warnings = outcome.comparisons.flatMap((x) => x.warnings).length;
    const remark = warnings ? counted(warnings, "warning") : "";
    return [outcome.name, rows.toLocaleString("en"), ...(isJudged ? counts : ["", "", "", ""]), remark];
  });
  const headers = ["File", "Rows", "Passed", "Failed", "To review", "No verdict", "Remarks"];
  fill(byId("batch"), make("h2", {}, "All files"), table("All files", headers, rows, [1, 2, 3, 4, 5]));
  byId("batch").hidden = false;
  byId("batch").scrollIntoView({ block: "center" });
}

/** @param {FileOutcome} outcome */
function totals({ comparisons }) {
  const sum = (/** @type {(x: Comparison) => number | undefined} */ count) =>
    comparisons.reduce((total, one) => total + (count(one) ?? 0), 0);
  return {
    rows: sum((x) => x.rowCount),
    passed: sum((x) => x.check?.passed),
    failed: sum((x) => x.check?.failed),
    review: sum((x) => x.check?.review),
    noVerdict: sum(withoutVerdict),
    isJudged: comparisons.some((x) => x.check),
  };
}

/** @param {Comparison} comparison */
function withoutVerdict({ rowCount, check }) {
  return rowCount - (check ? check.passed + check.failed + check.review : 0);
}

/** @param {Comparison} one @param {boolean} isOneOfMany @param {FileOutcome} outcome */
function comparison(one, isOneOfMany, outcome) {
  const counts = one.rowCounts.join(", ");
  const rule = one.rule ? `A row passes when ${one.rule}.` : "Type a limit to get PASS or FAIL for each row.";
  const [headers = [], ...rows] = one.firstRows;
  const marked = rows.map((row) => row.map((text) => (Object.hasOwn(SIGNS, text) ? badge(text) : text)));
  const figures = headers.flatMap((_, n) => (rows.some((row) => /^[-<$€£]*[\d.,]+$/.test(row[n])) ? [n] : []));
  return make(
    "div",
    { className: one.isNeutral ? "comparison neutral" : "comparison" },
    isOneOfMany && make("h3", { className: "which" }, `${one.sheet}: ${one.title}`),
    tiles(one),
    make("p", { className: "rule" }, rule, " ", make("span", { className: "hint" }, `${counts}.`)),
    one.read !== "" && make("p", { className: "hint" }, one.read),
    ...warnings(one.warnings),
    chart(one),
    ...findings(one),
    ...(one === outcome.comparisons.at(-1) ? unpaired(outcome) : []),
    make("h3", {}, "The first rows, with the new columns"),
    table("The first rows", headers, marked, figures),
  );
}

/** @param {Comparison} one */
function tiles(one) {
  const tile = (/** @type {number} */ count, /** @type {string} */ words, verdict = "") =>
    make(
      "li",
      { className: count ? verdict.toLowerCase() : "" },
      make("strong", {}, count.toLocaleString("en")),
      " ",
      make("span", {}, verdict && make("span", { ariaHidden: "true" }, `${SIGNS[verdict]} `), words),
    );
  const { check, rowCount } = one;
  const rest = check ? withoutVerdict(one) : rowCount - one.rows.computed;
  return make(
    "ul",
    { className: "tiles" },
    tile(rowCount, rowCount === 1 ? "row" : "rows"),
    check && tile(check.passed, "passed", "PASS"),
    check && tile(check.failed, "failed", "FAIL"),
    check ? tile(check.review, "to review", "REVIEW") : tile(one.rows.computed, "compared"),
    rest > 0 && tile(rest, check ? "with no verdict" : "not compared"),
  );
}

/** @param {string[]} texts */
function warnings(texts) {
  const all = texts.map((text) => notice("warning", text));
  const rest = all.splice(WARNINGS_SHOWN);
  const summary = make("summary", {}, counted(rest.length, "more warning"));
  return [...all, rest.length > 0 && make("details", {}, summary, ...rest)];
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
  const rows = unpaired.map((x) => [x.file, x.cell, x.label, x.values.join(""), x.reason]);
  const list = table(title, ["File", "Cell", "Name", "Value", "Reason"], rows, [3]);
  return [make("h3", {}, title), list, leftOut(rows.length, unpairedCount)];
}

/** @param {number} listed @param {number} count */
function leftOut(listed, count) {
  const text = `${listed} of ${count.toLocaleString("en")} are listed here. The workbook has them all.`;
  return listed < count && make("p", { className: "hint" }, text);
}
