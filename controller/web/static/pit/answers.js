/** What a supervisor can do about an item on Now. */
import { el } from "../dom.js";
import { money } from "../money.js";
import { get, obeyed, post } from "./api.js";
import { amountIn, ask, askToEnter, askToSign, cards, field, moneyField, pinField, reasonField, showPaper, tick } from "./parts.js";

const PATIENCE_SECONDS = 12;

export function handOf(hit) {
  const [hole, board] = hit.cards.split(" | ");
  return el("div.hand", cards(hole), cards(board ?? []));
}

export const acknowledge = ({ subject, table, text }) => ask(
  `Acknowledge at ${table}`,
  [el("p", text), field("What you found or did (optional)", "remark", { maxLength: 200 })],
  "Acknowledge",
  ({ remark }) => post("acknowledge", { subject, remark }),
);

export const checkCards = ({ table, round, text, hit }) => ask(
  `${text}: ${money(hit.amount, true)}`,
  [handOf(hit), el("p", `Go to ${table} and check each card on the felt, in this order. The fourth board card is the turn. You sign for every win of round ${round}:`), ...hit.wins.map((win) => el("p", el("b", win))), pinField()],
  "The cards match",
  async ({ pin }) => {
    const order = await post("verify", { table, verification: { round, step: hit.step }, pin });
    if (!(await obeyed(order, PATIENCE_SECONDS))) throw new Error("The table has not answered. Look at its display, and sign there if it still asks.");
  },
);

export const payRest = ({ text, hit }) => askToEnter(
  `Pay ${money(hit.owed, true)}`,
  [el("p", `${text}. This records the money as handed over. A large hit takes a second supervisor too.`)],
  "Record as paid",
  (signed) => post("pay", { id: hit.id, amount: hit.owed, ...signed }),
);

export const confirmOwed = ({ text, hit }) => askToEnter(
  `Is ${money(hit.owed, true)} still owed?`,
  [
    el("p", `${text}, hit id ${hit.uid}. Look for a slip or a cage record of paying it, and key what was paid: 0 if nothing was. No money moves now. Destroy any slip that was not paid, since a new one can then be printed.`),
    moneyField("Already paid of that", "paid"),
  ],
  "Confirm",
  (signed, { paid }) => post("confirm", { id: hit.id, paid: amountIn(paid), ...signed }),
);

export const writeOff = ({ table }) => ask(
  `Write off ${table}`,
  [
    el("p", "Only if it cannot be switched on. A jackpot that it paid since the backup will be on the meter again, so check its slips. It takes two supervisors."),
    reasonField(),
    pinField(),
  ],
  "Sign",
  ({ reason, pin }) => post("write_off", { table, reason, pin }),
);

export const recordRecovery = ({ text, recovery }) => askToEnter(
  text,
  [
    el("p", "Key what the player really gave back, counting any unpaid slip that you have taken back. Until then the house bears it."),
    moneyField("Given back", "amount", recovery.amount),
    tick("No more will come", "is_all", false),
  ],
  "Record it",
  (signed, { amount, is_all }) => post("recover", { id: recovery.hit, amount: amountIn(amount), is_all: Boolean(is_all), ...signed }),
);

export const countersign = ({ text, detail, waiting }) => askToSign(
  "Sign as the second",
  [el("h3", text), ...waiting.changes.map((change) => el("p", el("b", change))), el("p.quiet", detail)],
  "Sign",
  (signed) => post("sign", { proposal: waiting.name, ...signed }),
);

export const drop = ({ text, waiting }, verb) => askToSign(verb, [el("h3", text)], verb, (signed) => post("drop", { proposal: waiting.name, ...signed }));

export async function showSlip(id) {
  try {
    showPaper(await get("slip", { id }), () => post("print_slip", { id }));
  } catch (refusal) {
    showPaper(refusal.message);
  }
}
