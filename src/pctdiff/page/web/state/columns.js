// Between the columns of a sheet, and the names, ranges and patterns by which options give them.

const WHOLE_COLUMN = /^\$?([a-z]{1,3}):\$?\1$/i;

/** Returns an option that may be given once or as a list, as a list. @param {unknown} value */
export function listed(value) {
  return [value ?? []]
    .flat()
    .map(String)
    .filter((text) => text.trim());
}

/** @param {string} spec */
export function isByLetter(spec) {
  return WHOLE_COLUMN.test(spec);
}

/** Returns the one column that a header or a letter names. @param {Sheet} sheet @param {string} spec */
export function columnNamed({ columns }, spec) {
  const letter = (WHOLE_COLUMN.exec(spec)?.[1] ?? spec).trim().toUpperCase();
  return (
    columns.find((column) => plain(column.name) === plain(spec)) ??
    columns.find((column) => column.aliases.some((alias) => plain(alias) === plain(spec))) ??
    columns.find((column) => column.letter === letter)
  );
}

/** Returns the columns of a name, a range or a pattern. This marks the grid; a run asks the engine.
 * @param {Sheet} sheet @param {string} spec @returns {Column[]} */
export function columnsNamed(sheet, spec) {
  const single = columnNamed(sheet, spec);
  if (single) return [single];
  if (spec.includes("*")) {
    const [before, after] = spec.split("*").map(plain);
    const fits = (/** @type {string} */ name) => plain(name).startsWith(before) && plain(name).endsWith(after);
    return sheet.columns.filter((column) => column.isNumeric && [column.name, ...column.aliases].some(fits));
  }
  const ends = endsOf(sheet, spec).map((end) => columnNamed(sheet, end));
  const [first, last] = ends.map((column) => (column ? sheet.columns.indexOf(column) : -1));
  if (first < 0 || last < 0) return [];
  const between = sheet.columns.slice(Math.min(first, last), Math.max(first, last) + 1);
  return between.filter((column) => column.isNumeric || ends.includes(column));
}

/** Returns the two ends of a range. A header may hold a colon too. @param {Sheet} sheet @param {string} range */
export function endsOf(sheet, range) {
  const splits = [...range.matchAll(/:/g)].map(({ index }) => [range.slice(0, index), range.slice(index + 1)]);
  return splits.find((ends) => ends.every((end) => !end || columnNamed(sheet, end))) ?? splits[0] ?? [range, ""];
}

/** Returns the range between two columns, of which either may still be lacking. @param {string[]} specs */
export function rangeOf(specs) {
  return specs.map((spec) => WHOLE_COLUMN.exec(spec)?.[1] ?? spec).join(":");
}

/** Returns the names that a role has in some options. @param {Sheet} sheet @param {Role} role @param {unknown} value */
export function specsOf(sheet, role, value) {
  return listed(role.end === undefined ? value : endsOf(sheet, String(value ?? ""))[role.end]);
}

/** Returns the names among the roles' that a sheet has no column for.
 * @param {Sheet} sheet @param {Role[]} roles @param {Options} options */
export function absent(sheet, roles, options) {
  const specs = roles.flatMap((role) => specsOf(sheet, role, options[role.key]));
  return specs.filter((spec) => !columnsNamed(sheet, spec).length);
}

/** One name serves all lists, or each has its own, with = between. @param {string[]} names */
export function joined(names) {
  return new Set(names).size > 1 ? names.join("=") : names[0];
}

/** Returns the name that one of several lists has in such a text. @param {string} spec @param {number} place */
export function sideOf(spec, place) {
  const names = spec.split("=");
  return names[place] ?? names[0];
}

/** @param {string} name */
function plain(name) {
  return name.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();
}
