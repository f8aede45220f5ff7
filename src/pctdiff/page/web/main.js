// Starts the engine, and joins the parts of the page.
import { isWhole } from "#engine/assets";
import { start } from "#engine/engine";
import { plansOf, shownPlan } from "#state/plans";
import { drawBar, drawProgress, setUpBar } from "#view/bar";
import { drawBatch } from "#view/batch";
import { byId } from "#view/dom";
import { addFunctions, setUpFunctions } from "#view/functions";
import { drawJob } from "#view/jobs";
import { drawLicences } from "#view/licences";
import { onRedraw, session } from "#view/live";
import { drawOptions } from "#view/options";
import { setUpRecipes } from "#view/recipes";
import { drawPreview } from "#view/results";
import { drawSheets } from "#view/sheets";
import { drawTemplates } from "#view/templates";
import { setUpTwoValues } from "#view/two-values";
import { addFiles, drawUploads, setUpUploads } from "#view/uploads";

/** @param {"progress"} [part] */
function draw(part) {
  drawProgress();
  if (part) return;
  const plans = plansOf(session.desk);
  const plan = shownPlan(session.desk, plans);
  byId("work").ariaBusy = `${session.isBusy}`;
  drawUploads(plans, plan);
  drawPreview(plan);
  if (!plan) return;
  drawJob(plan);
  drawOptions(plan);
  drawSheets(plan);
  drawBatch(plans);
  drawBar(plans, plan);
}

function showTool() {
  const tools = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-tool]")]);
  const shown = tools.find((tool) => `#${tool.dataset.tool}` === location.hash) ?? tools[0];
  for (const tool of tools) tool.hidden = tool !== shown;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${shown.dataset.tool}` ? "page" : null;
  }
}

function setUpDropping() {
  document.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  };
  document.ondragleave = () => document.body.classList.remove("dragging");
  document.ondrop = (event) => {
    document.body.classList.remove("dragging");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    const files = [...event.dataTransfer.files];
    if (location.hash === "#functions") return addFunctions(files);
    location.hash = "check";
    addFiles(files);
  };
}

byId("never-ran").remove();
start();
onRedraw(draw);
setUpUploads();
setUpRecipes();
setUpBar();
setUpTwoValues();
setUpFunctions();
setUpDropping();
drawTemplates();
if (isWhole()) drawLicences();
showTool();
window.onhashchange = showTool;
