/** Stepping through a round. The felt at any moment is the sum of the moments up to it. */
import { capital, el, fill, marks } from "../dom.js";
import { isSide, kindOf } from "../wagers.js";
import { button, cards, dayAndClock, exactClock, person } from "./parts.js";

// The events are printed in three columns, on what is left of the page below the boxes and notices.
const PAPER = { lines: 270, letters: 50, perWager: 2.6, perBox: 7, perNotice: 8 };

function feltAt(moments, position, extraCards) {
  const [chips, hands] = [new Set(), { board: Array(5).fill(""), extra: Array(extraCards).fill("") }];
  for (const moment of moments.slice(0, position + 1)) {
    for (const spot of moment.placed) chips.add(String(spot));
    for (const spot of moment.lifted) chips.delete(String(spot));
    for (const [owner, place, face] of moment.cards) (hands[owner] ??= ["", ""])[place] = face;
  }
  return { chips, hands };
}

const people = ({ by, approved_by, from_console }) => [
  by && `by ${person(by)}`,
  approved_by && `${from_console ? "from the console by" : "approved by"} ${person(approved_by)}`,
].filter(Boolean).join(", ");

/** One page holds only so much. Chips give way first, those after the showdown before any other, then cards, then notes. */
function offPaper({ moments, versions, alerts, amendments }) {
  const length = (moment) => Math.ceil((moment.text + people(moment)).length / PAPER.letters);
  const cleared = new Set(moments.slice(moments.findIndex(({ is_showdown }) => is_showdown)).filter(({ kind }) => kind === "chip"));
  const worth = (moment) => (cleared.has(moment) ? -1 : ["chip", "card", "note", "street"].indexOf(moment.kind) + (moment.exception ? 0.5 : 0));
  const { boxes } = versions.at(-1);
  const tallest = Math.max(...boxes.map(({ wagers }) => wagers.length));
  const boxRoom = 2 * Math.ceil(boxes.length / 2) * (PAPER.perBox + PAPER.perWager * tallest);
  let room = PAPER.lines - boxRoom - PAPER.perNotice * (alerts.length + amendments.length);
  return new Set(moments.toSorted((one, other) => worth(one) - worth(other)).reverse().filter((moment) => (room -= length(moment)) < 0));
}

export function replay(round) {
  const { moments, moments_left_out, seats, offers_jackpot, side_wagers } = round;
  const extraCards = round.versions.some(({ record }) => record.round.extra) ? round.extra_cards : 0;
  const wagers = ["ante", "blind", "play", ...side_wagers, ...(offers_jackpot ? ["jackpot"] : [])];
  const [felt, caption, unprinted] = [el("div.felt"), el("p.caption", { role: "status" }), offPaper(round)];
  const slider = el("input", { type: "range", min: 0, max: moments.length - 1, ariaLabel: "Moment", oninput: () => go(Number(slider.value)) });
  const rows = moments.map((moment, position) => el(
    `li.is-${moment.kind}${marks({ exception: moment.exception, unprinted: unprinted.has(moment) })}`,
    { onclick: () => go(position) },
    el("time", moment.at.slice(0, 10) === moments[0].at.slice(0, 10) ? exactClock(moment.at) : dayAndClock(moment.at)),
    el("span", moment.text, people(moment) && el("small", ` ${people(moment)}`)),
  ));
  const list = el("ol.moments", rows);

  function go(wanted) {
    const position = (slider.value = Math.max(0, Math.min(moments.length - 1, wanted)));
    const { chips, hands } = feltAt(moments, position, extraCards);
    const hand = (owner, label) => el("div", cards(hands[owner] ?? ["", ""]), el("small", label));
    const spot = (seat, wager) => el(`i.${kindOf(wager)}${marks({ chip: chips.has(`${seat},${wager}`) })}`, { title: wager }, capital(wager.slice(0, isSide(wager) ? 2 : 1)));
    const box = (seat) => el("div", hand(seat, `Seat ${seat}`), el("div.chips", wagers.map((wager) => spot(seat, wager))));
    fill(felt, el("div.middle", hand("board", "Board"), extraCards > 0 && hand("extra", "Extra cards"), hand("dealer", "Dealer")), el("div.rail", Array.from({ length: seats }, (_, seat) => box(seat + 1))));
    caption.replaceChildren(el("time", exactClock(moments[position].at)), moments[position].text);
    rows.forEach((row, each) => (row.ariaCurrent = each === position ? "step" : null));
    list.scrollTop = rows[position].offsetTop - list.clientHeight / 2;
  }
  const step = (label, by) => button(label, () => go(Number(slider.value) + by));
  go(0);
  return el("section.replay",
    el("h2", "Event by event"),
    el("div.player", felt, el("div.stepper", step("Back", -1), slider, step("Forward", 1)), caption),
    list,
    moments_left_out > 0 && el("p.quiet", `${moments_left_out} more movements are in the table's journal only.`),
    unprinted.size > 0 && el("p.paper", `${unprinted.size} more events are on the console.`));
}
