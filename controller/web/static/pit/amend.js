/** The form shows the round as it stands. Whatever is changed in it becomes a correction. */
import { capital, el } from "../dom.js";
import { asTyped } from "../money.js";
import { drawPreview } from "./accounts.js";
import { obeyed, post } from "./api.js";
import { amountIn, ask, field, KEEP_OPEN, menu, pinField, reasonField, tick } from "./parts.js";
import { STREETS } from "./round.js";

const PREVIEW = "Show what changes";
const PATIENCE_SECONDS = 6;

const decisionOf = ({ play, street }) => `${play === 0 ? "fold" : "play"} ${street}`;
const cardField = (label, name, value) => field(label, name, { value, required: true, autocapitalize: "none", spellcheck: false });

export function amend(round, reload) {
  const { record } = round.versions.at(-1);
  const { board, dealer, seats } = record.round;
  const extra = round.extra_cards ? record.round.extra ?? Array(round.extra_cards).fill("??").join(" ") : undefined;
  const preview = el("div.preview");
  const body = [
    el("p", "Change only what was wrong. The record keeps both versions, and the round is settled again under its own rules."),
    el("div.row", cardField("Flop, turn and river", "board", board), cardField("Dealer", "dealer", dealer)),
    extra && cardField("Extra cards", "extra", extra),
    ...seats.map((seat) => seatFields(seat, round)),
    tick("Void the whole round instead", "void", false),
    reasonField(),
    preview,
  ];
  const asking = ask(`Amend round ${record.number}`, body, PREVIEW, async (typed) => {
    const corrections = typed.void ? [{ type: "void", reason: typed.reason }] : correctionsIn(typed, { ...record.round, extra }, round.side_wagers);
    if (!corrections.length) throw new Error("Nothing has been changed.");
    const amendment = { round: record.number, closed_at: record.closed_at, reason: typed.reason, corrections };
    if (typed.pin === undefined) {
      const shown = await post("preview", { id: round.id, amendment });
      const isStill = JSON.stringify(typed) === JSON.stringify(Object.fromEntries(new FormData(asking)));
      if (isStill) offer("Amend the round", ...drawPreview(shown), pinField());
      [patience, asking.parentNode.scrollTop] = [shown.needs_a_second ? 0 : PATIENCE_SECONDS, preview.offsetTop];
      return KEEP_OPEN;
    }
    await obeyed(await post("amend", { id: round.id, amendment, pin: typed.pin }), patience);
    await reload();
  });
  let patience;
  function offer(action, ...shown) {
    preview.replaceChildren(...shown.filter(Boolean));
    asking.querySelector("button.primary").textContent = action;
  }
  // Nobody signs for anything but what they were shown.
  asking.oninput = ({ target }) => target.name !== "pin" && offer(PREVIEW);
}

/** One that is waiting. A second supervisor sees the same preview as the first. */
export async function countersign(round, order, reload) {
  const shown = await post("preview", { id: round.id, amendment: order.what }).then(drawPreview, (refusal) => [el("p.error", refusal.message)]);
  ask(`Amend round ${order.what.round}`, [el("div.preview", shown), pinField()], "Sign as the second", async ({ pin }) => {
    await obeyed(await post("countersign", { id: order.id, pin }), PATIENCE_SECONDS);
    await reload();
  });
}

export const withdraw = (order, reload) => ask(
  "Withdraw this amendment?",
  [el("p", order.what.reason)],
  "Withdraw it",
  () => post("withdraw", { id: order.id }).then(reload),
);

function seatFields(seat, { offers_jackpot, has_unseen_boxes, side_wagers }) {
  const name = (what) => `${what}${seat.seat}`;
  const streets = Object.entries(STREETS);
  const decisions = [
    ...(seat.street ? [] : [[decisionOf(seat), `${seat.play === 0 ? "Folded" : "Played"}, on a street that is not known`]]),
    ...streets.slice(has_unseen_boxes ? 0 : 1).map(([street, when]) => [`play ${street}`, `Played ${when}`]),
    ...streets.slice(1).map(([street, when]) => [`fold ${street}`, `Folded ${when}`]),
  ];
  return el("details", el("summary", `Seat ${seat.seat}`),
    el("div.row", cardField("Cards", name("cards"), seat.cards), menu("Decision", name("decision"), decisions, decisionOf(seat))),
    el("div.row", side_wagers.map((wager) => tick(`Had ${capital(wager)}`, name(`has_${wager}`), seat[wager] !== 0)),
      offers_jackpot && tick("Had a jackpot wager", name("has_jackpot"), seat.jackpot !== 0)),
    el("div.row", ["ante", "play", ...side_wagers].map((wager) => field(capital(wager), name(wager), { inputMode: "decimal", value: asTyped(seat[wager] || null) }))));
}

function correctionsIn(typed, { board, dealer, extra, seats }, side) {
  const changed = (name, was) => (typed[name]?.trim() === was ? undefined : typed[name]);
  const holes = seats.map(({ seat, cards }) => [seat, changed(`cards${seat}`, cards)]).filter(([, cards]) => cards);
  const keyed = { type: "key_cards", board: changed("board", board), dealer: changed("dealer", dealer), extra: changed("extra", extra), seats: Object.fromEntries(holes) };
  // The wagers come first, since one that is added may be what gives the round its extra cards.
  return [...seats.flatMap((seat) => seatCorrections(typed, seat, side)), (keyed.board || keyed.dealer || keyed.extra || holes.length) && keyed].filter(Boolean);
}

function seatCorrections(typed, was, side) {
  const { seat } = was;
  const [choice, street] = typed[`decision${seat}`].split(" ");
  const has = (wager) => Boolean(typed[`has_${wager}${seat}`]);
  const amounts = Object.fromEntries(["ante", "play", ...side].map((wager) => {
    const text = typed[`${wager}${seat}`].trim();
    const amount = (text && amountIn(text, `Seat ${seat}, ${capital(wager)}`)) || null;
    if (side.includes(wager) && !has(wager) && amount !== (was[wager] || null) && amount) throw new Error(`Seat ${seat}: tick "Had ${capital(wager)}", or take its amount out.`);
    return [wager, side.includes(wager) && !has(wager) ? null : amount];
  }));
  const isRekeyed = Object.keys(amounts).some((wager) => amounts[wager] !== (was[wager] || null));
  return [
    ...[...side, "jackpot"].map((wager) => has(wager) !== (was[wager] !== 0) && { type: "set_spot", seat, wager, chip: has(wager) }),
    `${choice} ${street}` !== decisionOf(was) && { type: "correct_choice", seat, choice, street },
    isRekeyed && { type: "key_stakes", seat, ...amounts, ...(choice === "fold" && { play: null }) },
  ];
}
