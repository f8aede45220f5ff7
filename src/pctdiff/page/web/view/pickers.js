// Options whose values are a sheet's own labels, which are ticked and not typed.
import { columnNamed, listed } from "#state/columns";
import { columnTitle, controlOf, make } from "#view/dom";
import { identityOf } from "#view/live";

const MOST_TYPES = 12;

/** What the list of a field shows while nothing under it is ticked. @type {Map<string, string>} */
const pending = new Map();

/** @typedef {import("#view/fields").Field} Field */

/** Picks a column and some of its labels, as in Type=Primary,Duplicate. They count in the order of their ticks.
 * @param {Field} field */
export function valuesPicker({ plan, option, id, value, set }) {
  const { sheet } = plan.sides[0];
  const field = `${identityOf(plan)} ${id}`;
  const specs = listed(value);
  const [name = "", given = ""] = (specs[0] ?? pending.get(field) ?? "").split(/=(.*)/);
  const column = sheet && name ? columnNamed(sheet, name) : undefined;
  // Anything else that the option takes stays as it was typed.
  if (!sheet || specs.length > 1 || (specs.length && !column)) return null;
  const columns = sheet.columns.filter((x) => x === column || (x.labels.length > 1 && x.labels.length <= MOST_TYPES));
  const onchange = (/** @type {Event} */ event) => {
    pending.set(field, controlOf(event).value);
    set(null);
  };
  const list = make(
    "select",
    { id, value: column?.spec ?? "", onchange },
    make("option", { value: "" }, option.key === "where" ? "All rows" : "Choose the column…"),
    ...columns.map((x) => make("option", { value: x.spec }, `By “${columnTitle(x)}”`)),
  );
  if (!column) return [list];
  const setLabels = (/** @type {string[]} */ labels) => {
    pending.set(field, column.spec);
    set(labels.length ? `${column.spec}=${labels.join(",")}` : null);
  };
  const labels = column.labels.filter((label) => !label.includes(","));
  return [list, ticks(option.label, labels, listed(given.split(",")), setLabels)];
}

/** Picks the sections, the kinds of row or the single lines that are costs. @param {Field} field */
export function costsPicker({ plan, id, value, set }) {
  const { sheet } = plan.sides[0];
  const field = `${identityOf(plan)} ${id}`;
  if (!sheet) return null;
  const chosen = listed(value);
  const whole = chosen.find((spec) => spec === "all" || spec === "none");
  const mode = whole ?? (chosen.length || pending.get(field) ? "some" : "");
  const onchange = (/** @type {Event} */ event) => {
    const isSome = controlOf(event).value === "some";
    pending.set(field, isSome ? "some" : "");
    set(isSome ? null : controlOf(event).value);
  };
  const modes = { "": "Not said", some: "The rows ticked below", all: "All rows", none: "No rows" };
  const options = Object.entries(modes).map(([value, words]) => make("option", { value }, words));
  const list = make("select", { id, value: mode, onchange }, ...options);
  if (mode !== "some") return [list];
  const setCosts = (/** @type {string[]} */ specs) => {
    pending.set(field, "some");
    set(specs);
  };
  return [list, ticks("Costs", costCandidates(sheet), chosen, setCosts)];
}

/** Returns the headings first, then the labels of a column of kinds, and then the lines. @param {Sheet} sheet */
function costCandidates({ headings, columns }) {
  const labelled = columns.filter((column) => column.holds === "labels");
  const most = Math.max(...labelled.map((column) => column.labels.length));
  const lines = labelled.findLast((column) => column.labels.length === most);
  const kinds = labelled.filter((column) => column.labels.length < Math.min(most, MOST_TYPES));
  const ofKinds = kinds.flatMap(({ spec, labels }) => labels.map((label) => `${spec}=${label}`));
  return [...headings, ...ofKinds, ...(lines?.labels ?? [])];
}

/** @param {string} title @param {string[]} offered @param {string[]} ticked @param {(ticked: string[]) => void} set */
function ticks(title, offered, ticked, set) {
  const isSame = (/** @type {string} */ one, /** @type {string} */ other) =>
    one.trim().toLowerCase() === other.trim().toLowerCase();
  const besides = ticked.filter((label) => !offered.some((other) => isSame(label, other)));
  const boxes = [...new Set([...offered, ...besides])].map((label) => {
    const others = ticked.filter((other) => !isSame(label, other));
    const checked = others.length < ticked.length;
    const box = make("input", {
      type: "checkbox",
      checked,
      onchange: () => set(checked ? others : [...ticked, label]),
    });
    return make("label", { className: "tick" }, box, label.replace("=", ": "));
  });
  return make("div", { className: "ticks", role: "group", ariaLabel: title }, ...boxes);
}
