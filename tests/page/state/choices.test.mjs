// Whose choice is whose, over several files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { choosing, engine, User } from "./user.mjs";

const csv = (name, text) => new File([text], name);
const verdicts = ({ check }) => [check.passed, check.failed, check.review];
const whole = ({ suggested, choices }) => ({ ...suggested, ...choices });

test("the job and its columns are suggested, and nothing is held as a choice", async () => {
  const user = await User.with("budget.xlsx");
  assert.deepEqual([user.plan.job, user.plan.jobOrigin], ["variance", "suggested"]);
  assert.deepEqual(user.options, { a: "Budget", b: "Actual", preset: "variance" });
  assert.deepEqual(user.desk.choices, []);
});

test("a suggestion goes with its file, and a choice stays", async () => {
  const user = await User.with(csv("lab.csv", "ID,Result,Duplicate,Max RPD\na,10,11,20\nb,5,5,30\n"));
  assert.equal(user.options.limit, "Max RPD");
  await user.set("summary", true);
  await user.remove("lab.csv");
  await user.add("budget.xlsx");
  assert.deepEqual(user.options, { a: "Budget", b: "Actual", preset: "variance", summary: true });
});

test("a suggestion that was cleared does not come back", async () => {
  const user = await User.with(csv("lab.csv", "ID,Result,Duplicate,Max RPD\na,10,11,20\nb,5,5,30\n"));
  await user.set("limit", "");
  await user.chooseHeader(1);
  assert.equal(user.shown.check, null);
});

test("a sheet that says nothing asks, and runs nothing until it is answered", async () => {
  const user = await User.with(csv("q.csv", "Name,Height,Weight\na,170,60\nb,180,95\nc,165,70\n"));
  assert.ok(user.plan.question);
  assert.equal(user.session.preview, null);
  assert.equal(await user.session.save(), null);
  await user.chooseJob("variance");
  assert.equal(user.shown.title, "Height against Weight");
});

test("chosen columns outlast their file, and one that lacks them says so", async () => {
  const user = await User.with("april2.xlsx");
  await user.give("Actual or later", "C");
  await user.remove("april2.xlsx");
  await user.add("may2.xlsx");
  assert.equal(user.options.b, "Forecast");
  await user.remove("may2.xlsx");
  await user.add("budget.xlsx");
  assert.match(user.session.preview.error, /no column "Forecast"/);
  await user.follow("Use the suggested columns");
  assert.equal(user.shown.title, "Budget against Actual");
});

test("each job keeps its choices while another is visited", async () => {
  const user = await User.with("budget.xlsx");
  await user.do(choosing.swap);
  await user.set("limit", "10");
  await user.set("fail_on", "rise");
  const before = user.options;
  await user.chooseJob("duplicates");
  assert.deepEqual(user.options, { a: "Actual", b: "Budget", limit: "10", preset: "duplicates" });
  await user.chooseJob("series");
  await user.give("Value", "B");
  await user.chooseJob("spikes");
  assert.equal(user.options.limit, undefined, "a limit on a difference is none on a recovery");
  await user.chooseJob("variance");
  assert.deepEqual(user.options, before);
});

test("each list has its own header row", async () => {
  const user = await User.with("plain.xlsx", "h1.xlsx");
  await user.chooseJob("lists");
  await user.chooseHeader(5, 1);
  assert.deepEqual(user.runs[0].header_rows, [null, 5]);
  assert.deepEqual([user.shown.rowCount, user.session.preview.value.unpairedCount], [6, 0]);
});

test("the earlier list is the baseline, and a swap outlasts another job and a new file", async () => {
  const user = await User.with("price-feb.xlsx", "price-jan.xlsx");
  assert.equal(choosing.baselineOf(user.plan), "price-jan.xlsx");
  await user.do(choosing.swap);
  await user.chooseJob("duplicates");
  await user.chooseJob("lists");
  assert.equal(choosing.baselineOf(user.plan), "price-feb.xlsx");
  await user.remove("price-jan.xlsx");
  await user.add("plain.xlsx");
  assert.equal(choosing.baselineOf(user.plan), "price-feb.xlsx");
});

test("a recipe's columns follow their lists, in whichever order those come", async () => {
  const user = await User.with(csv("x.csv", "Part,Quote\na,12\nb,30\n"), csv("y.csv", "Part,Price\na,10\nb,20\n"));
  await user.load({ key: "Part", value: "Price=Quote" });
  assert.deepEqual([choosing.baselineOf(user.plan), user.options.value], ["y.csv", "Price=Quote"]);
  await user.do(choosing.swap);
  assert.deepEqual([choosing.baselineOf(user.plan), user.options.value], ["x.csv", "Quote=Price"]);
});

test("a second file of the same name stays beside the first", async () => {
  const user = await User.with("good.xlsx", "good.xlsx");
  assert.deepEqual(
    user.desk.uploads.map(({ name }) => name),
    ["good.xlsx", "good (2).xlsx"],
  );
});

test("a column that only its letter names is not taken for another file's", async () => {
  const user = await User.with("same-a.xlsx", "same-b.xlsx");
  await user.give("Sample", "C");
  assert.deepEqual(
    user.runs.map(({ choices }) => [choices.a, choices.b]),
    [
      ["C:C", "B:B"],
      ["C:C", "D:D"],
    ],
  );
  await user.load({ a: "B:B", b: "C:C" });
  await user.show("same-b.xlsx");
  assert.match(user.notes[0].text, /B is “Depth”/);
});

test("of many files, one with other headers is not checked on a guess", async () => {
  const user = await User.with("good.xlsx", csv("q.csv", "Name,Height,Weight\na,170,60\nb,180,95\nc,165,70\n"));
  await user.chooseJob("duplicates");
  assert.deepEqual(
    user.runs.map(({ obstacle }) => Boolean(obstacle)),
    [false, true],
  );
  await user.show("q.csv");
  await user.follow("The columns are right");
  assert.deepEqual(
    user.runs.map(({ choices, obstacle }) => [choices.a, obstacle]),
    [
      ["First", null],
      ["Height", null],
    ],
  );
});

test("each file of a batch has its own sheet", async () => {
  const user = await User.with("two-March.xlsx", "two-April.xlsx", "year-mar.xlsx", "year-apr.xlsx");
  assert.deepEqual(
    user.runs.map(({ choices }) => choices.sheet),
    ["March", "April", "Mar", "Apr"],
  );
});

test("a recipe holds a sheet only if it was chosen, and says so where it changes the sheet", async () => {
  const user = await User.with("year-mar.xlsx");
  await user.set("limit", "20");
  const unpinned = user.recipe;
  assert.deepEqual(unpinned, {
    suggested: { a: "Result", b: "Duplicate", preset: "duplicates" },
    choices: { limit: "20" },
  });
  await user.chooseSheet("Mar");
  const pinned = user.recipe;

  const next = await User.with("year-apr.xlsx");
  await next.load(whole(unpinned));
  assert.equal(next.shown.sheet, "Apr");
  await next.load(whole(pinned));
  assert.equal(next.shown.sheet, "Mar");
  assert.equal(next.notes[0].text, "The recipe checks the sheet “Mar”, and not “Apr”.");
  await next.follow("Check “Apr”");
  assert.equal(next.shown.sheet, "Apr");
});

test("a recipe's sheet and columns stay when the file changes", async () => {
  const user = await User.with("april2.xlsx");
  const recipe = { sheet: "Final", a: "Last year", b: "Forecast", limit: 5 };
  await user.load(recipe);
  await user.remove("april2.xlsx");
  await user.add("may2.xlsx");
  assert.deepEqual(user.options, recipe);
});

test("a result comes back with its own settings, whatever was chosen since", async () => {
  const user = await User.with("good.xlsx");
  await user.set("limit", "20");
  await user.set("summary", true);
  const before = verdicts(user.shown);
  const result = await user.session.save();
  await user.set("limit", "1000");
  await user.remove("good.xlsx");
  await user.add(result);
  assert.deepEqual([user.plan.command, user.options, verdicts(user.shown)], ["refresh", {}, before]);
  assert.deepEqual(user.plan.settings.limit, { value: "20", origin: "workbook" });
  await user.set("limit", "1");
  assert.deepEqual(user.options, { limit: "1" });
  await user.chooseJob("variance");
  assert.deepEqual([user.plan.command, user.options.summary], ["annotate", true]);
});

test("a refresh can take back what the workbook remembers", async () => {
  const user = await User.with("good.xlsx");
  for (const [key, value] of Object.entries({ limit: "25", where: ["ID=a"], fraction: true, missing: "zero" }))
    await user.set(key, value);
  const result = await user.session.save();
  await user.remove("good.xlsx");
  await user.add(result);
  for (const [key, value] of Object.entries({ where: [""], fraction: false, missing: "review" }))
    await user.set(key, value);
  assert.deepEqual(user.options, { fraction: false, missing: "review", where: [] });
  assert.deepEqual([user.shown.rowCount, user.shown.rule], [3, "pct diff ≤ 25%"]);
});

test("a result is shown only beside the choices that made it", async () => {
  const user = await User.with("good.xlsx");
  await user.set("limit", "20");
  await user.session.save();
  assert.ok(user.session.saved.value.name);
  const changing = user.set("limit", "21");
  assert.deepEqual([user.session.preview, user.session.saved], [null, null]);
  await changing;
});

for (const [what, interrupt, words] of [
  ["a change", (user) => user.set("limit", "5"), /choices changed/],
  ["Cancel", (user) => user.session.cancel(), /Cancelled/],
  ["Start over", (user) => user.session.startOver(), /^$/],
]) {
  test(`${what} stops a download`, async (context) => {
    const user = await User.with("good.xlsx");
    const { call } = engine;
    context.mock.method(engine, "call", (name, request) => {
      if (name === "save") setTimeout(() => interrupt(user));
      return call(name, request);
    });
    assert.equal(await user.session.save(), null);
    assert.match(user.session.saved?.error ?? "", words);
    assert.equal(user.session.isSaving, false);
    await user.session.settled();
  });
}
