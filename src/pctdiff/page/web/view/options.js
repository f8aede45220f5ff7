// Which options are shown: the job's own at once, and all others under More options.
import { declared } from "#engine/assets";
import { JOBS, NAMING } from "#state/jobs";
import { REFRESH } from "#state/plans";
import { settingsOf } from "#state/runs";
import { byId, fill, make } from "#view/dom";
import { field } from "#view/fields";
import { session } from "#view/live";

/** These have their controls at the sheet. */
const AT_THE_SHEET = ["sheet", "header_row", "unit", "qualifier", "added"];
/** These roles also take ranges and patterns, which have to be typed. */
const ALSO_TYPED = ["a", "b", "among"];

/** @param {Plan} plan */
export function drawOptions(plan) {
  const offered = declared.options.filter((option) => isOffered(plan, option));
  const mainKeys = plan.question ? ["limit"] : mainKeysOf(plan);
  const main = mainKeys.flatMap((key) => offered.filter((option) => option.key === key));
  const rare = offered.filter((option) => !main.includes(option));
  fill(byId("main-options"), ...main.map((option) => field(plan, option)));

  const settings = settingsOf(session.desk, { ...plan, command: JOBS[plan.job].command });
  const isSet = (/** @type {DeclaredOption} */ { key, usual }) =>
    key in settings && settings[key].value !== (JOBS[plan.job].usual[key] ?? usual);
  const count = rare.filter((option) => isSet(option) && !ALSO_TYPED.includes(option.key)).length;
  byId("more-count").textContent = count ? `${count} set` : "";
  const groups = Map.groupBy(rare, ({ key, group }) => (ALSO_TYPED.includes(key) ? "Columns by name" : group));
  const boxes = [...groups].map(([title, options]) =>
    make(
      "fieldset",
      { id: title.replaceAll(" ", "-") },
      make("legend", {}, title),
      ...options.map((option) => field(plan, option)),
    ),
  );
  fill(byId("more-options"), ...boxes);
  const columns = plan.sides[0].sheet?.columns ?? [];
  fill(byId("column-names"), ...columns.map(({ spec }) => make("option", { value: spec })));
}

/** @param {Plan} plan @param {DeclaredOption} option */
function isOffered({ job, command }, { key, commands }) {
  const { roles, shows, layout } = JOBS[job];
  if (!commands.includes(command) || AT_THE_SHEET.includes(key)) return false;
  if (command === REFRESH) return !NAMING.includes(key) && key !== "preset";
  if (roles.some((role) => role.key === key)) return ALSO_TYPED.includes(key);
  if (key === "preset") return layout !== "pair" && layout !== "several";
  return (
    !NAMING.includes(key) || shows.includes(key) || job === "versions" || (key === "suffix" && layout === "spiked rows")
  );
}

/** Nothing that was suggested is hidden, and nor is a file of limits that a recipe asks for. @param {Plan} plan */
function mainKeysOf({ job, suggested, settings, sides }) {
  const keys = [...JOBS[job].shows, ...suggested.filter((key) => !NAMING.includes(key) && key !== "preset")];
  if (settings.limits?.origin === "recipe") keys.push("limits");
  if (job === "lists" && settings.preset?.value === "variance") keys.push("costs");
  if ((sides[0].upload.look?.sheets.length ?? 0) > 1) keys.push("all_sheets");
  return [...new Set([...keys, "summary"])];
}
