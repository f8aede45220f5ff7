// Says what the worksheet functions do, and puts them into workbooks.
import { declared } from "#engine/assets";
import { call } from "#engine/engine";
import { download, pick, snapshot, WORKBOOKS } from "#view/disk";
import { byId, fill, make, notice, sentence } from "#view/dom";

export function setUpFunctions() {
  byId("choose-for-functions").onclick = () => pick(WORKBOOKS, addFunctions, true);
  const entries = declared.functions.map(({ call, help }) =>
    make("div", {}, make("dt", {}, make("code", {}, `=${call}`)), make("dd", {}, help)),
  );
  fill(byId("function-list"), ...entries);
}

/** @param {File[]} workbooks */
export async function addFunctions(workbooks) {
  const boxes = workbooks.map(({ name }) => make("div", {}, notice("plain", `Working on ${name}…`)));
  byId("embedded").replaceChildren(...boxes);
  for (const [index, workbook] of workbooks.entries()) fill(boxes[index], ...(await embedded(workbook)));
}

/** @param {File} workbook */
async function embedded(workbook) {
  try {
    const held = { id: 0, name: workbook.name, file: await snapshot(workbook) };
    const { value, file } = await call("embed", { files: [held] });
    const names = [...value.added, ...value.updated].join(", ");
    download(file);
    const done = `${file.name} is in your downloads${names ? `, with ${names}` : "; there was nothing to add"}.`;
    return [notice("good", done), ...value.warnings.map((text) => notice("warning", text))];
  } catch (error) {
    return [notice("bad", sentence(error))];
  }
}
