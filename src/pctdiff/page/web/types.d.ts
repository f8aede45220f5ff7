// What the page holds. What the bridge sends is in bridge.d.ts.

/** A recipe's keys and values. */
type Options = Record<string, unknown>;

/** Where a setting comes from. "usual" is what its job has anyway. */
type Provenance = "usual" | "suggested" | "workbook" | "recipe" | "chosen";

interface Setting {
  /** null is the choice of having none. */
  value: unknown;
  origin: Provenance;
}

type Settings = Record<string, Setting>;

/** With neither, the owner is the job as a whole. */
interface Owner {
  upload?: number;
  sheet?: string;
}

interface Choice extends Setting, Owner {
  key: string;
  topic: string;
}

/** A file that the page holds. No other has had its id. */
interface Held {
  id: number;
  name: string;
  file: File;
}

interface Upload extends Held {
  look?: Look;
  /** The request that gave `look` or `error`. */
  lookKey?: string;
  error?: string;
  /** Whether the page never got its content. */
  isRefused?: boolean;
  /** What an example suggests besides what its sheets do. */
  suggests?: Options;
}

interface Desk {
  declared: DeclaredOption[];
  uploads: Upload[];
  /** The id of the file on the screen, if the user has picked one. */
  shown: number | null;
  choices: Choice[];
  /** Its layout is null if it names no columns. */
  recipe: { name: string; layout: string | null } | null;
  limits: Held | null;
  /** What the engine suggests for several tables together. */
  relation: { key: string; suggestions: Suggestion[] } | null;
  withReport: boolean;
}

/** A role is what a column is to a job. */
interface Role {
  key: string;
  title: string;
  /** A click adds a column or takes it away. */
  isMany?: boolean;
  /** It has one column as a rule, but can be given more. */
  mayRepeat?: boolean;
  /** How many columns it needs, if not one. */
  fewest?: number;
  /** Which end of a range it is. */
  end?: number;
}

interface Job {
  title: string;
  hint: string;
  group: string;
  command: string;
  layout: string;
  roles: Role[];
  usual: Options;
  /** The options that are not hidden under More options. */
  shows: string[];
  /** An option without which it cannot run. */
  needs?: string;
  /** What some options mean for it. */
  hints?: Record<string, string>;
  hasBaseline?: boolean;
  /** Its limits are on something else than a difference, so it shares them with no other job. */
  hasOwnLimits?: boolean;
  takesSeveralTables?: boolean;
}

/** A guess is a suggestion as one of the page's jobs. */
interface Guess {
  id: string;
  job: string;
  options: Options;
  doubt: string | null;
  isSwapped: boolean;
  /** It comes before what each file suggests for itself. An accepted guess does. */
  isEvident: boolean;
}

interface Place {
  upload?: Upload;
  sheet?: Sheet;
}

type Table = Required<Place>;

/** A side is one table of a plan. It has no sheet until its file is read. */
interface Side extends Place {
  upload: Upload;
  settings: Settings;
}

interface Plan {
  job: string;
  jobOrigin: Provenance;
  command: string;
  /** The baseline comes first. */
  sides: Side[];
  settings: Settings;
  /** The options that were suggested, whether or not a choice has taken their place. */
  suggested: string[];
  guesses: Guess[];
  /** Why the job is not known. Nothing runs until that is answered. */
  question: string | null;
  /** Why the columns of a chosen job may be wrong. */
  doubt: string | null;
  /** What the user has yet to give. */
  lack: string | null;
}

interface Remedy {
  label: string;
  apply: () => void;
}

interface Note {
  text: string;
  isWarning?: boolean;
  remedies?: Remedy[];
}

interface Task {
  words: string;
  share: number;
  files: Held[];
  started: number;
}

interface Result<Value> {
  /** The request that made it. */
  key: string;
  value?: Value;
  error?: string;
}

interface Saved {
  outcomes: FileOutcome[];
  /** Of the file that was downloaded, if there was one. */
  name?: string;
}

interface Engine {
  call<Call extends keyof Answers>(
    name: Call,
    request: EngineRequest,
    onProgress?: (share: number) => void,
  ): Promise<{ value: Answers[Call]; file: File }>;
  cancel(): void;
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
