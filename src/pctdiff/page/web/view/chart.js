// The worst rows as bars from zero, each with a mark at its limits.
import { make } from "#view/dom";
import { badge } from "#view/verdicts";

/** @param {Chart} chart */
export function chart({ title, bars, remark }) {
  if (!bars.length) return null;
  const ends = [0, ...bars.flatMap((bar) => [bar.length, ...bar.marks])];
  const lowest = Math.min(...ends);
  const span = Math.max(...ends) - lowest || 1;
  const between = (/** @type {string} */ className, /** @type {number} */ from, /** @type {number} */ to) => {
    const part = make("span", { className });
    part.style.left = `${((Math.min(from, to) - lowest) / span) * 100}%`;
    part.style.width = `${(Math.abs(to - from) / span) * 100}%`;
    return part;
  };
  const items = bars.map(({ label, length, marks, figure, effect, verdict }) =>
    make(
      "li",
      {},
      make("span", { className: "name", title: label }, label),
      make(
        "span",
        { className: "track" },
        between(`length ${(effect || verdict || "").toLowerCase()}`, 0, length),
        ...marks.map((mark) => between("mark", mark, mark)),
      ),
      make("span", { className: "figure" }, figure, effect && make("span", { className: "hint" }, ` ${effect}`)),
      verdict ? badge(verdict) : make("span"),
    ),
  );
  return make(
    "figure",
    { className: "chart" },
    make("figcaption", {}, title),
    make("ol", {}, ...items),
    make("p", { className: "hint" }, remark),
  );
}
