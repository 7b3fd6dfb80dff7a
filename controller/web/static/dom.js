/** `el("p.a.b", {onclick}, ...children)`. Strings become text, never markup. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat().filter((child) => child || child === 0);

export const $ = (selector) => document.querySelector(selector);

/** For a selector: the names whose conditions hold. */
export const marks = (conditions) => Object.keys(conditions).filter((name) => conditions[name]).map((name) => `.${name}`).join("");

/** Leaves alone each child that would look the same, so that a redraw cannot swallow a touch in progress. */
export function fill(parent, ...children) {
  const wanted = present(children);
  while (parent.children.length > wanted.length) parent.lastChild.remove();
  wanted.forEach((child, position) => {
    const shown = parent.children[position];
    if (!shown) parent.append(child);
    else if (!shown.isEqualNode(child)) shown.replaceWith(child);
  });
}

export const capital = (text) => text[0].toUpperCase() + text.slice(1).replaceAll("_", " ");
