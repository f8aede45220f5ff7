// Keeps the engine's answers in step with the desk. Each answer is kept with the request that made it, and is shown
// only while the desk would make that same request.
import { newDesk } from "#state/desk";
import { plansOf, shownPlan } from "#state/plans";
import { keyOf, lookRequest, obstacleOf, relateRequest, requestOf } from "#state/runs";
import { relationKey, tablesToRelate } from "#state/tables";

const LONG_MILLISECONDS = 2000; // ending a call costs a new start of Python, so a short one is waited for
const FEW_FILES = 5; // with more, the preview does not wait until all are read

export class Cancelled extends Error {
  message = "Cancelled.";
}

export class Session {
  /** What the engine is doing. @type {Task | null} */
  task = null;
  /** Whether the user has cancelled, so that nothing runs until the next change. */
  isPaused = false;
  /** @type {Result<FileOutcome> | null} */
  #preview = null;
  /** @type {Result<Saved> | null} */
  #saved = null;
  /** The download that is under way. It has no key while it waits for the preview. @type {{key?: string} | null} */
  #saving = null;
  /** @type {Promise<void> | null} */
  #catchingUp = null;
  #changes = 0;
  #engine;
  #redraw;
  #typingMilliseconds;

  /** @param {DeclaredOption[]} declared @param {Engine} engine @param {(part?: "progress") => void} redraw
   * @param {number} typingMilliseconds how long to wait after a change for the next */
  constructor(declared, engine, redraw, typingMilliseconds = 150) {
    this.#typingMilliseconds = typingMilliseconds;
    this.desk = newDesk(declared);
    this.#engine = engine;
    this.#redraw = redraw;
  }

  /** Changes the desk, stops what the change outdates, and starts what it calls for. @param {(desk: Desk) => void} apply */
  change(apply) {
    apply(this.desk);
    this.#changes++;
    this.isPaused = false;
    if (this.#saving?.key && this.#saving.key !== this.#saveKey()) {
      this.#stopSaving("The download was stopped, because the choices changed. Nothing was saved.");
    } else if (this.task && this.#isForNothing(this.task)) {
      this.#engine.cancel();
    }
    this.#catchingUp ??= this.#catchUp();
    this.#redraw();
  }

  startOver() {
    this.change((desk) => Object.assign(desk, newDesk(desk.declared)));
    this.#saving = this.#saved = null;
    this.#redraw();
  }

  cancel() {
    this.isPaused = true;
    if (this.#saving) this.#stopSaving("Cancelled. Nothing was saved.");
    else this.#engine.cancel();
    this.#redraw();
  }

  /** Waits until the files are read and the preview is that of the desk. */
  async settled() {
    while (this.#catchingUp) await this.#catchingUp;
  }

  get isBusy() {
    return this.#catchingUp !== null;
  }

  get isSaving() {
    return this.#saving !== null;
  }

  /** Returns the preview of the plan on the screen, once it is there. */
  get preview() {
    const request = this.#previewRequest();
    return request && this.#preview?.key === keyOf(request) ? this.#preview : null;
  }

  /** Returns what came of the last download, as long as the choices are those that made it. */
  get saved() {
    return this.#saved && this.#saved.key === this.#saveKey() ? this.#saved : null;
  }

  /** Runs all plans, and returns the file to download, unless there is none or the choices changed meanwhile. */
  async save() {
    if (this.#saving) return null;
    /** @type {{key?: string}} */
    const saving = {};
    this.#saving = saving;
    this.#saved = null;
    this.change(() => {});
    await this.settled();
    if (this.#saving !== saving) return null;
    const request = this.#saveRequest();
    saving.key = keyOf(request);
    const words =
      request.runs && request.runs.length > 1 ? `Checking ${request.runs.length} files` : "Writing the workbook";
    const { value, file, error } = await this.#ask(words, "save", request);
    if (this.#saving !== saving) return null;
    const isDone = value?.some((outcome) => !outcome.error) ?? false;
    this.#saving = null;
    this.#saved = {
      key: saving.key,
      error,
      value: value && { outcomes: value, name: isDone ? file?.name : undefined },
    };
    this.#redraw();
    return isDone ? file : null;
  }

  /** @param {string} reason */
  #stopSaving(reason) {
    this.#saving = null;
    this.#saved = { key: this.#saveKey(), error: reason };
    this.#engine.cancel();
  }

  /** @param {Task} task */
  #isForNothing({ files, started }) {
    const isGone = files.some((file) => !this.desk.uploads.includes(file));
    return isGone && performance.now() - started > LONG_MILLISECONDS;
  }

  #previewRequest() {
    const plan = shownPlan(this.desk);
    if (!plan || obstacleOf(plan) || plan.sides.some(({ upload }) => this.#isUnread(upload))) return null;
    return requestOf(this.desk, [plan]);
  }

  #saveRequest() {
    const plans = plansOf(this.desk);
    const mayReport = plans.some((plan) => plan.command !== "diff");
    return { ...requestOf(this.desk, plans), with_report: mayReport && (plans.length > 1 || this.desk.withReport) };
  }

  #saveKey() {
    return keyOf(this.#saveRequest());
  }

  /** @param {Upload} upload */
  #isUnread(upload) {
    return !upload.isRefused && upload.lookKey !== keyOf(lookRequest(this.desk, upload));
  }

  async #catchUp() {
    for (;;) {
      const changes = this.#changes;
      await new Promise((resume) => setTimeout(resume, this.#typingMilliseconds));
      while (changes === this.#changes && !this.isPaused) {
        const step = this.#nextStep();
        if (!step) break;
        await step();
      }
      if (changes === this.#changes) break;
    }
    this.#catchingUp = null;
    this.#redraw();
  }

  /** @returns {(() => Promise<void>) | null} */
  #nextStep() {
    const { desk } = this;
    const unread = desk.uploads.filter((upload) => this.#isUnread(upload));
    const shown = shownPlan(desk)?.sides.find(({ upload }) => unread.includes(upload))?.upload;
    if (shown || (unread.length && desk.uploads.length <= FEW_FILES)) return () => this.#look(shown ?? unread[0]);
    const tables = tablesToRelate(desk);
    if (tables.length && desk.relation?.key !== relationKey(tables)) return () => this.#relate(tables);
    const request = this.#previewRequest();
    if (request && !this.preview) return () => this.#workOutPreview(request);
    return unread.length ? () => this.#look(unread[0]) : null;
  }

  /** @param {Upload} upload */
  async #look(upload) {
    const request = lookRequest(this.desk, upload);
    const { value, error, isCancelled } = await this.#ask(`Reading ${upload.name}`, "look", request);
    if (!isCancelled) Object.assign(upload, { look: value, error, lookKey: keyOf(request) });
  }

  /** @param {Table[]} tables */
  async #relate(tables) {
    const key = relationKey(tables);
    const { value, isCancelled } = await this.#ask("Lining up the files", "relate", relateRequest(this.desk, tables));
    if (!isCancelled) this.desk.relation = { key, suggestions: value ?? [] };
  }

  /** @param {EngineRequest} request */
  async #workOutPreview(request) {
    const { value, error, isCancelled } = await this.#ask("Working out the preview", "preview", request);
    if (!isCancelled) this.#preview = { key: keyOf(request), value, error: error ?? value?.error ?? undefined };
  }

  /** @template {keyof Answers} Call @param {string} words @param {Call} name @param {EngineRequest} request
   * @returns {Promise<{value?: Answers[Call], file?: File, error?: string, isCancelled?: boolean}>} */
  async #ask(words, name, request) {
    /** @type {Task} */
    const task = { words, share: 0, files: request.files ?? [], started: performance.now() };
    this.task = task;
    this.#redraw();
    try {
      return await this.#engine.call(name, request, (share) => {
        task.share = share;
        this.#redraw("progress");
      });
    } catch (error) {
      return { error: error instanceof Error ? error.message : String(error), isCancelled: error instanceof Cancelled };
    } finally {
      if (this.task === task) this.task = null;
      this.#redraw("progress");
    }
  }
}
