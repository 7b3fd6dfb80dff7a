import { el } from "./dom.js";

const SUITS = { s: "spades", h: "hearts", d: "diamonds", c: "clubs" };

export function card(code) {
  if (code === "") return el("div.card.empty");
  if (code === "XX") return el("div.card.back", { role: "img", ariaLabel: "face down" });
  if (code === "??") return el("div.card.unread", { role: "img", ariaLabel: "unread" }, el("b", "?"));
  const rank = code[0].replace("T", "10");
  return el(`div.card.${code[1]}`, { role: "img", ariaLabel: `${rank} of ${SUITS[code[1]]}` }, el("b", rank), el("i"));
}
