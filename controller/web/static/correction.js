/** What a correction changes: was, is, and the money to move. */
import { el, marks } from "./dom.js";

export const towards = ({ direction }) => marks({ pay: direction > 0, take: direction < 0 });

/** For the narrow room of one seat. */
export function drawChanges({ lines, total }) {
  const change = (line) => el(`p.change${towards(line)}`, el("b", line.name), el("span", `${line.was} → ${line.now}`), el("output", line.move));
  return el("div.verdicts", lines.map(change), total && el(`p.change.total${towards(total)}`, el("output", total.move)));
}
