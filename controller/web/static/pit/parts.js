/** Small pieces that every page of the console uses. Times come in the pit's own zone, and are never converted. */
import { card } from "../cards.js";
import { $, el } from "../dom.js";
import { asTyped, canBeTyped, fromPrinted, fromTyped } from "../money.js";
import { get } from "./api.js";

const RELOAD_MS = 5000;

export const clock = (at) => at.slice(11, 19);
export const exactClock = (at) => at.slice(11, 21);
export const dayAndClock = (at) => `${at.slice(0, 10)} ${clock(at)}`;
export const offset = (at) => `UTC${at.slice(23)}`;

export function ago(at, now) {
  const minutes = Math.floor((Date.parse(now) - Date.parse(at)) / 60000);
  return minutes < 1 ? "just now" : minutes < 90 ? `${minutes} min ago` : dayAndClock(at).slice(0, 16);
}

export const person = (who) => (who ? `${who.name} (${who.id})` : "nobody");
export const cards = (faces) => el("span.cards", (typeof faces === "string" ? faces.split(" ") : faces).map(card));
export const badge = (text, tone = "") => el(`span.badge.${tone}`, text);
export const button = (text, onclick, tone = "") => el(`button.${tone}`, { type: "button", onclick }, text);
export const link = (page, query = {}) => `#${page}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value !== ""))}`;

export const field = (label, name, more = {}) => el("label", el("span", label), el("input", { name, autocomplete: "off", ...more }));
export const tick = (label, name, checked) => el("label.tick", el("input", { type: "checkbox", name, checked, value: "true" }), label);
export const pinField = (label = "Your PIN") => field(label, "pin", { type: "password", inputMode: "numeric", required: true, maxLength: 64 });

export const moneyField = (label, name, amount) => field(label, name, { required: true, inputMode: "decimal", value: asTyped(amount) });
export const reasonField = (label = "Reason", value = "") => field(label, "reason", { required: true, maxLength: 200, value });

export function amountIn(text, label = "The amount") {
  const amount = /^\d/.test(text.trim()) && canBeTyped(text.trim()) ? fromTyped(text.trim()) : fromPrinted(text);
  if (amount === undefined) throw new Error(`${label}: "${text.trim()}" is not an amount. Key it in digits, as in ${asTyped(12550)}.`);
  return amount;
}

export function menu(label, name, options, chosen) {
  const choices = options.map(([value, text]) => el("option", { value, selected: value === chosen }, text));
  return el("label", el("span", label), el("select", { name, ariaLabel: label }, choices));
}

/** `submit` is given the fields. If it throws, the reason is shown and what was typed stays, but for a PIN. */
export function form(selector, body, buttons, submit) {
  const error = el("p.error", { role: "alert" });
  const element = el(selector, body, error, el("div.buttons", buttons));
  element.onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    [error.textContent, element.ariaBusy] = ["", "true"];
    try {
      await submit(Object.fromEntries(new FormData(element)));
    } catch (refusal) {
      error.textContent = refusal.message;
      if (element.elements.pin) element.elements.pin.value = "";
    }
    element.ariaBusy = null;
  };
  return element;
}

/** It stays open if `submit` answers with KEEP_OPEN. */
export const KEEP_OPEN = Symbol();

export function ask(title, body, action, submit) {
  const dialog = $("dialog");
  const buttons = [button("Cancel", () => dialog.close()), el("button.primary", action)];
  const asking = form("form", [el("h2", title), ...body], buttons, async (fields) => {
    if ((await submit(fields)) !== KEEP_OPEN && asking.isConnected) dialog.close();
  });
  dialog.replaceChildren(asking);
  dialog.showModal();
  return asking;
}

/** Asks for an entry in a box's account. It has one name however often it is sent, so a lost answer does no harm. */
export function askToEnter(title, body, action, submit) {
  const entry = crypto.randomUUID();
  return ask(title, [...body, reasonField(), pinField()], action, ({ reason, pin, ...typed }) => submit({ entry, reason, pin }, typed));
}

/** Says how an order ended. A `secret` is shown this once. */
export function tell({ said, secret }) {
  const dialog = $("dialog");
  const body = [el("p", { role: "status" }, said), secret && el("output.secret", secret), secret && el("p.quiet", "It will not be shown again.")];
  dialog.replaceChildren(form("form", body.filter(Boolean), el("button.primary", "Done"), async () => dialog.close()));
  dialog.showModal();
}

/** Asks for a reason and the PIN. `submit` is given those apart from the other fields, and answers with what to tell. */
export function askToSign(title, body, action, submit) {
  return ask(title, [...body, reasonField(), pinField()], action, async ({ reason, pin, ...typed }) => {
    tell(await submit({ reason, pin }, typed));
    return KEEP_OPEN;
  });
}

export const percent = (fraction) => `${(100 * fraction).toFixed(2)}%`;
export const notices = (texts) => texts.map((text) => el("p.notice.refused", text));

/** Draws what a route gives, and again every few seconds. Returns the page's refresh, and a way to load at once. */
export async function keptCurrent(route, draw) {
  let dueAt;
  async function load() {
    dueAt = performance.now() + RELOAD_MS;
    draw(await get(route));
  }
  await load();
  return { load, refresh: () => performance.now() > dueAt && load().catch(() => {}) };
}

/** `printing()` puts a printing on the record, and gives the slip as it is to be printed. */
export function showPaper(slip, printing) {
  const [dialog, paper] = [$("dialog"), el("pre.slip", slip)];
  const buttons = [button("Close", () => dialog.close()), printing && el("button.primary", "Print")];
  dialog.replaceChildren(form("form", paper, buttons, async () => {
    paper.textContent = await printing();
    print();
  }));
  dialog.showModal();
}
