// The counts of a result, as tiles and as a sentence. They add up to the rows.
import { counted, make } from "#view/dom";
import { SIGNS } from "#view/verdicts";

/** @param {Comparison[]} comparisons */
export function totalsOf(comparisons) {
  const sum = (/** @type {(x: Comparison) => number | undefined} */ count) =>
    comparisons.reduce((total, one) => total + (count(one) ?? 0), 0);
  const totals = {
    rows: sum((x) => x.rowCount),
    computed: sum((x) => x.computed),
    passed: sum((x) => x.check?.passed),
    failed: sum((x) => x.check?.failed),
    review: sum((x) => x.check?.review),
  };
  const noVerdict = totals.rows - totals.passed - totals.failed - totals.review;
  return { ...totals, noVerdict, isJudged: comparisons.some((x) => x.check) };
}

/** @param {FileOutcome} outcome */
export function countsIn({ comparisons, changes }) {
  if (changes) return changes.total ? `${counted(changes.total, "change")}.` : "No change.";
  const [all, ...parts] = partsOf(comparisons).map(({ count, words }) => `${count.toLocaleString("en")} ${words}`);
  return `${all}: ${parts.join(", ")}.`;
}

/** @param {Comparison[]} comparisons @returns {{count: number, words: string, verdict?: string}[]} */
export function partsOf(comparisons) {
  const { rows, computed, passed, failed, review, noVerdict, isJudged } = totalsOf(comparisons);
  const verdicts = [
    { count: passed, words: "passed", verdict: "PASS" },
    { count: failed, words: "failed", verdict: "FAIL" },
    { count: review, words: "to review", verdict: "REVIEW" },
  ];
  const rest = isJudged
    ? { count: noVerdict, words: "with no verdict" }
    : { count: rows - computed, words: "not compared" };
  // Where a row is in several comparisons, it counts in each.
  const isOneEach = new Set(comparisons.map(({ sheet }) => sheet)).size === comparisons.length;
  return [
    { count: rows, words: `${isOneEach ? "row" : "result"}${rows === 1 ? "" : "s"}` },
    ...(isJudged ? verdicts : [{ count: computed, words: "compared" }]),
    ...(rest.count > 0 ? [rest] : []),
  ];
}

/** @param {{count: number, words: string, verdict?: string}[]} parts */
export function tiles(parts) {
  const items = parts.map(({ count, words, verdict = "" }) =>
    make(
      "li",
      { className: count && verdict ? verdict.toLowerCase() : "plain" },
      verdict && make("span", { ariaHidden: "true" }, `${SIGNS[verdict]} `),
      make("strong", {}, count.toLocaleString("en")),
      ` ${words}`,
    ),
  );
  return make("ul", { className: "tiles" }, ...items);
}
