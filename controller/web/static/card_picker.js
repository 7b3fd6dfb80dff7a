/** The sheet on which cards are keyed, by touch or by their numbers. */
import { card } from "./cards.js";
import { el, fill } from "./dom.js";
import { reject } from "./keypad.js";
import { openSheet } from "./sheet.js";
import { t } from "./words.js";

const DECK = [..."shdc"].flatMap((suit, row) =>
  [..."A23456789TJQK"].map((rank, column) => ({ face: rank + suit, number: `${row + 1}${String(column + 1).padStart(2, "0")}` })));

/** Hands are `{label, cards}`. Answers with the cards chosen in each, `??` where one was left alone. */
export function pickCards(heading, hands, earlier) {
  return openSheet(heading, (answer) => {
    const chosen = earlier ?? hands.map(({ cards }) => cards.map(() => "??"));
    const slots = hands.flatMap(({ cards }, hand) => cards.map((read, place) => ({ hand, place, read })));
    const faceOf = ({ hand, place, read }) => (chosen[hand][place] === "??" ? read : chosen[hand][place]);
    const unreadAfter = (from) => slots.findIndex((slot, position) => position > from && faceOf(slot) === "??");
    const row = el("div.slots");
    const echo = el("output");
    let current = Math.max(0, slots.findIndex((slot) => slot.read === "??" || faceOf(slot) !== slot.read));
    let typed = "";

    function select(position) {
      [current, typed] = [(position + slots.length) % slots.length, ""];
      echo.textContent = "";
      const drawn = slots.map((slot, each) => {
        const face = Object.assign(card(faceOf(slot)), { onclick: () => select(each) });
        face.classList.toggle("current", each === current);
        face.classList.toggle("changed", faceOf(slot) !== slot.read);
        return face;
      });
      fill(row, hands.map(({ label }, hand) => el("div", label, el("div.cards", drawn.filter((_, each) => slots[each].hand === hand)))));
    }
    function put(face) {
      chosen[slots[current].hand][slots[current].place] = face;
      select(unreadAfter(current) < 0 ? current : unreadAfter(current));
    }
    function onKey(key) {
      if (key === "Enter" && !typed) return answer(chosen);
      if (key === "-" && typed) return select(current);
      if (key === "+" || key === "-") return select(current + (key === "+" ? 1 : -1));
      const matches = DECK.filter(({ number }) => number.startsWith(typed + key));
      if (!matches.length) return reject(select(current));
      echo.textContent = (typed += key).padEnd(3, "·");
      if (typed.length === 3) put(matches[0].face);
    }
    select(current);
    const deck = el("div.deck", DECK.map(({ face, number }) => el("button", { onclick: () => put(face) }, card(face), el("small", number))));
    return { body: el("div.picker", row, deck, el("div.typed", echo, el("button.ok", { onclick: () => answer(chosen) }, t("Enter")))), onKey };
  });
}
