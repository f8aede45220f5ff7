// Seeded random walks over the state, with what must hold after each step.
import assert from "node:assert/strict";
import { test } from "node:test";
import { choosing, JOBS, User } from "./user.mjs";

const WALKS = Number(process.env.WALKS ?? 12);
const STEPS = 30;
const FILES =
  `april2.xlsx budget.xlsx good.xlsx h1.xlsx months.xlsx n1.csv n2.csv plain.xlsx price-feb.xlsx price-jan.xlsx
  same-a.xlsx same-b.xlsx series.xlsx series_wide.xlsx trip.csv two.xlsx year-apr.xlsx reading/spikes.csv
  reading/xero.csv reading/equis.csv`.split(/\s+/);
const OPTIONS = { limit: ["", "5", "20"], summary: [true, false], missing: ["skip", null], totals: ["judge", null] };

/** Returns a function that picks from a list, by the Park-Miller generator. */
function picker(seed) {
  let state = seed * 7919;
  return (items) => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length];
  };
}

/** Each step does something if the plan allows it. */
const STEP = {
  add: (user, pick) => user.desk.uploads.length < 3 && user.add(pick(FILES)),
  remove: (user, pick) => user.remove(pick(user.desk.uploads).name),
  show: (user, pick) => user.show(pick(user.desk.uploads).name),
  job: (user, pick) => user.chooseJob(pick(Object.keys(JOBS))),
  guess: (user, pick) =>
    user.plan.question && user.plan.guesses[0] && user.do(choosing.acceptGuess, pick(user.plan.guesses)),
  async option(user, pick) {
    const key = pick(Object.keys(OPTIONS));
    const value = pick(OPTIONS[key]);
    await user.set(key, value);
    assert.deepEqual([user.plan.settings[key].value, user.plan.settings[key].origin], [value, "chosen"]);
  },
  async column(user, pick) {
    const { job, sides, command } = user.plan;
    const side = pick(sides);
    const role = pick(JOBS[job].roles);
    const column = pick(side.sheet.columns);
    if (!role || !column || command === "refresh") return;
    const isTakenOut = Boolean(role.isMany) && choosing.columnsOf(side, role).includes(column);
    await user.do(choosing.assign, side, role, column);
    const now = user.plan.sides.find(({ upload, sheet }) => upload === side.upload && sheet === side.sheet);
    assert.equal(user.plan.job, job);
    assert.equal(choosing.columnsOf(now, role).includes(column), !isTakenOut);
  },
  async sheet(user, pick) {
    const { sheets } = user.plan.sides[0].upload.look;
    if (sheets.length > 1) await user.chooseSheet(pick(sheets).name);
  },
  header: (user, pick) => user.plan.command !== "refresh" && user.chooseHeader(pick([1, 2, 5, null])),
  async swapTwice(user) {
    const before = user.runs.length === 1 && user.session.preview?.value;
    if (!choosing.baselineOf(user.plan) || user.plan.command === "refresh" || !before || before.error) return;
    await user.do(choosing.swap);
    await user.do(choosing.swap);
    assert.deepEqual(user.session.preview.value, before);
  },
  async visitAnotherJob(user, pick) {
    const { job, jobOrigin } = user.plan;
    if (jobOrigin !== "chosen") return;
    const before = user.options;
    await user.chooseJob(pick(Object.keys(JOBS)));
    await user.chooseJob(job);
    assert.deepEqual(user.options, before);
  },
  async reloadRecipe(user) {
    const before = user.session.preview?.value;
    if (!before || before.error || user.runs.length > 1 || !["annotate", "match"].includes(user.plan.command)) return;
    const { suggested, choices } = user.recipe;
    const isOfOneTable = user.plan.sides.length === 1;
    await user.load({ ...suggested, ...choices });
    if (isOfOneTable) assert.deepEqual(user.session.preview.value.comparisons[0].check, before.comparisons[0].check);
  },
  remedy: (user, pick) => {
    const remedy = pick(user.remedies);
    return remedy && user.do(remedy.apply);
  },
  async bringBack(user) {
    const shown = user.session.preview?.value;
    await user.do((desk) => Object.assign(desk, { withReport: true })); // only then does a run give its counts
    if (user.runs.length > 1 || !(await user.session.save())) return;
    const counts = ({ comparisons, changes }) => changes ?? comparisons.map(({ check, rowCount }) => [check, rowCount]);
    assert.deepEqual(counts(user.session.saved.value.outcomes[0]), counts(shown));
    await user.do((desk) => Object.assign(desk, { withReport: false }));
    const file = await user.session.save();
    await user.remove(user.desk.uploads[0].name);
    await user.add(file);
  },
};

for (let seed = 1; seed <= WALKS; seed++) {
  test(`walk ${seed}`, async () => {
    const pick = picker(seed);
    const user = new User();
    const taken = [];
    try {
      while (taken.length < STEPS) {
        taken.push(user.desk.uploads.length ? pick(Object.keys(STEP)) : "add");
        await STEP[taken.at(-1)](user, pick);
        const ids = user.desk.uploads.map(({ id }) => id);
        for (const { origin, upload } of user.desk.choices) {
          assert.ok(["chosen", "recipe"].includes(origin), "only choices are held");
          assert.ok(upload === undefined || ids.includes(upload), "a file's choices go with it");
        }
        if (user.plan)
          assert.doesNotMatch(
            JSON.stringify([user.notes, user.session.preview?.error ?? ""]),
            /undefined|failed on it/,
          );
      }
    } catch (error) {
      const files = user.desk.uploads.map(({ name }) => name);
      console.error(`After ${taken.join(", ")}: ${user.plan?.job} on ${files}`, JSON.stringify(user.desk.choices));
      throw error;
    }
  });
}
