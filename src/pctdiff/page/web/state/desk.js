// The desk holds the files and the choices. A suggestion is never stored here: plans work it out from the files.
//
// A choice has an owner and a topic. Its owner is the job as a whole, one file, or one sheet of a file; it goes when
// its file goes. Its topic says which jobs it is for; under the others it waits.
import { JOBS } from "#state/jobs";

export const ANY_JOB = "";
export const OF_A_FILE = ["sheet", "encoding", "decimal"];
export const OF_A_SHEET = ["header_row", "range"];
export const OF_A_RULE = ["preset", "add", "limit_on", "fail_on", "costs", "low", "high"];
export const LIMITS = ["limit", "abs_limit", "below", "fail_over", "limits"];
const GENERAL = ["job", "summary", "all_sheets", "nondetect", "totals", "write", "fraction", "if_undefined"];

/** @param {DeclaredOption[]} declared @returns {Desk} */
export function newDesk(declared) {
  return {
    declared,
    uploads: [],
    shown: null,
    choices: [],
    recipe: null,
    limits: null,
    relation: null,
    withReport: false,
  };
}

let lastId = 0;

/** Puts a file on the desk, under a name that no other has.
 * @param {Desk} desk @param {File} file @param {Partial<Upload>} details */
export function addUpload(desk, file, details = {}) {
  const isTaken = (/** @type {string} */ name) => desk.uploads.some((x) => x.name.toLowerCase() === name.toLowerCase());
  let name = file.name;
  for (let number = 2; isTaken(name); number++) name = file.name.replace(/(\.[^.]*)?$/, ` (${number})$1`);
  desk.uploads.push({ id: ++lastId, name, file, ...details });
}

/** @param {Desk} desk @param {Upload} upload */
export function removeUpload(desk, upload) {
  desk.uploads = desk.uploads.filter((other) => other !== upload);
  forget(desk, (choice) => choice.upload === upload.id);
}

/** Makes a file the table of limits. @param {Desk} desk @param {File | null} file */
export function setLimitsFile(desk, file) {
  desk.limits = file && { id: ++lastId, name: file.name, file };
}

/** Returns the kind of control that an option has. @param {Desk} desk @param {string} key */
export function controlFor({ declared }, key) {
  return declared.find((option) => option.key === key)?.control;
}

/** Returns the topic under which a job keeps an option. @param {string} key @param {string} job */
export function topicOf(key, job) {
  if ([...GENERAL, ...OF_A_FILE, ...OF_A_SHEET].includes(key)) return ANY_JOB;
  if (OF_A_RULE.includes(key)) return `job ${job}`;
  if (LIMITS.includes(key) && !JOBS[job].hasOwnLimits) return "differences";
  return `layout ${JOBS[job].layout}`;
}

/** Stores a choice, in the place of an earlier one of that owner and topic. @param {Desk} desk @param {Choice} choice */
export function hold(desk, choice) {
  forget(desk, (held) => OWNER_AND_TOPIC.every((part) => held[part] === choice[part]));
  desk.choices.push(choice);
}

/** @type {(keyof Choice)[]} */
const OWNER_AND_TOPIC = ["key", "topic", "upload", "sheet"];

/** @param {Desk} desk @param {(choice: Choice) => boolean} isMeant */
export function forget(desk, isMeant) {
  desk.choices = desk.choices.filter((choice) => !isMeant(choice));
}

/** Returns the choices that hold in a place, by their keys. A file's own come before the job's.
 * @param {Desk} desk @param {Place} place @param {(choice: Choice) => boolean} isOfTopic
 * @returns {Record<string, Choice>} */
export function heldIn(desk, { upload, sheet }, isOfTopic = (choice) => choice.topic === ANY_JOB) {
  const fitting = desk.choices.filter(isOfTopic);
  const shared = fitting.filter((choice) => choice.upload === undefined);
  const own = fitting.filter((choice) => upload && choice.upload === upload.id);
  const here = own.filter((choice) => choice.sheet === undefined || choice.sheet === sheet?.name);
  return Object.fromEntries([...shared, ...here].map((choice) => [choice.key, choice]));
}

/** Returns the choices that hold for a job in a place. @param {Desk} desk @param {Place} place @param {string} job */
export function heldFor(desk, place, job) {
  return heldIn(desk, place, ({ key, topic }) => topic === ANY_JOB || topic === topicOf(key, job));
}

/** @param {Options} options @param {Provenance} origin @returns {Settings} */
export function withOrigin(options, origin) {
  return Object.fromEntries(Object.entries(options).map(([key, value]) => [key, { value, origin }]));
}

/** @param {Settings} settings @returns {Options} */
export function valuesOf(settings) {
  return Object.fromEntries(Object.entries(settings).map(([key, { value }]) => [key, value]));
}

/** @template Value @param {Record<string, Value>} record @param {(key: string) => boolean} isKept */
export function only(record, isKept) {
  return Object.fromEntries(Object.entries(record).filter(([key]) => isKept(key)));
}
