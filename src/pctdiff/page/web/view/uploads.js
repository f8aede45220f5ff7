// The list of files.
import { asset } from "#engine/assets";
import { addUpload, removeUpload } from "#state/desk";
import { absentColumns } from "#state/plans";
import { takeLimitsFile } from "#state/recipes";
import { obstacleOf } from "#state/runs";
import { pick, snapshot, TABLES } from "#view/disk";
import { byId, fill, keepingFocus, make, notice, tell } from "#view/dom";
import { change, session } from "#view/live";
import { openRecipe } from "#view/recipes";

const MOST_NAMED = 5;

export function setUpUploads() {
  byId("choose").onclick = byId("add").onclick = () => pick(`${TABLES},.toml`, addFiles, true);
  byId("example").onclick = () => example(["duplicates.xlsx"], {});
  byId("example-lists").onclick = () => example(["supplier-a.csv", "supplier-b.csv"], { limit: "10" });
  byId("example-versions").onclick = () => example(["forecast-v1.xlsx", "forecast-v2.xlsx"], {});
  byId("start-over").onclick = () => {
    tell();
    session.startOver();
    byId("more").removeAttribute("open");
    byId("choose").focus();
  };
}

/** A file that cannot be had stays in the list, so that the report names it.
 * @param {File[]} files @param {Options} [suggests] */
export async function addFiles(files, suggests) {
  const recipe = files.find((file) => /\.toml$/i.test(file.name));
  const tables = files.filter((file) => file !== recipe);
  const copies = await Promise.allSettled(tables.map(snapshot));
  const add = (/** @type {Desk} */ desk) => {
    copies.forEach((copy, index) => {
      if (copy.status === "fulfilled") addUpload(desk, copy.value, { suggests });
      else addUpload(desk, new File([], tables[index].name), { error: copy.reason.message, isRefused: true });
    });
    takeLimitsFile(desk);
    if (tables.length === 1) desk.shown = desk.uploads.at(-1)?.id ?? null;
  };
  keepingFocus(() => change(add), "job");
  if (recipe) await openRecipe(recipe);
}

/** @param {string[]} names @param {Options} suggests */
async function example(names, suggests) {
  try {
    await addFiles(await Promise.all(names.map(asset)), suggests);
  } catch (error) {
    tell(error);
  }
}

/** @param {Plan[]} plans @param {Plan | undefined} shown */
export function drawUploads(plans, shown) {
  const { uploads } = session.desk;
  byId("welcome").hidden = uploads.length > 0;
  byId("work").hidden = !uploads.length;
  const outcomes = session.saved?.value?.outcomes;
  const faults =
    plans.length > 1 ? plans.map((plan, index) => faultOf(plan, outcomes?.[index])) : uploads.map(({ error }) => error);
  const items = uploads.map((upload, index) => {
    const name = [faults[index] && make("span", { className: "tag" }, "Not checked"), make("bdi", {}, upload.name)];
    const show = () => change((desk) => Object.assign(desk, { shown: upload.id }));
    const ariaPressed = `${plans[index] === shown}`;
    return make(
      "li",
      { id: `upload-${upload.id}`, className: faults[index] ? "faulty" : "" },
      plans.length > 1
        ? make("button", { className: "file", title: upload.name, ariaPressed, onclick: show }, ...name)
        : make("span", { className: "file", title: upload.name }, ...name),
      make("button", { ariaLabel: `Remove ${upload.name}`, onclick: () => remove(upload) }, "×"),
    );
  });
  fill(byId("files"), ...items);
  fill(byId("left-out"), ...(plans.length > 1 ? leftOut(uploads, faults) : []));
}

/** Returns why one of many files is not checked, as far as that is known. @param {Plan} plan @param {FileOutcome} [outcome] */
function faultOf(plan, outcome) {
  const [{ upload, sheet }] = plan.sides;
  if (outcome) return outcome.error;
  if (!sheet && !upload.error) return null;
  const [absent] = absentColumns(plan);
  return obstacleOf(plan) ?? (absent && `There is no column “${absent}”.`);
}

/** @param {Upload[]} uploads @param {(string | null | undefined)[]} faults */
function leftOut(uploads, faults) {
  const lines = uploads.flatMap(({ name }, index) => {
    const fault = faults[index];
    return fault ? [fault.startsWith(name) ? fault : `${name}: ${fault}`] : [];
  });
  const rest = lines.splice(MOST_NAMED);
  if (rest.length) lines.push(`${rest.length} more, which are marked above.`);
  return lines.map((line) => notice("bad", `Not checked: ${line}`));
}

/** @param {Upload} upload */
function remove(upload) {
  const next = session.desk.uploads.length > 1 ? "add" : "choose";
  keepingFocus(() => change((desk) => removeUpload(desk, upload)), next);
}
