// The control for an option, with its label, its origin and its help.
import { setOption } from "#state/choosing";
import { columnNamed, listed } from "#state/columns";
import { setLimitsFile } from "#state/desk";
import { JOBS } from "#state/jobs";
import { REFRESH } from "#state/plans";
import { pick, snapshot, TABLES } from "#view/disk";
import { columnTitle, controlOf, make, originTag, tell } from "#view/dom";
import { change, session } from "#view/live";
import { costsPicker, valuesPicker } from "#view/pickers";

/** Plainer words for the values of some options. @type {Record<string, Record<string, string>>} */
const WORDS = {
  decimal: { ".": "Point: 1.5", ",": "Comma: 1,5" },
  fail_on: { both: "A rise or a fall", rise: "Only a rise", fall: "Only a fall", adverse: "Only an adverse change" },
  lag: {
    1: "The row or period before",
    2: "2 rows before",
    4: "4 rows before",
    12: "12 rows before",
    "1w": "A week before",
    "1m": "A month before",
    "1q": "A quarter before",
    "1y": "A year before",
  },
  limit_on: {
    pctchange: "Percent change",
    pctdiff: "Percent difference",
    pcterror: "Percent error",
    rsd: "Relative standard deviation",
  },
  missing: { review: "Mark for review", skip: "Do not compare", zero: "Count as zero" },
  nondetect: { skip: "Do not compare", limit: "The detection limit", half: "Half the detection limit" },
  preset: { "": "Any numbers", variance: "Budget or period change", recovery: "Spike recovery" },
  repeats: { aside: "Set it aside", sum: "Add up", order: "Pair in order" },
  totals: { skip: "Give them no verdict", judge: "Judge them too" },
};
/** @type {Record<string, string>} */
const EXAMPLES = { limit: "Such as 20", low: "Such as 75", high: "Such as 125", suffix: "Such as -DUP" };
/** @type {Record<string, string>} */
const HINTS = {
  by: "Tick two or more. The first is the baseline.",
  costs: "In costs a rise is adverse, and in the other rows a fall.",
};
const IN_PERCENT = ["limit", "low", "high"];

/** @typedef {{plan: Plan, option: DeclaredOption, id: string, value: unknown, set: (value: unknown) => void}} Field */

/** @param {Plan} plan @param {DeclaredOption} option */
export function field(plan, option) {
  const { key } = option;
  const id = `option-${key}`;
  const { value, origin } = plan.settings[key] ?? {};
  const set = (/** @type {unknown} */ given) => change((desk) => setOption(desk, plan, key, given));
  const isMain = JOBS[plan.job].shows.includes(key);
  const own = { plan, option, id, value, set };
  const picker = isMain || key === "costs" ? PICKERS[key]?.(own) : null;
  const controls = picker ?? [control(own), key === "limits" && limitsButton(own)];
  const isPercent = isMain && IN_PERCENT.includes(key);
  const label = make("label", { htmlFor: id }, option.label, isPercent && " (%)");
  const tag = listed(value).length > 0 && value !== false && originTag(origin);
  // Most of the job's own options speak for themselves.
  const ownHelp = JOBS[plan.job].hints?.[key] ?? HINTS[key];
  const help = ownHelp ?? (!isMain && key !== "summary" && option.help);
  if (controls[0]) controls[0].setAttribute("aria-describedby", `${id}-help`);
  return make(
    "div",
    { id: `${id}-field`, className: `field ${option.control}` },
    ...(option.control === "switch" ? [...controls, label, tag] : [label, tag, ...controls]),
    make("p", { className: help ? "hint" : "unseen", id: `${id}-help` }, help || option.help),
  );
}

/** @type {Record<string, (field: Field) => HTMLElement[] | null>} */
const PICKERS = {
  limit: limitPicker,
  low: limitPicker,
  high: limitPicker,
  lag: lagPicker,
  costs: costsPicker,
  by: valuesPicker,
  where: valuesPicker,
};

/** @param {Field} field @returns {HTMLElement} */
function control(field) {
  const { plan, option, id, value, set } = field;
  if (option.control === "choice") {
    const chosen = listed(value)[0]?.toLowerCase() ?? option.usual;
    const onchange = (/** @type {Event} */ event) => set(controlOf(event).value || null);
    return select(id, option.key, option.usual ? option.choices : ["", ...option.choices], chosen, onchange);
  }
  if (option.control === "switch") {
    // A summary that is there would be left with the old counts.
    const disabled = option.key === "summary" && value === true && plan.settings.summary.origin === "workbook";
    return make("input", {
      id,
      type: "checkbox",
      checked: value === true,
      disabled,
      onchange: (x) => set(controlOf(x).checked),
    });
  }
  if (option.control === "lines") {
    const placeholder =
      EXAMPLES[option.key] ??
      (option.form.startsWith("COL=") ? option.form.replace("COL", "Column") : "One on each line");
    const text = [value ?? []].flat().join("\n");
    return make("textarea", {
      id,
      rows: 1,
      value: text,
      placeholder,
      spellcheck: false,
      oninput: (x) => set(controlOf(x).value.split("\n")),
    });
  }
  return textBox(field);
}

/** @param {Field} field @param {string} [placeholder] */
function textBox({ plan, option, id, value, set }, placeholder = EXAMPLES[option.key] ?? option.usual) {
  const before = plan.command === REFRESH && plan.sides[0].sheet?.remembered[0][option.key];
  const isTable = value !== null && typeof value === "object" && !Array.isArray(value);
  const input = make("input", {
    id,
    autocomplete: "off",
    spellcheck: false,
    disabled: isTable,
    value: isTable ? "The recipe’s own table" : [value ?? []].flat().join(", "),
    placeholder: before && value === "" ? `As before: ${before}` : placeholder,
    oninput: (event) => set(controlOf(event).value),
  });
  if (option.form === "COL") input.setAttribute("list", "column-names");
  return input;
}

/** @param {string} id @param {string} key @param {string[]} values @param {string} value @param {(event: Event) => void} onchange */
function select(id, key, values, value, onchange) {
  const words = (/** @type {string} */ text) =>
    WORDS[key]?.[text] ?? (text ? text[0].toUpperCase() + text.slice(1) : "Automatic");
  return make("select", { id, value, onchange }, ...values.map((text) => make("option", { value: text }, words(text))));
}

/** A limit is typed, or is taken from a column. @param {Field} field */
function limitPicker(field) {
  const { plan, option, id, value, set } = field;
  const { sheet } = plan.sides[0];
  if (plan.job === "versions") return [textBox(field)];
  const columns = (sheet?.columns ?? []).filter((x) => (x.isNumeric && x.holds === "other") || x.spec === value);
  const isBeingTyped = document.activeElement?.id === id && document.activeElement.matches(":not(:placeholder-shown)");
  const isNumber = !Number.isNaN(Number(value));
  const column = sheet && !isBeingTyped && !isNumber ? columnNamed(sheet, `${value}`) : undefined;
  if (!columns.length && !column) return [textBox(field)];
  const source = make(
    "select",
    {
      id: `${id}-column`,
      ariaLabel: `${option.label}: where from`,
      value: column?.spec ?? "",
      onchange: (x) => set(controlOf(x).value),
    },
    make("option", { value: "" }, "As typed"),
    ...[...new Set([...columns, ...(column ? [column] : [])])].map((x) =>
      make("option", { value: x.spec }, `Column “${columnTitle(x)}”`),
    ),
  );
  return [column ? textBox({ ...field, value: null }, "By row") : textBox(field), source];
}

/** @param {Field} field */
function lagPicker({ id, value, set }) {
  const lag = `${value}`;
  return [select(id, "lag", [...new Set([...Object.keys(WORDS.lag), lag])], lag, (x) => set(controlOf(x).value))];
}

/** @param {Field} field */
function limitsButton({ plan, value }) {
  const set = (/** @type {File | null} */ file) =>
    change((desk) => {
      setLimitsFile(desk, file);
      setOption(desk, plan, "limits", file?.name ?? null);
    });
  if (session.desk.limits || (value && typeof value === "object")) {
    return make("button", { id: "limits-file", onclick: () => set(null) }, "Remove the table");
  }
  const onclick = () => pick(TABLES, ([file]) => snapshot(file).then(set, tell));
  return make("button", { id: "limits-file", onclick }, "Choose a file of limits");
}
