/** One closed round: what it paid and why, and its replay. */
import { capital, el } from "../dom.js";
import { money } from "../money.js";
import { drawAccounts } from "./accounts.js";
import { amend, countersign, withdraw } from "./amend.js";
import { showSlip } from "./answers.js";
import { get, post } from "./api.js";
import { badge, button, cards, clock, dayAndClock, offset, person, showPaper } from "./parts.js";
import { replay } from "./replay.js";
import { marksOf } from "./search.js";

export const STREETS = { before_deal: "before the deal", preflop: "pre-flop", flop: "on the flop", river: "on the river" };

export async function roundPage(main, pit, { id }) {
  let shown = "";
  async function load() {
    const round = await get("round", { id });
    const summary = JSON.stringify([round.versions.length, round.amendments, round.alerts, round.later_notes, round.differences, round.hits_with_slips]);
    if (summary !== shown) draw(main, pit, round, round.versions.length, load);
    shown = summary;
  }
  await load();
  return () => load().catch(() => {});
}

function draw(main, pit, round, number, reload) {
  const version = round.versions[number - 1];
  const { record } = version;
  const latest = round.versions.at(-1).record;
  const isInForce = record === latest;
  const choice = (each) => button(`Version ${each.record.version}${each.record === latest ? ", in force" : ""}`,
    () => draw(main, pit, round, each.record.version, reload), each === version ? "chosen" : "");
  main.replaceChildren(...[
    el("div.title",
      el("div",
        el("h1", `${record.table} · round ${record.number}`, ...marksOf(record), !isInForce && badge("Not in force", "bad"), record.mode === "test" && badge("Simulated", "paper")),
        el("p.quiet", `${dayAndClock(round.locked_at)} to ${clock(round.versions[0].closed_at)} (${offset(round.locked_at)}) · dealt by ${person(record.dealt_by)} · ${record.rules} rules`)),
      el("div.buttons", pit.isSupervisor && latest.status !== "void" && button("Amend", () => amend(round, reload)),
        Object.entries(version.slips).map(([seat, slip]) => button(`Large win slip, seat ${seat}`, () => showPaper(slip, isInForce && pit.isSupervisor && (() => post("print_slip", { id: round.id, seat: Number(seat) }))))),
        pit.isSupervisor && isInForce && Object.entries(round.hits_with_slips).map(([seat, hit]) => button(`Jackpot slip, seat ${seat}`, () => showSlip(hit))),
        button("Print", () => print()))),
    ...round.amendments.map((each) => amendment(each, round, pit, reload)),
    drawAccounts(round, pit.isSupervisor, reload),
    ...round.alerts.map(alert),
    ...round.later_notes.map((note) => el("p.notice", note)),
    round.versions.length > 1 && el("div.buttons.versions", round.versions.map(choice)),
    showdown(record),
    el("div.boxes", version.boxes.map((each) => box(each, round.versions[number - 2], version.record))),
    replay(round),
    el("p.paper", `Version ${number} of ${round.versions.length}. Printed ${dayAndClock(pit.now.at)} by ${person(pit.person)}.`),
  ].filter(Boolean));
}

function amendment({ at, order, refusal, needs_a_second, is_withdrawn }, round, pit, reload) {
  const waiting = `It is waiting ${needs_a_second ? "for a second supervisor" : "until the table is between rounds"}.`;
  return el(`div.notice.title.${refusal ? "refused" : "waiting"}`,
    el("p", `${person(order.supervisor)} ordered an amendment at ${clock(at)} (${order.what.reason}). `,
      is_withdrawn ? refusal : refusal ? `The table refused it: ${refusal}` : waiting),
    pit.isSupervisor && !refusal && el("div.buttons",
      button("Withdraw", () => withdraw(order, reload)),
      needs_a_second && order.supervisor.id !== pit.person.id && button("Sign as the second", () => countersign(round, order, reload), "primary")));
}

const alert = ({ at, text, acknowledged: seen }) => el("p.notice", `${clock(at)} ${text} `,
  seen ? `Acknowledged by ${seen.by} at ${clock(seen.at)}${seen.remark && `: ${seen.remark}`}` : "Not yet acknowledged.");

function showdown({ round, result, burns }) {
  const board = round.board.split(" ");
  const part = (label, faces) => el("div", cards(faces), el("small", label));
  return el("div.panel.showdown",
    part("Flop", board.slice(0, 3)), part("Turn", board.slice(3, 4)), part("River", board.slice(4)), round.extra && part("Extra cards", round.extra), part("Dealer", round.dealer),
    result && el("p", el("b", result.dealer.name), el("br"), result.dealer.qualifies ? "The dealer qualifies" : "The dealer has no pair"),
    burns && part("Burns", burns));
}

const signed = (amount) => (amount == null ? "" : `${amount > 0 ? "+" : amount < 0 ? "−" : ""}${money(Math.abs(amount))}`);
const callOf = ({ outcome, odds }) => ({ win: odds === "envy" ? "PAY" : `PAY ${odds ?? "the pool"}`, lose: "TAKE", push: "PUSH" })[outcome] ?? "";

function box({ seat, cards: hole, folded, street, result, wagers, net }, earlier, record) {
  const was = earlier?.boxes.find((each) => each.seat === seat);
  const wasCalled = (wager) => was?.wagers.find((each) => each.wager === wager);
  const change = (line, before = wasCalled(line.wager)) => was && (!before || callOf(before) !== callOf(line) || before.net !== line.net)
    && el("b.changed", before ? ` Was ${callOf(before) || "settled by eye"} ${signed(before.net)}` : " Added by the amendment");
  const jackpotGain = Math.max(0, wagers.find(({ wager }) => wager === "jackpot")?.net ?? 0);
  const remarks = [
    result?.withheld_by_cap > 0 && `The cap withholds ${money(result.withheld_by_cap)}.`,
    result?.outside_limits.length > 0 && `Outside the limits: ${result.outside_limits.map(capital).join(", ")}.`,
    ...record.awards.filter((award) => award.seat === seat && award.handed_over - award.envy > jackpotGain).map((award) => `${money(award.handed_over - award.envy)} was handed over for the jackpot. The gain is that less the stake.`),
    record.awards.some((award) => award.seat === seat && award.rests_on_keyed_card) && "The award rests on a keyed card.",
  ].filter(Boolean);
  return el("article.panel.box",
    el("div.hand", cards(hole),
      el("div", el("h3", `Seat ${seat}${result?.name ? `: ${result.name}` : ""}`),
        el("small", [street && `${folded ? "Folded" : "Played"} ${STREETS[street]}`, result?.best_five && `best five ${result.best_five}`].filter(Boolean).join(" · "))),
      earlier ? net != null && el("small.net", `Net ${signed(net) || money(0)}`) : el("b.net", signed(net))),
    el("table", wagers.map((line) => el("tr",
      el("th", capital(line.wager), line.stake ? ` ${money(line.stake)}` : ""),
      el(`td.call.${line.outcome ?? ""}`, callOf(line), line.net ? ` ${signed(line.net)}` : ""),
      el("td", line.reason, change(line))))),
    remarks.length > 0 && el("p.changed", remarks.join(" ")));
}
