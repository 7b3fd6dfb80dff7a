/** Each box's account: what is still to move, before an amendment is made and on its round's page. */
import { card } from "../cards.js";
import { capital, el, marks } from "../dom.js";
import { money } from "../money.js";
import { showSlip } from "./answers.js";
import { post } from "./api.js";
import { amountIn, ask, askToEnter, button, menu, moneyField, pinField, reasonField, tick } from "./parts.js";

const NEEDS_A_SECOND = "You have signed. Nothing is recorded until a second supervisor does the same.";

const advice = (amount) => (amount ? `${amount > 0 ? "Pay" : "Take"} ${money(Math.abs(amount), true)}` : "Nothing to move");
const line = ({ name, was, now, move }) => el("tr", el("th", name), el("td", `${was} → ${now}`), el("td.number", move));

function standingOf({ to_move, is_open, unkeyed }) {
  if (!is_open) return "Nothing more to move";
  if (to_move !== null) return advice(to_move);
  return unkeyed.length ? "Stakes not keyed" : "Settled by eye";
}

function drawAccount(account, actions = [], reversal = () => null) {
  const { seat, lines, entries, to_move, is_open, doubt } = account;
  const last = entries.findLast(({ stands }) => stands);
  const entry = (each) => el(`div.title.entry${marks({ reversed: !each.stands && !each.entry.reverses })}`,
    el("p", `Entry ${each.number}. ${each.words}`), each === last && reversal(each));
  return el("div.difference",
    el("div.title", el("h3", `Seat ${seat}`), el(`b${marks({ pay: is_open && to_move > 0, take: is_open && to_move < 0 })}`, standingOf(account)), actions),
    doubt && el("p.notice", doubt),
    el("table", lines.map(line)),
    entries.map(entry));
}

export const drawPreview = ({ cards, differences, needs_a_second }) => [
  el("h2", "What would change"),
  cards.length > 0 && el("div.keyed", cards.map(({ place, was, now }) => el("div", el("small", place), el("div.cards", card(was), "→", card(now))))),
  ...differences.map((each) => drawAccount(each)),
  !differences.some(({ is_open }) => is_open) && el("p.quiet", "No money moves."),
  needs_a_second && el("p.notice.refused", "Two supervisors signed for that win. This will wait on Now for a second."),
];

export function drawAccounts(round, isSupervisor, reload) {
  function withActions(account) {
    const where = { id: round.id, seat: account.seat };
    const ofTheVersion = { ...where, version: round.versions.at(-1).record.version };
    const [label, settle] = account.unkeyed.length ? ["Key the stakes", keyStakes] : ["Record it", record];
    const actions = [
      account.award > 0 && button("Slip", () => showSlip(account.hit)),
      account.is_open && button(label, () => settle(ofTheVersion, account, reload), "primary"),
    ];
    return drawAccount(account, actions, (entry) => button("Reverse", () => reverse(where, entry, reload)));
  }
  return round.differences.length > 0 && el("section.panel.differences",
    el("h2", "Money to move"),
    el("p.quiet", "What each box gets as the round now stands, less all that it has been handed."),
    round.differences.map((each) => (isSupervisor ? withActions(each) : drawAccount(each))));
}

function keyStakes(where, { seat, unkeyed }, reload) {
  const body = [
    el("p", "The difference can be recorded only in money. Key what was on the felt."),
    el("div.row", unkeyed.map((wager) => moneyField(capital(wager), `stake_${wager}`))),
  ];
  askToEnter(`Stakes at seat ${seat}`, body, "Key the stakes", async (signed, typed) => {
    const stakes = Object.fromEntries(unkeyed.map((wager) => [wager, amountIn(typed[`stake_${wager}`], capital(wager))]));
    await post("stakes", { ...where, stakes, ...signed });
    await reload();
  });
}

function record(where, { seat, to_move }, reload) {
  const ways = [["", "Choose"], ["1", "Paid to the player"], ["-1", "Taken from the player"]];
  const body = to_move === null
    ? [el("p", "The dealer settled this box by eye, so only you can say what changed hands."), el("div.row", menu("Which way", "way", ways, ""), moneyField("Amount", "amount"))]
    : [moneyField(to_move < 0 ? "Taken from the player" : "Paid to the player", "amount", Math.abs(to_move)), tick("No more will move", "is_all", false)];
  askToEnter(`Seat ${seat}`, body, "Record it", async (signed, { way = to_move < 0 ? -1 : 1, amount, is_all }) => {
    if (way === "" && amountIn(amount)) throw new Error("Say which way the money went.");
    const isRecorded = await post("moved", { ...where, amount: way * amountIn(amount), is_all: Boolean(is_all), ...signed });
    if (!isRecorded) throw new Error(NEEDS_A_SECOND);
    await reload();
  });
}

const reverse = (where, { number, words }, reload) => ask(
  `Reverse entry ${number}`,
  [el("p", words), el("p", "Reverse it only if it is not what happened. Both entries stay on the record."), reasonField(), pinField()],
  "Reverse it",
  async ({ reason, pin }) => {
    if (!(await post("reverse", { ...where, number, reason, pin }))) throw new Error(NEEDS_A_SECOND);
    await reload();
  },
);
