// Uses the page's state as its controls do, with the real engine in a Python process and no browser.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import * as choosing from "../../../src/pctdiff/page/web/state/choosing.js";
import { addUpload, removeUpload } from "../../../src/pctdiff/page/web/state/desk.js";
import { JOBS } from "../../../src/pctdiff/page/web/state/jobs.js";
import { notesOn } from "../../../src/pctdiff/page/web/state/notes.js";
import { plansOf, shownPlan } from "../../../src/pctdiff/page/web/state/plans.js";
import { loadRecipe, recipeOf } from "../../../src/pctdiff/page/web/state/recipes.js";
import { requestOf } from "../../../src/pctdiff/page/web/state/runs.js";
import { Cancelled, Session } from "../../../src/pctdiff/page/web/state/session.js";

export { choosing, JOBS };

const server = fileURLToPath(new URL("bridge_server.py", import.meta.url));
const python = spawn(process.env.PYTHON ?? "python", [server], { stdio: ["pipe", "pipe", "inherit"] });
const lines = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
const declared = JSON.parse((await lines.next()).value);
after(() => python.stdin.end());

let queue = Promise.resolve();
let cancellations = 0;

async function exchange(call, request) {
  const { files = [], limits = [] } = request;
  const names = (list) => list.map(({ name }) => name);
  const contents = (list) =>
    Promise.all(list.map(async ({ file }) => Buffer.from(await file.arrayBuffer()).toString("base64")));
  const text = JSON.stringify({ ...request, files: names(files), limits: names(limits) });
  python.stdin.write(
    `${JSON.stringify({ call, text, files: await contents(files), limits: await contents(limits) })}\n`,
  );
  const { value: line, done } = await lines.next();
  if (done) process.exit(1); // Python has printed its traceback
  return JSON.parse(line);
}

export const engine = {
  async call(call, request) {
    const asked = cancellations;
    queue = queue.then(() => exchange(call, request));
    const { refusal, value, name, content } = await queue;
    if (asked !== cancellations) throw new Cancelled();
    if (refusal) throw new Error(refusal);
    return { value, file: new File([Buffer.from(content, "base64")], name ?? "") };
  },
  cancel() {
    cancellations++;
  },
};

/** Returns a file of tests/data/faults, by default of its folder `page`. */
export function fault(name) {
  const path = new URL(`../../data/faults/${name.includes("/") ? name : `page/${name}`}`, import.meta.url);
  return new File([readFileSync(path)], basename(name));
}

export class User {
  session = new Session(declared, engine, () => {}, 0);

  static async with(...files) {
    const user = new User();
    await user.add(...files);
    return user;
  }

  get desk() {
    return this.session.desk;
  }

  get plan() {
    return shownPlan(this.desk);
  }

  /** Returns the options of each run that a download would make. */
  get runs() {
    return requestOf(this.desk, plansOf(this.desk)).runs;
  }

  get options() {
    return requestOf(this.desk, [this.plan]).runs[0].choices;
  }

  get notes() {
    return notesOn(this.desk, this.plan);
  }

  get remedies() {
    return this.notes.flatMap(({ remedies = [] }) => remedies);
  }

  get recipe() {
    return recipeOf(this.desk, this.plan);
  }

  /** Returns the preview's first comparison. */
  get shown() {
    const { value, error } = this.session.preview;
    if (error) throw new Error(error);
    return value.comparisons[0];
  }

  /** Does something to the plan on the screen, and waits for the preview. */
  async do(action, ...details) {
    const { plan } = this;
    this.session.change((desk) => action(desk, plan, ...details));
    await this.session.settled();
  }

  async add(...files) {
    await this.do((desk) => {
      for (const file of files) addUpload(desk, typeof file === "string" ? fault(file) : file);
    });
  }

  async remove(name) {
    await this.do((desk) => removeUpload(desk, this.#upload(name)));
  }

  async show(name) {
    await this.do((desk) => Object.assign(desk, { shown: this.#upload(name).id }));
  }

  async set(key, value) {
    await this.do(choosing.setOption, key, value);
  }

  async chooseJob(job) {
    await this.do(choosing.chooseJob, job);
  }

  async chooseSheet(name, place = 0) {
    await this.do(choosing.chooseSheet, this.plan.sides[place], name);
  }

  async chooseHeader(row, place = 0) {
    await this.do((desk, plan) => choosing.chooseHeader(desk, plan.sides[place], row));
  }

  async give(title, letter, place = 0) {
    const side = this.plan.sides[place];
    const role = JOBS[this.plan.job].roles.find((each) => each.title === title);
    const column = side.sheet.columns.find((each) => each.letter === letter);
    await this.do(choosing.assign, side, role, column);
  }

  async load(recipe) {
    await this.do((desk) => loadRecipe(desk, "recipe.toml", recipe));
  }

  async follow(label) {
    await this.do(this.remedies.find((remedy) => remedy.label === label).apply);
  }

  #upload(name) {
    return this.desk.uploads.find((upload) => upload.name === name);
  }
}
