// Saving the choices as a recipe, and loading one.
import { call } from "#engine/engine";
import { shownPlan } from "#state/plans";
import { loadRecipe, recipeOf } from "#state/recipes";
import { obstacleOf } from "#state/runs";
import { download, pick } from "#view/disk";
import { byId, fill, notice, tell } from "#view/dom";
import { change, session } from "#view/live";

export function setUpRecipes() {
  byId("load-recipe").onclick = () => pick(".toml", ([file]) => openRecipe(file));
  byId("save-recipe").onclick = () => saveRecipe().catch(tell);
}

/** @param {File} file */
export async function openRecipe(file) {
  try {
    const { value } = await call("readRecipe", { files: [{ id: 0, name: file.name, file }] });
    const replaced = session.desk.choices.length ? ", in the place of the earlier choices" : "";
    change((desk) => loadRecipe(desk, file.name, value));
    fill(byId("alert"), notice("good", `The recipe ${file.name} is loaded${replaced}.`));
  } catch (error) {
    tell(error);
  }
}

async function saveRecipe() {
  await session.settled();
  const plan = shownPlan(session.desk);
  if (!plan) return;
  const obstacle = obstacleOf(plan);
  if (obstacle) throw new Error(`There is nothing to save yet. ${obstacle}`);
  const recipe = recipeOf(session.desk, plan);
  const { file } = await call("writeRecipe", recipe);
  download(file);
  const leavesSheet = plan.settings.sheet?.value && !recipe.choices.sheet;
  const remarks = [
    Object.keys(recipe.suggested).length && "What was only suggested is marked so in it.",
    leavesSheet && "It names no sheet, since you chose none.",
  ];
  fill(byId("alert"), notice("good", [`${file.name} is in your downloads.`, ...remarks].filter(Boolean).join(" ")));
}
