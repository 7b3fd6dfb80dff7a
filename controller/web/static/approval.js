/** What a supervisor sees beside the form in which they sign. */
import { card } from "./cards.js";
import { towards } from "./correction.js";
import { el } from "./dom.js";
import { sharedHands } from "./felt.js";
import { money } from "./money.js";
import { t, term } from "./words.js";

const MOST_SEATS_IN_FULL = 2;

const cells = (tag, ...texts) => texts.map((text) => el(tag, text));
const cardsOf = (label, faces) => el("div", el("small", label), el("div.cards", faces.map(card)));

/** `hands` are `{label, cards}`. */
export const drawHands = (hands) => el("div.keyed", hands.map(({ label, cards }) => cardsOf(label, cards)));

/** Every win that a signature is for, with the cards that make it. */
export function drawWins(felt) {
  const winsOf = ({ award, award_amount, large_wins }) => [...(award ? [[award, award_amount]] : []), ...Object.entries(large_wins)];
  const win = ([name, amount]) => el("span", term(name), " ", el("b", amount ? money(amount) : ""));
  const row = (seat) => el("div.win", el("b", t("Seat {seat}", { seat: seat.seat })), el("div.cards", seat.hand.cards.map(card)), el("p", winsOf(seat).map(win)));
  return [
    drawHands(sharedHands(felt)),
    el("div.wins", felt.seats.filter((seat) => winsOf(seat).length).map(row)),
  ];
}

export const drawForTheApprover = (evidence, correction) =>
  (evidence || correction) && el("div.correction", evidence, correction && drawCorrection(correction));

function drawCorrection({ cards, seats, caution, total }) {
  const changed = ({ place, was, now }) => el("div", el("small", place), el("div.cards", card(was), "→", card(now)));
  return [
    cards.length > 0 && el("div.keyed.changed", cards.map(changed)),
    seats.length ? (seats.length > MOST_SEATS_IN_FULL ? bySeat : byWager)(seats) : el("p", t("No money moves.")),
    total && el("p.total", t("All seats: {total}", { total })),
    seats.length > 0 && caution && el("p.caution", caution),
  ];
}

function byWager(seats) {
  const row = (seat, line, style = "") => el(`tr${style}${towards(line)}`, cells("td", seat, line.name, line.was, line.now, line.move));
  const rows = seats.flatMap(({ seat, lines, total }) => [
    ...lines.map((line, position) => row(position ? "" : seat, line, position ? "" : ".first")),
    total && row("", total, ".total"),
  ]);
  return el("table", el("tr", cells("th", t("Seat"), t("Wager"), t("Was"), t("Is"), t("Change"))), rows);
}

/** One line a seat: its total, or each wager's change where it has none. */
function bySeat(seats) {
  const row = ({ seat, lines, total }) => el(`tr.first${total ? `.total${towards(total)}` : ""}`,
    cells("td", t("Seat {seat}", { seat }), total?.move ?? lines.map(({ name, move }) => `${name}: ${move}`).join(" · ")));
  return el("table.by-seat", seats.map(row));
}
