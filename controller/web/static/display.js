import { send, signIn } from "./commands.js";
import { follow, Refusal } from "./connection.js";
import { $, el, fill, marks } from "./dom.js";
import { drawFelt, fitSeats } from "./felt.js";
import { perform } from "./forms.js";
import { keypadKey } from "./keys.js";
import { lastRound, noticeMenu, problemMenu, seatMenu, tableMenu } from "./menus.js";
import { money, useMoneyFormat } from "./money.js";
import { drawService, followCounters, toggleLamp } from "./service.js";
import { Cancelled, cancelSheet, keyToSheet, sheetIsOpen } from "./sheet.js";
import { buzz, chime } from "./sound.js";

const MENUS = { 8: ["Last round", lastRound], 9: ["Problem", problemMenu], 0: ["Table", tableMenu] };
const REFUSAL_MS = 5000;
// The second half of a double press must not land on whatever has taken the first one's place.
const SETTLE_MS = 500;

let screen = null;
let refusal = null;
let busy = false;
let settling = null;

/** Runs one thing that the dealer asked for, with whatever sheets it opens. */
async function attempt(task) {
  if (busy || !screen) return;
  busy = true;
  clearTimeout(settling);
  $("footer").ariaBusy = true;
  try {
    await task(screen.view).catch((error) => (error.code === "sign_in" ? signIn() : Promise.reject(error)));
  } catch (error) {
    if (error instanceof Refusal) refuse(error.message);
    else if (!(error instanceof Cancelled)) throw error;
  } finally {
    busy = false;
    settling = setTimeout(() => ($("footer").ariaBusy = settling = null), SETTLE_MS);
  }
}

function attemptOnce(task) {
  if (settling === null) attempt(task);
}

function refuse(text) {
  const shown = (refusal = { text });
  buzz();
  draw();
  setTimeout(() => refusal === shown && draw((refusal = null)), REFUSAL_MS);
}

const isInService = () => screen?.view.phase === "service";
const needsADealer = ({ dealer }) => !dealer && !isInService();
const onLamp = (seat) => attempt((view) => toggleLamp(view, seat));

async function pressEnter(view) {
  if (needsADealer(view)) return signIn();
  if (!view.prompt.hold && view.prompt.ways_out.length) return perform(view.prompt.ways_out[0], view);
  await send({ type: "next" }, { step: view.step }).catch((error) => error.code === "stale" || Promise.reject(error));
}

const takeWayOut = (position) => (view) => perform(view.prompt.ways_out[position], view);

/** A lone notice is dealt with in one press. */
function attendToNotices(view) {
  return view.notices.length === 1 && view.notices[0].action ? perform(view.notices[0].action, view) : noticeMenu(view);
}

function onKey(event) {
  const key = keypadKey(event);
  if (key === null) return;
  event.preventDefault();
  if (event.repeat || !screen) return;
  if (sheetIsOpen()) return keyToSheet(key);
  const { prompt, felt, notices } = screen.view;
  if (key === "Enter") attemptOnce(pressEnter);
  else if (key in MENUS) attempt(MENUS[key][1]);
  else if (isInService()) (key === "+" || felt.seats[key - 1]) && onLamp(Number(key) || null);
  else if (key === "+" && notices.length) attemptOnce(attendToNotices);
  else if (prompt.hold) prompt.ways_out[key - 1] && attemptOnce(takeWayOut(key - 1));
  else if (felt.seats[key - 1]) attempt((view) => seatMenu(view, Number(key)));
}

function draw() {
  if (!screen) return;
  const { view } = screen;
  drawHeader(view);
  const [seats, ...rest] = isInService() ? drawService(view, onLamp) : drawGame(view);
  document.body.classList.toggle("in-service", isInService());
  fill($("main"), $("main > .seats") ?? el("div.seats"), rest);
  fill($("main > .seats"), [...seats.children]);
  drawFooter(view);
  fitSeats();
}

function drawGame(view) {
  const onSeat = (number) => attempt((now) => seatMenu(now, number));
  const manner = { hasJackpot: view.has_jackpot, settling: view.phase === "showdown", dealing: view.phase === "dealing", onSeat };
  return [...drawFelt(view.felt, manner), el("div.notices", notices(view.notices))];
}

function drawHeader(view) {
  fill($("#identity"),
    el("h1", view.simulated && el("span.simulated", "SIMULATED"), view.table),
    el("p", [`Round ${view.felt.number}`, view.dealer?.name].filter(Boolean).join(" · ")));
  fill($("#meters"), Object.entries(view.meters).map(([pool, amount]) => el("div", el("small", pool), el("b", money(amount, true)))));
}

function notices(all) {
  const more = all.length - 2;
  return all.slice(0, 2).map(({ kind, text, action }, position) => el(
    `button.notice.${kind}`,
    { onclick: () => attemptOnce(attendToNotices) },
    el("span", text),
    position === 1 && more > 0 && el("b", `${more} more`),
    position === 0 && el("b", el("kbd", "+"), all.length === 1 && action && (kind === "fault" ? " Mend" : " Done")),
  ));
}

function drawFooter(view) {
  const { text, detail, hold } = view.prompt;
  $("footer").className = marks({ held: hold, celebrating: hold === "H11" }).replaceAll(".", " ");
  fill($("#prompt"),
    el("h2", hold && el("span.code", `HOLD ${hold}`), text),
    el(`p${marks({ refusal })}`, refusal?.text ?? detail));
  fill($("#ways"), ways(view));
}

function ways(view) {
  const { prompt } = view;
  const primary = (style, ...face) => el(`button.primary${style}`, { onclick: () => attemptOnce(pressEnter) }, face);
  if (needsADealer(view)) return primary("", "SIGN IN");
  if (prompt.hold) {
    return prompt.ways_out.map(({ label, needs_supervisor }, position) => el(
      "button",
      { onclick: () => attemptOnce(takeWayOut(position)) },
      el("kbd", position + 1),
      el("span", label, needs_supervisor && el("small", "Supervisor")),
    ));
  }
  if (prompt.ways_out.length) return primary("", "ENTER", el("small", prompt.ways_out[0].label));
  return primary(marks({ idle: !prompt.next }), "NEXT", prompt.next && el("small", prompt.next));
}

function show(next) {
  const before = screen;
  screen = next;
  useMoneyFormat(next.money);
  $("#lost").hidden = true;
  const alarms = ({ view }) => [view.prompt.hold, ...view.notices.filter(({ kind }) => kind !== "reminder").map(({ text }) => text)];
  if (alarms(next).some((alarm) => alarm && !(before && alarms(before).includes(alarm)))) chime();
  if (before?.view.step !== next.view.step) refusal = null;
  if (next.view.prompt.hold && next.view.prompt.hold !== before?.view.prompt.hold) cancelSheet();
  if (before && next.refusal && next.refusal.count !== before.refusal?.count) refuse(next.refusal.text);
  draw();
}

function lose() {
  if (screen) chime();
  screen = null;
  cancelSheet();
  $("#lost").hidden = false;
}

fill($("nav"), ["8", "9", "0"].map((key) => el("button", { onclick: () => attempt(MENUS[key][1]) }, el("kbd", key), MENUS[key][0])));
document.addEventListener("keydown", onKey);
document.addEventListener("contextmenu", (event) => event.preventDefault());
document.fonts.addEventListener("loadingdone", fitSeats);
followCounters(isInService, draw);
follow("/api/stream", show, lose);
