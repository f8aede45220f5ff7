// A line for each file of a run over many.
import { JOBS } from "#state/jobs";
import { totalsOf } from "#view/counts";
import { byId, counted, fill, make, notice, table } from "#view/dom";
import { session } from "#view/live";
import { badge } from "#view/verdicts";

const HEADERS = ["File", "Rows", "Passed", "Failed", "To review", "No verdict", "Compared", "Remarks"];

/** @param {Plan[]} plans */
export function drawBatch(plans) {
  const outcomes = plans.length > 1 ? session.saved?.value?.outcomes : undefined;
  byId("batch").hidden = !outcomes;
  const rows = (outcomes ?? []).map((outcome, index) => line(plans[index], outcome));
  fill(byId("batch"), make("h2", {}, "All files"), table("All files", HEADERS, rows, [1, 2, 3, 4, 5]));
}

/** @param {Plan} plan @param {FileOutcome} outcome */
function line({ job, sides: [{ upload }] }, { error, comparisons }) {
  if (error) return [upload.name, "", "", "", "", "", "", notice("bad", `Not checked. ${error}`)];
  const { rows, passed, failed, review, noVerdict, isJudged } = totalsOf(comparisons);
  const counts = [
    passed.toLocaleString("en"),
    failed ? badge("FAIL", failed.toLocaleString("en")) : "0",
    review ? badge("REVIEW", review.toLocaleString("en")) : "0",
    noVerdict.toLocaleString("en"),
  ];
  const [first, ...others] = comparisons;
  const sheet = first && upload.look?.hasSeveralSheets ? ` on “${first.sheet}”` : "";
  const compared =
    first && `${JOBS[job].title}: ${first.title}${sheet}${others.length ? `, and ${others.length} more` : ""}`;
  const warnings = comparisons.flatMap((x) => x.warnings).length;
  const remark = warnings ? counted(warnings, "warning") : "";
  return [upload.name, rows.toLocaleString("en"), ...(isJudged ? counts : ["", "", "", ""]), compared, remark];
}
