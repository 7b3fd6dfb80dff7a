/** Draws a felt: the seats from the dealer's left, the board and the dealer's hand. */
import { card } from "./cards.js";
import { drawChanges } from "./correction.js";
import { capital, el, marks } from "./dom.js";
import { money } from "./money.js";
import { kindOf, onChip, spotsOf } from "./wagers.js";
import { t, term } from "./words.js";

const LONGEST_POOL_NAME = 7;
const CALM_REMARKS = ["remarked.unseen", "remarked.paid_on"];

export function drawFelt(felt, { hasJackpot, ...manner }) {
  const wagers = spotsOf(felt.seats[0], hasJackpot);
  return [
    el("div.seats", felt.seats.map((each) => seat(each, wagers, felt.correction, manner))),
    el("div.board", hand(felt.board), el("div.captions", [t("Flop"), t("Turn"), t("River")].map((name) => el("span", name)))),
    felt.extra && el("div.extra", hand(felt.extra), el("p.captions", t("Extra cards"))),
    el("div.house", hand(felt.dealer), felt.dealer_result ? dealersCall(felt.dealer_result) : el("p.captions", t("Dealer"))),
  ].filter(Boolean);
}

/** The hands that no seat has to itself, each under the key that a command gives it. */
export const sharedHands = ({ board, dealer, extra }) => [
  { key: "board", label: t("Flop · turn · river"), cards: board.cards },
  { key: "dealer", label: t("Dealer"), cards: dealer.cards },
  ...(extra && !extra.cards.includes("XX") ? [{ key: "extra", label: t("Extra cards"), cards: extra.cards }] : []),
];

/** A wager must never be cut off, so a seat with too much to say is shrunk until it fits. */
export function fitSeats() {
  for (const seat of document.querySelectorAll(".seat")) {
    seat.style.removeProperty("--fit");
    for (let fit = 0.95; fit > 0.5 && seat.scrollHeight > seat.clientHeight; fit -= 0.05) seat.style.setProperty("--fit", fit);
  }
}

function hand(view) {
  const cards = (view?.cards ?? []).map(card);
  cards[view?.next_card]?.classList.add("coming");
  return el("div.cards.hand", cards);
}

function called(result) {
  const [first, ...rest] = result.name.split(", ");
  return [el("p.called", el("b", first), rest.join(", ")), el("div.cards.five", result.best_five.split(" ").map(card))];
}

function dealersCall(result) {
  const verdict = el(`p.qualifies${marks({ no: !result.qualifies })}`, result.qualifies ? t("QUALIFIES") : t("NO PAIR"));
  return [verdict, el("div.call", called(result))];
}

function seat(view, wagers, correction, { settling, dealing, onSeat }) {
  const { result } = view;
  const spare = settling && !view.hand;
  const award = view.award && !result && `${term(view.award)} ${view.award_amount ? money(view.award_amount) : ""}`;
  const paid = view.paid_before && t("Jackpot already paid: {amount}", { amount: money(view.paid_before) });
  const changes = correction?.seats.find((each) => each.seat === view.seat);
  const calm = view.remarks.filter((_, position) => CALM_REMARKS.includes(view.remark_codes[position]));
  const remarks = [view.fault && capital(view.fault), award, paid, ...view.remarks].filter(Boolean);
  const lines = result && wagers.filter((wager) => result.wagers[wager]).map((wager) => verdict(view, wager));
  if (result?.envy) lines.push(line("win", t("Envy"), t("PAY"), result.envy));
  const height = lines ? lines.length + lines.filter((line) => line.querySelector("output")).length + remarks.length : 0;
  const classes = marks({
    "in-play": view.hand || view.street, faulty: view.fault, folded: view.choice === "fold",
    spare, settled: result || changes, unchanged: correction && !changes, awarded: view.award || view.has_a_large_win, crowded: height > 6,
  });
  return el(
    `section.seat${classes}`,
    { ariaLabel: t("Seat {seat}", { seat: view.seat }), onclick: () => onSeat?.(view.seat) },
    el("h2", el("b", view.seat), !spare && choice(view, dealing)),
    !spare && hand(view.hand),
    result?.name && called(result),
    changes && drawChanges(changes),
    !spare && !changes && (lines ? el("div.verdicts", lines) : el("div.spots", wagers.map((wager) => spot(view, wager)))),
    !spare && correction && !changes && el("p.remark.calm", t("No change")),
    remarks.map((text) => el(`p.remark${marks({ calm: calm.includes(text) })}`, text)),
    !settling && !view.fault && view.player.length > 0 && el("p.remark.calm", t("Player {seats}", { seats: view.player.join("·") })),
  );
}

function choice({ choice, provisional, multiples, stakes, street }, dealing) {
  if (!choice || (dealing && choice === "check")) return null;
  const times = stakes.play ? [stakes.play / stakes.ante] : multiples;
  const size = times.length > 1 ? `${times[0]}–${times.at(-1)}×` : `${times[0]}×`;
  const text = { play: t("PLAY {size}", { size }), fold: t("FOLD"), check: street === "river" ? t("TO ACT") : t("CHECK") }[choice];
  return el(`span.choice.${choice}${marks({ provisional })}`, text);
}

function spot(view, wager) {
  const { chip, wagered, sensor } = view.spots[wager];
  const amount = view.stakes[wager === "blind" ? "ante" : wager];
  const lit = wager === "jackpot" && wagered && view.hand;
  const mark = { keyed: t("keyed"), lost: "?", out_of_service: t("off") }[sensor];
  return el(
    `div.spot.${kindOf(wager)}.${sensor}${marks({ chip: view.hand ? wagered : chip || wagered, lit })}`,
    onChip("span", term(wager)),
    amount && onChip("small", money(amount)),
    mark && el("em", mark),
  );
}

function verdict({ result, award_amount }, wager) {
  const { outcome, odds } = result.wagers[wager];
  const lost = wager === "jackpot" ? t("NO WIN") : t("TAKE"); // Jackpot chips were collected before the deal.
  const pool = result.award?.length <= LONGEST_POOL_NAME ? result.award.toUpperCase() : t("POOL");
  const text = { win: `${t("PAY")} ${odds?.replace(" for ", t(" for ")) ?? pool}`, lose: lost, push: t("PUSH") }[outcome];
  const amount = wager === "jackpot" ? award_amount && award_amount - result.envy : result.net[wager];
  return line(outcome, term(wager), text, outcome === "win" ? amount : null);
}

const line = (outcome, name, call, amount) =>
  el(`p.verdict.${outcome}`, el("span", name), el("b", call), amount != null && el("output", money(amount)));
