// What the bridge sends, and what the page holds.

/** A recipe's keys and values. */
type Choices = Record<string, unknown>;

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

interface Column {
  letter: string;
  name: string;
  /** How a recipe names it. */
  spec: string;
  isNumeric: boolean;
}

interface Grid {
  name: string;
  isActive: boolean;
  header: number | null;
  columns: Column[];
  rows: { number: number; cells: string[] }[];
  likely: string[];
  likelyQuotes: string[];
}

interface Upload {
  file: File;
  grids: Grid[];
  error?: string;
  /** The choices under which `grids` were read. */
  readWith?: string;
}

interface Row {
  file?: string;
  cell: string;
  label: string;
  values: string[];
  result: string;
  size: number | null;
  limit: number | null;
  verdict: string | null;
  reason: string;
}

interface Comparison {
  sheet: string;
  title: string;
  operands: string[];
  rule: string;
  read: string;
  measure: string;
  isNeutral: boolean;
  rows: Record<string, number>;
  rowCount: number;
  rowCounts: string[];
  check: { passed: number; failed: number; review: number } | null;
  median: string;
  warnings: string[];
  firstRows: string[][];
  worst: Row[];
  findings: Row[];
  findingCount: number;
}

interface FileOutcome {
  name: string;
  error: string | null;
  comparisons: Comparison[];
  unpaired: Row[];
  unpairedCount: number;
}

interface Answers {
  look: Grid[];
  preview: FileOutcome;
  save: FileOutcome[];
  readRecipe: Choices;
  writeRecipe: null;
  calculate: { lines: string[][]; assumption: string | null };
  embed: { added: string[]; updated: string[]; warnings: string[] };
}

interface EngineRequest {
  files?: File[];
  limits?: File[];
  choices?: Choices;
  command?: string;
  values?: string[];
  with_report?: boolean;
}

type FromWorker =
  | { kind: "ready" }
  | { kind: "progress"; share: number }
  | { kind: "answer"; text: string; content: Uint8Array<ArrayBuffer>; heapBytes: number }
  | { kind: "fault"; text: string };

/** Only workers have it. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
