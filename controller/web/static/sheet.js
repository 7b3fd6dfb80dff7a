/** Sheets ask one thing at a time, by touch or keypad. Each gives a promise that rejects with Cancelled on Back. */
import { $, el, fill, marks } from "./dom.js";
import { deliver, reject as rejectKey } from "./keypad.js";
import { canBeTyped } from "./money.js";
import { buzz } from "./sound.js";
import { t } from "./words.js";

export class Cancelled extends Error {}

let current = null;

export const sheetIsOpen = () => current !== null;
const cancelSheet = () => current?.cancel();
export const keyToSheet = (key) => (key === "*" ? cancelSheet() : (current.onKey ?? rejectKey)(key));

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
    $("#sheet").replaceChildren(el("div.sheet-head", heading, el("button", { onclick: cancelSheet }, el("kbd", "*"), t("Back"))), body);
    $("#sheet").hidden = false;
    fitSheet();
    queueMicrotask(deliver);
  });
}

/** Nobody scrolls at a table, so what has too much to say is shrunk until all of it is in sight. */
export function fitSheet() {
  for (const part of document.querySelectorAll("#sheet :is(.correction, .rule-changes, .slips, .slots)")) {
    const overflows = () => [part, ...part.children].some((each) => each.scrollHeight > each.clientHeight + 1 || each.scrollWidth > each.clientWidth + 1);
    part.style.removeProperty("--fit");
    for (let fit = 0.95; fit > 0.5 && overflows(); fit -= 0.05) part.style.setProperty("--fit", fit);
  }
}

const OPTION_KEYS = [..."1234567890."];

/** Options are `{label, hint, value, key}`. Without keys they are numbered in order. */
export function choose(heading, options, ...above) {
  const keyed = options.map((option, position) => ({ ...option, key: String(option.key ?? OPTION_KEYS[position]) }));
  keyed.sort((one, other) => OPTION_KEYS.indexOf(one.key) - OPTION_KEYS.indexOf(other.key));
  return openSheet(heading, (answer) => ({
    body: el("div.lines", above, el("div.options", keyed.map(({ label, hint, value, key }) =>
      el("button", { onclick: () => answer(value) }, el("kbd", key), el("span", label, hint && el("small", hint)))))),
    onKey(pressed) {
      const option = keyed.find(({ key }) => key === pressed);
      option ? answer(option.value) : rejectKey();
    },
  }));
}

const ACCEPTS = {
  money: canBeTyped,
  number: (text) => /^\d{0,12}$/.test(text),
  pin: (text) => /^[0-9A-Za-z]{0,64}$/.test(text),
};

/**
 * Fields are `{name, label, kind, text}`. Enter moves on, and answers from the last. `beside` is shown above them.
 * `shortcut.texts()` fills those that it knows, and with none the sheet says `shortcut.nothing`.
 */
export function ask(heading, fields, { shortcut, beside } = {}) {
  return openSheet(heading, (answer) => {
    const texts = Object.fromEntries(fields.map(({ name, text }) => [name, text ?? ""]));
    const list = el("div.fields");
    let position = 0;
    let untouched = true;
    let remark = null;

    async function refill() {
      const known = Object.entries(await shortcut.texts().catch(() => ({}))).filter(([, text]) => text);
      Object.assign(texts, Object.fromEntries(known));
      remark = known.length ? null : shortcut.nothing;
      if (remark) rejectKey();
    }
    const moveTo = (next) => ([position, untouched] = [next % fields.length, true]);
    async function onKey(key) {
      const { name, kind } = fields[position];
      const typed = (untouched ? "" : texts[name]) + key;
      if (key === "Enter" && position === fields.length - 1) return answer(texts);
      if (key === "Enter" || key === "+") moveTo(position + 1);
      else if (key === "/" && shortcut) await refill();
      else if (key === "-") [texts[name], untouched] = [texts[name].slice(0, -1), false];
      else if (ACCEPTS[kind](typed)) [texts[name], untouched] = [typed, false];
      else buzz();
      draw();
    }
    function draw() {
      const rows = fields.map(({ name, label, kind }, each) => el(
        `button.field${marks({ current: each === position })}`,
        { onclick: () => draw(moveTo(each)) },
        el("span", label),
        el("output", kind === "pin" ? "•".repeat(Math.min(12, texts[name].length)) : texts[name]),
      ));
      fill(list, rows, shortcut && el("button", { onclick: () => onKey("/") }, el("kbd", "/"), shortcut.label), remark && el("p.remark", remark));
    }
    const key = (text, style = "", ...face) => el(`button${style}`, { onclick: () => onKey(text) }, face.length ? face : text);
    const pad = el("div.pad", [..."7894561230."].map((text) => key(text)), key("-", ".word", el("kbd", "−"), t("Delete")), key("Enter", ".ok", t("Enter")));
    draw();
    return { body: el(`div.form${marks({ crowded: beside || fields.length + Boolean(shortcut) > 4 })}`, el("div.questions", beside, list), pad), onKey };
  });
}
