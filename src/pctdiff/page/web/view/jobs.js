// The choice of job, and the question that is asked where the file does not tell.
import { acceptGuess, chooseJob } from "#state/choosing";
import { JOBS } from "#state/jobs";
import { titleOf } from "#state/notes";
import { byId, controlOf, fill, keepingFocus, make, originTag } from "#view/dom";
import { change } from "#view/live";

/** @param {Plan} plan */
export function drawJob(plan) {
  const isKnown = !plan.question && (plan.jobOrigin !== "suggested" || Boolean(plan.sides[0].sheet));
  const groups = [...Map.groupBy(Object.entries(JOBS), ([, job]) => job.group)].map(([label, jobs]) =>
    make("optgroup", { label }, ...jobs.map(([value, { title }]) => make("option", { value }, title))),
  );
  const onchange = (/** @type {Event} */ event) => change((desk) => chooseJob(desk, plan, controlOf(event).value));
  const prompt = make("option", { value: "", disabled: true }, "Choose the job…");
  fill(
    byId("job-field"),
    make("label", { htmlFor: "job" }, "Job"),
    isKnown && originTag(plan.jobOrigin),
    make("select", { id: "job", value: isKnown ? plan.job : "", onchange }, prompt, ...groups),
    isKnown && make("p", { className: "hint" }, JOBS[plan.job].hint),
  );
}

/** @param {Plan} plan */
export function question(plan) {
  const answers = plan.guesses.map((guess) => {
    const onclick = () => keepingFocus(() => change((desk) => acceptGuess(desk, plan, guess)), "job");
    return make("button", { onclick }, titleOf(guess));
  });
  const wayOut = answers.length
    ? "Pick a guess, or choose the job."
    : "Choose the job, or click the columns. To compare it with another file, add that.";
  return make(
    "div",
    { id: "question", className: "notice warning question" },
    make("p", {}, make("strong", {}, "What is to be compared? "), `${plan.question} ${wayOut}`),
    answers.length > 0 && make("div", { className: "buttons" }, ...answers),
  );
}
