/** One card as it is drawn: a face, a back, an unread card or an empty place. */
import { el } from "./dom.js";
import { t } from "./words.js";

const suitOf = (letter) => ({ s: t("spades"), h: t("hearts"), d: t("diamonds"), c: t("clubs") })[letter];

export function card(code) {
  if (code === "") return el("div.card.empty");
  if (code === "XX") return el("div.card.back", { role: "img", ariaLabel: t("face down") });
  if (code === "??") return el("div.card.unread", { role: "img", ariaLabel: t("unread") }, el("b", "?"));
  const rank = code[0].replace("T", "10");
  return el(`div.card.${code[1]}`, { role: "img", ariaLabel: t("{rank} of {suit}", { rank, suit: suitOf(code[1]) }) }, el("b", rank), el("i"));
}
