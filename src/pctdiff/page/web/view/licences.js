// The licences of what the page carries.
import { asset } from "#engine/assets";
import { byId, fill, make } from "#view/dom";

export async function drawLicences() {
  /** @type {{title: string, text: string}[]} */
  const licences = JSON.parse(await (await asset("licences.json")).text());
  const items = licences.map((x) => make("details", {}, make("summary", {}, x.title), make("pre", {}, x.text)));
  fill(byId("notices"), ...items);
}
