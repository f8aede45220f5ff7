// Two typed values, with the working.
import { call } from "#engine/engine";
import { byId, fill, inputById, make, notice, sentence } from "#view/dom";

const TYPING_MILLISECONDS = 250;

let timer = 0;

export function setUpTwoValues() {
  for (const id of ["first", "second", "mark"]) {
    byId(id).oninput = () => {
      clearTimeout(timer);
      fill(byId("working")); // the engine may be busy for long, and the old answer is not for these values
      timer = setTimeout(answer, TYPING_MILLISECONDS);
    };
  }
}

async function answer() {
  const asked = timer;
  const slow = setTimeout(
    () => asked === timer && fill(byId("working"), notice("plain", "Working…")),
    TYPING_MILLISECONDS,
  );
  const parts = await working();
  clearTimeout(slow);
  if (asked === timer) fill(byId("working"), ...parts);
}

async function working() {
  const values = [inputById("first").value.trim(), inputById("second").value.trim()];
  if (values.includes("")) return [];
  try {
    const { value } = await call("calculate", { values, choices: { decimal: inputById("mark").value || undefined } });
    const lines = value.lines.map(([name, text]) => make("div", {}, make("dt", {}, name), make("dd", {}, text)));
    return [value.assumption && notice("warning", value.assumption), make("dl", { className: "working" }, ...lines)];
  } catch (error) {
    return [notice("bad", sentence(error))];
  }
}
