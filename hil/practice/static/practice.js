/** Practice and its test. The session is kept in the tab, so a reload loses only the showdown that is being called. */
import { call } from "/static/connection.js";
import { $, el } from "/static/dom.js";
import { drawFelt } from "/static/felt.js";
import { canBeTyped, fromPrinted, fromTyped, useMoneyFormat } from "/static/money.js";
import { loadWords, t } from "/static/words.js";
import { drawMisses, drawResults } from "./results.js";

const [house] = await Promise.all([call("/practice/house"), loadWords()]);
const KEPT_AS = `practice under ${house.rules}`;
const MOST_SHOWDOWNS = 2000;
const DOUBLE_CLICK_MS = 350;

let session = JSON.parse(sessionStorage.getItem(KEPT_AS));

function keep(changed) {
  session = changed;
  sessionStorage.setItem(KEPT_AS, JSON.stringify(session));
}

const progress = () => ({ seed: session.seed, is_a_test: session.isATest, so_far: session.attempts.map(({ kind, misses }) => [kind, !misses.length]) });
const button = (label, onclick, style = "") => el(`button${style}`, { type: "button", onclick }, label);

function show(title, exit, ...parts) {
  document.body.replaceChildren(el("header", el("h1", title), exit), ...parts);
  scrollTo(0, 0);
}

/** Does something that asks the server, and offers it again if that fails. */
async function attempt(work) {
  try {
    await work();
  } catch (error) {
    const again = button(t("Try again"), () => attempt(work), ".primary");
    show(t("Practice"), button(t("Start again"), welcome), el("div.page", el("p.error", { role: "alert" }, error.message), again));
  }
}

function welcome() {
  keep(null);
  const begin = (isATest, seed, name) => {
    keep({ isATest, seed, name, began: Date.now(), attempts: [] });
    attempt(deal);
  };
  const name = el("input", { maxLength: 60, autocomplete: "name" });
  const seed = el("input", { value: house.seed, inputMode: "numeric", pattern: "\\s*\\d{1,9}\\s*", required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    begin(true, Number(seed.value), name.value.trim());
  };
  show(t("Practice"), null, el("div.page",
    el("p", t("Call each showdown as you would at the table: the dealer's hand, then each box and its wagers. What you miss comes back sooner.")),
    el("p", t("Rules: {rules}", house)),
    button(t("Practise"), () => begin(false, house.seed, ""), ".primary"),
    el("form", { onsubmit },
      el("p", t("A test is {count} showdowns, marked at the end. The same seed gives the same test.", { count: house.test_length })),
      el("label", t("Your name"), name),
      el("label", t("Seed"), seed),
      el("button", t("Take the test")))));
  house.seed += 1;
}

function felt(drawn, settling) {
  return el("main.felt", drawFelt(drawn, { hasJackpot: house.has_jackpot, settling }));
}

/** A real dealer has these printed on the felt. */
function paytables() {
  const rows = house.paytables.map((row) => el("tr", row.map((cell) => el("td", cell))));
  return el("details.page", el("summary", t("Limits and paytables")), el("table", rows));
}

function heading(number) {
  return session.isATest ? t("Test: {number} of {count}", { number, count: house.test_length }) : t("Showdown {number}", { number });
}

const exit = () => (session.isATest ? button(t("Give up"), welcome) : button(t("Results"), results));

async function deal() {
  if (session.attempts.length >= (session.isATest ? house.test_length : MOST_SHOWDOWNS)) return results();
  const showdown = await call("/practice/showdown", progress());
  show(heading(session.attempts.length + 1), exit(), felt(showdown.felt, false), el("form.call-form"), paytables());
  ask(showdown.calls, [], performance.now());
}

/** An amount as it is printed or typed, with either decimal mark. Undefined for anything else. */
function amountIn(text) {
  const plain = text.trim().replace(",", ".");
  return fromPrinted(text) ?? (/\d/.test(plain) && canBeTyped(plain) ? fromTyped(plain) : undefined);
}

function ask(calls, answers, began) {
  if (answers.length === calls.length) {
    const seconds = (performance.now() - began) / 1000;
    $(".call-form").inert = true;
    return attempt(() => mark(answers, seconds));
  }
  const { question, seat, choices, takes_money } = calls[answers.length];
  const answer = (given) => ask(calls, [...answers, given], began);
  // The next question's buttons come up under the finger, so a double click would answer that too.
  const askedAt = performance.now();
  const isASecondClick = ({ detail }) => detail > 1 && performance.now() - askedAt < DOUBLE_CLICK_MS;
  const [amount, complaint] = [el("input", { inputMode: "decimal", autocomplete: "off", ariaLabel: t("Amount"), placeholder: t("Amount") }), el("p.error", { role: "alert" })];
  const onsubmit = (event) => {
    event.preventDefault();
    const paid = amountIn(amount.value);
    if (paid === undefined) complaint.textContent = t("Key the amount to pay.");
    else answer(paid);
  };
  const back = button(t("Back"), () => ask(calls, answers.slice(0, -1), began));
  back.disabled = !answers.length;
  $(".call-form").replaceWith(el("form.call-form", { onsubmit },
    el("header", el("h2", question), back),
    el("div.row", choices.map(([given, label]) => button(label, (click) => isASecondClick(click) || answer(given)))),
    takes_money && el("div.row", amount, el("button.primary", t("PAY"))),
    complaint));
  $(".asked")?.classList.remove("asked");
  (seat ? $(".seats").children[seat - 1] : $(".house")).classList.add("asked");
  // On a phone, the focus would raise a keyboard over the cards.
  if (matchMedia("(pointer: fine)").matches) $(takes_money ? ".call-form input" : ".call-form .row button").focus();
}

async function mark(answers, seconds) {
  const { kind, marks, felt: settled } = await call("/practice/marks", { ...progress(), answers });
  const misses = marks.filter(({ is_right }) => !is_right);
  keep({ ...session, attempts: [...session.attempts, { kind, seconds, calls: marks.length, misses, felt: misses.length && session.isATest ? settled : null }] });
  if (session.isATest) return deal();
  const verdict = misses.length ? t("Wrong calls: {count}", { count: misses.length }) : t("Every call is right");
  const next = button(t("Next showdown"), () => attempt(deal), ".primary");
  show(heading(session.attempts.length), exit(),
    el("div.page", el("h2", { role: "status" }, verdict, el("small", house.kinds[kind])), drawMisses(misses)),
    felt(settled, true),
    el("div.call-form", el("div.row", next)));
  next.focus({ preventScroll: true });
}

function results() {
  const more = session.isATest ? null : button(t("Go on"), () => attempt(deal));
  const missed = session.attempts.flatMap(({ felt: settled, misses }, position) => (
    settled ? [el("h3", t("Showdown {number}", { number: position + 1 })), ...drawMisses(misses), felt(settled, true)] : []));
  show(t("Results"), button(t("Start again"), welcome),
    el("div.page", drawResults(house, session), button(t("Print"), () => print(), ".primary"), more),
    el("div.page.misses", missed));
}

useMoneyFormat(house.money);
document.title = t("Practice");
if (session) attempt(deal);
else welcome();
