// A verdict is shown by its word and its sign, and only then by a colour.
import { make } from "#view/dom";

/** @type {Record<string, string>} */
export const SIGNS = { PASS: "✓", FAIL: "✕", REVIEW: "?" };

/** @param {string} verdict @param {string} text */
export function badge(verdict, text = verdict) {
  const sign = make("span", { ariaHidden: "true" }, `${SIGNS[verdict]} `);
  return make("span", { className: `badge ${verdict.toLowerCase()}` }, sign, text);
}
