// The templates, to download.
import { asset, declared } from "#engine/assets";
import { download } from "#view/disk";
import { byId, fill, make } from "#view/dom";

export function drawTemplates() {
  const items = Object.entries(declared.templates).map(([name, purpose]) => {
    const title = name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ");
    const onclick = () => asset(`${name}.xlsx`).then(download);
    const button = make("button", { ariaLabel: `Download ${title}`, onclick }, "Download");
    return make("li", {}, make("h3", {}, title), make("p", {}, `${purpose}.`), button);
  });
  fill(byId("shelf"), ...items);
}
