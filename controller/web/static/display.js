/** The dealer display: it draws each screen, and decides what a key or a touch does. */
import { checkSignIn, isSignedInHere, pressedBy, send, showUpTo, signIn } from "./commands.js";
import { call, follow, Refusal } from "./connection.js";
import { $, el, fill, marks } from "./dom.js";
import { drawFelt, fitSeats } from "./felt.js";
import { perform } from "./forms.js";
import { deliver, GLANCE_MS, interrupt, isDeaf, listen, PAUSE_MS, reject } from "./keypad.js";
import { lastRound, noticeMenu, problemMenu, seatMenu, tableMenu } from "./menus.js";
import { money, useMoneyFormat } from "./money.js";
import { drawService, followCounters, toggleLamp } from "./service.js";
import { Cancelled, fitSheet, keyToSheet, sheetIsOpen } from "./sheet.js";
import { buzz, chime } from "./sound.js";
import { hasOtherWords, loadWords, t, term } from "./words.js";

await Promise.all([loadWords(), checkSignIn()]);

const MENUS = { 8: [t("Last round"), lastRound], 9: [t("Problem"), problemMenu], 0: [t("Table"), tableMenu] };
/** In a hold, a digit counts only after these. No amount has two points, so the rest of one cannot answer the hold. */
const BEFORE_AN_ANSWER = "..";
const MESSAGE_MS = 5000;
const HEARTBEAT_MS = 1500;

let screen = null;
let message = null;
let task = null;
let settling = null;
let pointsKeyed = "";

/** Runs one thing that the dealer asked for, with whatever sheets it opens. It may end with a word to show. */
async function attempt(work) {
  if (task || !screen) return buzz();
  task = { wasOvertaken: false };
  pressedBy(needsADealer(screen.view) ? null : screen.view.dealer);
  drawReadiness();
  try {
    const done = await work(screen.view);
    if (typeof done === "string") say({ text: done });
  } catch (error) {
    if (error instanceof Refusal) refuse(error.message);
    else if (!(error instanceof Cancelled)) throw error;
  } finally {
    if (task.wasOvertaken) interrupt(PAUSE_MS);
    task = null;
    draw();
    fill($("#overtaken"));
    clearTimeout(settling);
    settling = setTimeout(() => drawReadiness((settling = null)), GLANCE_MS);
    deliver();
  }
}

/** For what acts at one press. The second half of a double press must not land on what has taken the first one's place. */
function attemptOnce(work, typedAhead = false) {
  if (typedAhead) reject();
  else if (settling !== null || isDeaf()) buzz();
  else attempt(work);
}

function say(shown) {
  message = shown;
  draw();
  setTimeout(() => message === shown && draw((message = null)), MESSAGE_MS);
}

function refuse(text) {
  buzz();
  interrupt();
  say({ text, isRefusal: true });
}

const isInService = () => screen?.view.phase === "service";
const needsADealer = ({ dealer, phase }) => !(dealer && isSignedInHere(dealer)) && phase !== "service";
const onLamp = (seat) => attempt((view) => toggleLamp(view, seat));

function pressEnter(view) {
  if (needsADealer(view)) return signIn();
  if (!view.prompt.hold && view.prompt.ways_out.length) return perform(view.prompt.ways_out[0], view);
  return send({ type: "next" }, { step: view.step });
}

const takeWayOut = (position) => (view) => perform(view.prompt.ways_out[position], view);

/** A lone notice is dealt with in one press. */
function attendToNotices(view) {
  return view.notices.length === 1 && view.notices[0].action ? perform(view.notices[0].action, view) : noticeMenu(view);
}

function take(key, typedAhead) {
  if (!screen) return reject();
  if (sheetIsOpen()) return keyToSheet(key);
  const { prompt, felt, notices } = screen.view;
  const keyedBefore = pointsKeyed;
  pointsKeyed = "";
  if (key === "Enter") attemptOnce(pressEnter, typedAhead);
  else if (needsADealer(screen.view)) takeWithNoDealer(key);
  else if (prompt.hold && key === ".") pointsKeyed = (keyedBefore + key).slice(-BEFORE_AN_ANSWER.length);
  else if (prompt.hold && /\d/.test(key) && keyedBefore !== BEFORE_AN_ANSWER) refuseInAHold();
  else if (key in MENUS) attempt(MENUS[key][1]);
  else if (isInService() && (key === "+" || felt.seats[key - 1])) onLamp(Number(key) || null);
  else if (key === "+" && notices.length) attemptOnce(attendToNotices, typedAhead);
  else if (prompt.hold && prompt.ways_out[key - 1]) attemptOnce(takeWayOut(key - 1), typedAhead);
  else if (!prompt.hold && felt.seats[key - 1]) attempt((view) => seatMenu(view, Number(key)));
  else if (key !== "*") reject();
}

function refuseInAHold() {
  reject();
  say({ text: t("In a hold, press the point twice before a number."), isRefusal: true });
}

/** Every digit begins a staff id, so the table's menu has another key. */
function takeWithNoDealer(key) {
  if (key === "/") return void attempt(tableMenu);
  if (!/\d/.test(key)) return reject();
  attempt(() => signIn());
  keyToSheet(key);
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

function drawReadiness() {
  $("footer").ariaBusy = task || settling !== null || isDeaf() ? true : null;
  $("#sheet").ariaBusy = isDeaf() || null;
}

function drawGame(view) {
  const onSeat = (number) => attempt((now) => seatMenu(now, number));
  const manner = { hasJackpot: view.has_jackpot, settling: view.phase === "showdown", dealing: view.phase === "dealing", onSeat };
  return [...drawFelt(view.felt, manner), el("div.notices", notices(view.notices))];
}

function drawHeader(view) {
  fill($("#identity"),
    el("h1", view.simulated && el("span.simulated", t("SIMULATED")), view.table),
    el("p", [t("Round {round}", { round: view.felt.number }), view.dealer && (needsADealer(view) ? t("{name}: sign in here", view.dealer) : view.dealer.name)].filter(Boolean).join(" · ")));
  fill($("#meters"), Object.entries(view.meters).map(([pool, amount]) => el("div", el("small", term(pool)), el("b", money(amount, true)))));
  const keyOf = (key) => (needsADealer(view) ? key === "0" && "/" : view.prompt.hold ? BEFORE_AN_ANSWER + key : key);
  fill($("nav"), ["8", "9", "0"].map((key) => el("button", { onclick: () => attempt(MENUS[key][1]) }, keyOf(key) && el("kbd", keyOf(key)), MENUS[key][0])));
}

function notices(all) {
  const more = all.length - 2;
  return all.slice(0, 2).map(({ kind, text, action }, position) => el(
    `button.notice.${kind}`,
    { onclick: () => attemptOnce(attendToNotices) },
    el("span", text),
    position === 1 && more > 0 && el("b", t("{count} more", { count: more })),
    position === 0 && el("b", el("kbd", "+"), all.length === 1 && action && ` ${kind === "fault" ? t("Mend") : t("Done")}`),
  ));
}

function drawFooter(view) {
  const { text, detail, hold } = view.prompt;
  const heading = () => [hold && el("span.code", t("HOLD {hold}", { hold })), text];
  $("footer").className = marks({ held: hold, celebrating: hold === "H11" }).replaceAll(".", " ");
  fill($("#prompt"),
    el("h2", heading()),
    el(`p${marks({ refusal: message?.isRefusal, done: message && !message.isRefusal })}`, message?.text ?? detail));
  fill($("#ways"), ways(view));
  fill($("#overtaken"), hold && task?.wasOvertaken && el("p", heading()));
}

function ways(view) {
  const { prompt } = view;
  const primary = (style, ...face) => el(`button.primary${style}`, { onclick: () => attemptOnce(pressEnter) }, face);
  if (needsADealer(view)) return primary("", t("SIGN IN"));
  if (prompt.hold) {
    return prompt.ways_out.map(({ label, needs_supervisor }, position) => el(
      "button",
      { onclick: () => attemptOnce(takeWayOut(position)) },
      el("kbd", BEFORE_AN_ANSWER + (position + 1)),
      el("span", label, needs_supervisor && el("small", t("Supervisor"))),
    ));
  }
  if (prompt.ways_out.length) return primary("", t("ENTER"), el("small", prompt.ways_out[0].label));
  return primary(marks({ idle: !prompt.next }), t("NEXT"), prompt.next && el("small", prompt.next));
}

/** All that decides what a key does while no sheet is open. */
const meaningOfKeys = ({ view }) => [view.prompt.hold, view.prompt.hold && view.step, !view.dealer, view.phase === "service", view.prompt.ways_out.map(({ type }) => type)].join();

/** A sheet stays open under a hold, with what was typed in it. The hold can be answered only once it is in sight. */
function guardKeys(before, next) {
  if (before && meaningOfKeys(before) === meaningOfKeys(next)) return;
  pointsKeyed = "";
  if (task && sheetIsOpen()) task.wasOvertaken = true;
  else interrupt(task || !before ? GLANCE_MS : PAUSE_MS);
}

function show(next) {
  const before = screen;
  if (hasOtherWords(next.display)) return location.reload();
  screen = next;
  if (next.view.dealer?.id !== before?.view.dealer?.id && !task) checkSignIn().then(draw);
  useMoneyFormat(next.money);
  $("#lost").hidden = true;
  const alarms = ({ view }) => [view.prompt.hold, ...view.notices.filter(({ kind }) => kind !== "reminder").map(({ text }) => text)];
  if (alarms(next).some((alarm) => alarm && !(before && alarms(before).includes(alarm)))) chime();
  if (JSON.stringify(before?.view.prompt) !== JSON.stringify(next.view.prompt)) message = null;
  guardKeys(before, next);
  if (before && next.refusal && next.refusal.count !== before.refusal?.count) refuse(next.refusal.text);
  draw();
  showUpTo(next.revision);
}

function lose() {
  if (screen) chime();
  screen = null;
  showUpTo(null);
  $("#lost").hidden = false;
}

function onHearing(dropped) {
  if (dropped || !isDeaf()) $("#dropped").hidden = !dropped;
  drawReadiness();
}

document.title = t("Dealer display");
$("#dropped").textContent = t("Keys ignored. Look at the screen, then key again.");
fill($("#lost"),
  el("h2", t("No connection to the table")),
  el("p", t("Stop dealing and leave the cards and chips as they lie.")),
  el("p", t("This screen reconnects by itself. If it stays, call a technician.")));
listen({ isReady: () => !task || sheetIsOpen(), take, onHearing });
document.addEventListener("contextmenu", (event) => event.preventDefault());
document.fonts.addEventListener("loadingdone", () => (fitSeats(), fitSheet()));
followCounters(isInService, draw);
setInterval(() => call(`/api/heartbeat${location.search}`, {}).catch(() => {}), HEARTBEAT_MS);
follow("/api/stream", show, lose);
