// Making elements. A string only ever becomes a text node, so nothing from a file can turn into markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** The properties that each element was made with. @type {WeakMap<Node, {value?: unknown}>} */
const given = new WeakMap();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<NoInfer<HTMLElementTagNameMap[Tag]>>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  element.append(...present(children));
  given.set(element, /** @type {object} */ (properties));
  return Object.assign(element, properties);
}

/** Makes an element hold these children. Those that it has already stay and are brought up to date, so a redraw keeps
 * the focus, the caret, a scroll position and an open list.
 * @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  const wanted = present(children).map((child) => (typeof child === "string" ? new Text(child) : child));
  const spare = Map.groupBy([...parent.childNodes], kindOf);
  const kept = wanted.map((node) => spare.get(kindOf(node))?.shift());
  for (const node of [...spare.values()].flat()) node.remove();
  wanted.forEach((fresh, place) => {
    const node = kept[place] ?? fresh;
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
    if (node !== fresh) update(node, fresh);
  });
}

/** Nodes of one kind can stand in for each other. @param {Node} node */
function kindOf(node) {
  return node instanceof Element ? `${node.tagName} ${node.id} ${node.getAttribute("type")}` : "text";
}

/** @param {Node} node @param {Node} fresh */
function update(node, fresh) {
  if (!(node instanceof HTMLElement && fresh instanceof HTMLElement)) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
    return;
  }
  const [before, now] = [given.get(node) ?? {}, given.get(fresh) ?? {}];
  const isBeingTyped =
    node === document.activeElement && node instanceof HTMLInputElement && before.value === now.value;
  const keys = Object.keys({ ...before, ...now }).filter((key) => !(key === "value" && isBeingTyped));
  const values = keys.map((key) => [key, Reflect.get(fresh, key)]);
  fill(node, ...fresh.childNodes);
  for (const [key, value] of values) if (Reflect.get(node, key) !== value) Reflect.set(node, key, value);
  if (node.style.cssText !== fresh.style.cssText) node.style.cssText = fresh.style.cssText;
  given.set(node, now);
}

/** Returns the control that an event is from. @param {Event} event */
export function controlOf(event) {
  return /** @type {HTMLInputElement} */ (event.currentTarget);
}

/** Does something that may take away the focused control, and then puts the focus on another.
 * @param {() => void} work @param {string} id */
export function keepingFocus(work, id) {
  work();
  const { activeElement } = document;
  if (activeElement === document.body || !activeElement?.checkVisibility()) document.getElementById(id)?.focus();
}

/** @param {Child[]} children */
function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no element ${id}.`);
  return element;
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {"bad" | "warning" | "good" | "plain"} kind @param {Child[]} children */
export function notice(kind, ...children) {
  return make("p", { className: `notice ${kind}` }, ...children);
}

/** @param {unknown} error */
export function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  // One that starts with a file's name keeps its spelling.
  return /^[a-z]+,? [^:]*$/.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
}

/** Shows a fault above the files, or with no argument takes it away. @param {unknown} [error] */
export function tell(error) {
  fill(byId("alert"), error !== undefined && notice("bad", sentence(error)));
  if (error !== undefined) byId("alert").scrollIntoView({ block: "nearest" });
}

/** A table that the keyboard can scroll.
 * @param {string} title @param {string[]} headers @param {Child[][]} rows @param {number[]} figures columns to align right */
export function table(title, headers, rows, figures = []) {
  const aligned = (/** @type {number} */ index) => (figures.includes(index) ? "figure" : "");
  const head = headers.map((text, n) => make("th", { scope: "col", className: aligned(n) }, text));
  const body = rows.map((row) => make("tr", {}, ...row.map((x, n) => make("td", { className: aligned(n) }, x))));
  return make(
    "div",
    { className: "scroll", tabIndex: 0, role: "group", ariaLabel: title },
    make("table", {}, make("thead", {}, make("tr", {}, ...head)), make("tbody", {}, ...body)),
  );
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

const ORIGINS = { suggested: "suggested", recipe: "from the recipe", workbook: "from the workbook" };

/** Says where a setting comes from, unless the user made it. @param {Provenance | undefined} origin */
export function originTag(origin) {
  const words = origin && origin !== "chosen" && origin !== "usual" && ORIGINS[origin];
  return words && make("span", { className: "origin" }, words);
}

/** @param {Column} column */
export function columnTitle({ letter, name }) {
  return name || `Column ${letter}`;
}
