/** What a correction changes: was, is, and the money to move. */
import { card } from "./cards.js";
import { el, marks } from "./dom.js";
import { t } from "./words.js";

const towards = ({ direction }) => marks({ pay: direction > 0, take: direction < 0 });

/** For the narrow room of one seat. */
export function drawChanges({ lines, total }) {
  const change = (line) => el(`p.change${towards(line)}`, el("b", line.name), el("span", `${line.was} → ${line.now}`), el("output", line.move));
  return el("div.verdicts", lines.map(change), total && el(`p.change.total${towards(total)}`, el("output", total.move)));
}

/** For an approver. */
export function drawCorrection({ cards, seats, caution }) {
  const cells = (tag, ...texts) => texts.map((text) => el(tag, text));
  const row = (seat, line, style = "") => el(`tr${style}${towards(line)}`, cells("td", seat, line.name, line.was, line.now, line.move));
  const rows = seats.flatMap(({ seat, lines, total }) => [
    ...lines.map((line, position) => row(position ? "" : seat, line, position ? "" : ".first")),
    total && row("", total, ".total"),
  ]);
  return el(
    "div.correction",
    el("div.keyed", cards.map(({ place, was, now }) => el("div", el("small", place), el("div.cards", card(was), "→", card(now))))),
    seats.length ? el("table", el("tr", cells("th", t("Seat"), t("Wager"), t("Was"), t("Is"), t("Change"))), rows) : el("p", t("No money moves.")),
    seats.length > 0 && caution && el("p.caution", caution),
  );
}
