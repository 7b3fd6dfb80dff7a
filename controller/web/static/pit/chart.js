/** A meter's chart. */
import { el } from "../dom.js";
import { money } from "../money.js";
import { clock, dayAndClock } from "./parts.js";

const SVG = "http://www.w3.org/2000/svg";

function svg(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** A meter moves in steps. Points are `[time, amount]`, and the line runs from the first seed to the period's end or to now. */
export function chart(all, end, now) {
  const points = all.slice(Math.max(0, all.findIndex(([, amount]) => amount > 0)));
  const edge = (at) => (Date.parse(end) - Date.parse(all[0][0]) > 26 * 3600e3 ? dayAndClock(at).slice(0, 16) : clock(at).slice(0, 5));
  const last = Date.parse(now) > Date.parse(points[0][0]) && Date.parse(now) < Date.parse(end) ? now : end;
  const [from, to] = [Date.parse(points[0][0]), Date.parse(last)];
  const amounts = points.map(([, amount]) => amount);
  const [low, high] = [Math.min(...amounts), Math.max(...amounts)];
  const x = (at) => Math.min(99, (100 * (Date.parse(at) - from)) / (to - from));
  const y = (amount) => (high === low ? 50 : 97 - (94 * (amount - low)) / (high - low));
  const line = `M0 ${y(amounts[0])}${points.map(([at, amount]) => `H${x(at)}V${y(amount)}`).join("")}H100`;
  const label = `From ${money(amounts[0], true)} to ${money(amounts.at(-1), true)}`;
  return el("div.chart",
    el("div.scale", el("small", money(high, true)), high > low && el("small", money(low, true))),
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label },
      svg("path", { class: "under", d: `${line}V100H0z` }), svg("path", { d: line })),
    el("div.times", el("small", edge(points[0][0])), el("small", edge(last))));
}
