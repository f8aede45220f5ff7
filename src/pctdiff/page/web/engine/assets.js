// What the builder packed into the page.
import { byId } from "#view/dom";

/** @type {{options: DeclaredOption[], templates: Record<string, string>, functions: WorksheetFunction[]}} */
export const declared = JSON.parse(byId("declared").textContent);

/** Returns whether the page's file has its end. One that was cut short lacks some of what it carries. */
export function isWhole() {
  return document.getElementById("end-of-file") !== null;
}

/** Still gzipped and in base64. @param {string} name */
export function packed(name) {
  return byId(`asset:${name}`).textContent;
}

/** @param {string} name */
export async function asset(name) {
  const bytes = Uint8Array.from(atob(packed(name)), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new File([await new Response(stream).blob()], name);
}
