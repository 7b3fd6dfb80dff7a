/** Sheets ask one thing at a time, by touch or keypad. Each gives a promise that rejects with Cancelled on Back. */
import { $, el, fill, marks } from "./dom.js";
import { canBeTyped } from "./money.js";

export class Cancelled extends Error {}

let current = null;

export const sheetIsOpen = () => current !== null;
export const cancelSheet = () => current?.cancel();
export const keyToSheet = (key) => (key === "*" ? cancelSheet() : current.onKey?.(key));

/** `build(answer)` returns the sheet's body and its key handler. */
export function openSheet({ title, detail, error }, build) {
  cancelSheet();
  return new Promise((resolve, reject) => {
    const closing = (finish) => (value) => {
      current = null;
      $("#sheet").hidden = true;
      $("#sheet").replaceChildren();
      finish(value);
    };
    const { body, onKey } = build(closing(resolve));
    current = { onKey, cancel: closing(() => reject(new Cancelled())) };
    const heading = el("div", el("h2", title), (error || detail) && el(`p${marks({ error })}`, error || detail));
    $("#sheet").replaceChildren(el("div.sheet-head", heading, el("button", { onclick: cancelSheet }, el("kbd", "*"), "Back")), body);
    $("#sheet").hidden = false;
  });
}

/** Options are `{label, hint, value, key}`, nine at most. Without keys they are numbered in order. */
export function choose(heading, options, ...above) {
  const keyed = options.map((option, position) => ({ key: position + 1, ...option })).sort((one, other) => one.key - other.key);
  return openSheet(heading, (answer) => ({
    body: el("div.lines", above, el("div.options", keyed.map(({ label, hint, value, key }) =>
      el("button", { onclick: () => answer(value) }, el("kbd", key), el("span", label, hint && el("small", hint)))))),
    onKey: (pressed) => keyed.filter(({ key }) => String(key) === pressed).forEach(({ value }) => answer(value)),
  }));
}

const ACCEPTS = {
  money: canBeTyped,
  number: (text) => /^\d{0,12}$/.test(text),
  pin: (text) => /^[0-9A-Za-z]{0,64}$/.test(text),
};

/** Fields are `{name, label, kind, text}`. Enter moves on, and answers from the last. `shortcut.texts()` refills them. */
export function ask(heading, fields, shortcut) {
  return openSheet(heading, (answer) => {
    const texts = Object.fromEntries(fields.map(({ name, text }) => [name, text ?? ""]));
    const list = el("div.fields");
    let position = 0;
    let untouched = true;

    const moveTo = (next) => ([position, untouched] = [next % fields.length, true]);
    async function onKey(key) {
      const { name, kind } = fields[position];
      const typed = (untouched ? "" : texts[name]) + key;
      if (key === "Enter" && position === fields.length - 1) return answer(texts);
      if (key === "Enter" || key === "+") moveTo(position + 1);
      else if (key === "/" && shortcut) Object.assign(texts, await shortcut.texts());
      else if (key === "-") [texts[name], untouched] = [texts[name].slice(0, -1), false];
      else if (ACCEPTS[kind](typed)) [texts[name], untouched] = [typed, false];
      draw();
    }
    function draw() {
      const rows = fields.map(({ name, label, kind }, each) => el(
        `button.field${marks({ current: each === position })}`,
        { onclick: () => draw(moveTo(each)) },
        el("span", label),
        el("output", kind === "pin" ? "•".repeat(Math.min(12, texts[name].length)) : texts[name]),
      ));
      fill(list, rows, shortcut && el("button", { onclick: () => onKey("/") }, el("kbd", "/"), shortcut.label));
    }
    const key = (text, style = "", ...face) => el(`button${style}`, { onclick: () => onKey(text) }, face.length ? face : text);
    const pad = el("div.pad", [..."7894561230."].map((text) => key(text)), key("-", ".word", el("kbd", "−"), "Delete"), key("Enter", ".ok"));
    draw();
    return { body: el("div.form", list, pad), onKey };
  });
}
