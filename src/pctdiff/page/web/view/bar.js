// The bar that is always in sight: the counts, the progress and the download.
import { REFRESH } from "#state/plans";
import { obstacleOf } from "#state/runs";
import { countsIn } from "#view/counts";
import { download } from "#view/disk";
import { byId, counted, inputById, keepingFocus, sentence } from "#view/dom";
import { change, session } from "#view/live";

/** @type {Record<string, string>} */
const RESULTS = { annotate: "annotated", [REFRESH]: "refreshed", match: "paired", diff: "marked" };

export function setUpBar() {
  byId("cancel").onclick = () => {
    session.cancel();
    byId("download").focus();
  };
  byId("download").onclick = async () => {
    const file = await session.save();
    if (file) download(file);
    if (!byId("batch").hidden) byId("batch").scrollIntoView({ block: "center" });
  };
  const withReport = inputById("with-report");
  withReport.onchange = () => change((desk) => Object.assign(desk, { withReport: withReport.checked }));
}

export function drawProgress() {
  const { task } = session;
  keepingFocus(
    () => Object.assign(byId("busy"), { hidden: !task }),
    document.activeElement?.id === "cancel" ? "download" : "",
  );
  // The share is that of the reading. What comes after it cannot be measured.
  const isMeasured = task && task.share > 0 && task.share < 1;
  byId("doing").textContent = task ? `${task.words}${task.share >= 1 ? ": finishing" : ""}…` : "";
  if (isMeasured) byId("progress").setAttribute("value", `${task.share}`);
  else byId("progress").removeAttribute("value");
}

/** @param {Plan[]} plans @param {Plan} shown */
export function drawBar(plans, shown) {
  const isBatch = plans.length > 1;
  const mayReport = shown.command !== "diff";
  const single =
    mayReport && session.desk.withReport ? "Download a ZIP" : `Download the ${RESULTS[shown.command]} workbook`;
  byId("download").textContent = isBatch ? `Check ${counted(plans.length, "file")} and download a ZIP` : single;
  byId("download").ariaDisabled = `${session.isSaving}`;
  byId("report-choice").hidden = isBatch || !mayReport;
  byId("save-recipe").hidden = !mayReport;
  inputById("with-report").checked = session.desk.withReport;
  setText("counts", countsOf(shown, isBatch));
  const [className, text] = savedWords(isBatch);
  byId("saved").className = className;
  setText("saved", text);
}

/** A screen reader says a status again each time that it is set. @param {string} id @param {string} text */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** @param {Plan} plan @param {boolean} isBatch */
function countsOf(plan, isBatch) {
  const { preview, isBusy } = session;
  if (preview?.value && !preview.error)
    return `${isBatch ? `${plan.sides[0].upload.name} has ` : ""}${countsIn(preview.value)}`;
  return (preview || obstacleOf(plan)) && !isBusy ? "No result yet." : "";
}

/** @param {boolean} isBatch @returns {[string, string]} */
function savedWords(isBatch) {
  const { saved } = session;
  if (!saved?.value) return ["failed", saved?.error ? sentence(saved.error) : ""];
  const { outcomes, name } = saved.value;
  const refused = outcomes.filter((outcome) => outcome.error);
  if (!name) return ["failed", isBatch ? "No file could be checked." : sentence(refused[0].error)];
  const rest = refused.length ? ` ${counted(refused.length, "file")} could not be checked.` : "";
  return [rest ? "failed" : "done", `${name} is in your downloads.${rest}`];
}
