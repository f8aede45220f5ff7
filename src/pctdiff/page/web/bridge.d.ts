// What the bridge and the builder send.

interface DeclaredOption {
  key: string;
  label: string;
  help: string;
  group: string;
  commands: string[];
  control: "choice" | "switch" | "number" | "lines" | "text";
  choices: string[];
  usual: string;
  form: string;
}

interface WorksheetFunction {
  call: string;
  help: string;
}

interface Column {
  letter: string;
  name: string;
  /** Its other names, under a header of several rows. */
  aliases: string[];
  /** How a recipe names it. */
  spec: string;
  isNumeric: boolean;
  holds: "values" | "dates" | "labels" | "other";
  /** The first of its different labels. */
  labels: string[];
}

interface Suggestion {
  command: string;
  options: Options;
  doubt: string | null;
  /** Of two tables, the second is the baseline. */
  isSwapped: boolean;
  /** The files' names say that they belong together, whatever each holds. */
  isEvident?: boolean;
}

interface Sheet {
  name: string;
  isActive: boolean;
  isHidden: boolean;
  header: number | null;
  columns: Column[];
  rows: { number: number; cells: string[] }[];
  /** Of its sections. */
  headings: string[];
  suggestions: Suggestion[];
  /** The options of each comparison that it was annotated with. */
  remembered: Options[];
}

interface Look {
  sheets: Sheet[];
  isText: boolean;
  hasSeveralSheets: boolean;
  hasSummary: boolean;
  remark: string | null;
}

/** How a run read one table. Columns are given as letters. */
interface Reading {
  header: number | null;
  values: { column: string; unitInHeader: string | null; unit: string[]; qualifier: string[]; side: string[] }[];
  limitColumns: string[];
  limitKeys: string[];
  totals: number[];
  passedOver: string[];
}

interface Row {
  file?: string;
  sheet?: string;
  cell: string;
  label: string;
  values: string[];
  verdict: string | null;
  reason: string;
}

interface Chart {
  title: string;
  bars: { label: string; length: number; marks: number[]; figure: string; effect: string; verdict: string | null }[];
  remark: string;
}

interface Comparison {
  sheet: string;
  title: string;
  operands: string[];
  rule: string;
  reading: Reading | null;
  isNeutral: boolean;
  computed: number;
  rowCount: number;
  rowCounts: string[];
  check: { passed: number; failed: number; review: number } | null;
  warnings: string[];
  firstRows: string[][];
  chart: Chart;
  findings: Row[];
  findingCount: number;
}

/** What changed between two versions. */
interface Changes {
  counts: { words: string; count: number }[];
  total: number;
  within: number;
  /** What was guessed in lining them up. */
  read: string[];
  warnings: string[];
  listed: string[][];
}

interface FileOutcome {
  name: string;
  error: string | null;
  comparisons: Comparison[];
  unpaired: Row[];
  unpairedCount: number;
  /** Of each table whose rows were paired. */
  readings: Reading[];
  changes?: Changes;
}

interface Answers {
  look: Look;
  relate: Suggestion[];
  preview: FileOutcome;
  save: FileOutcome[];
  readRecipe: Options;
  writeRecipe: null;
  calculate: { lines: string[][]; assumption: string | null };
  embed: { added: string[]; updated: string[]; warnings: string[] };
}

interface EngineRequest {
  files?: Held[];
  limits?: Held[];
  runs?: object[];
  readings?: object[];
  choices?: Options;
  suggested?: Options;
  values?: string[];
  with_report?: boolean;
}
