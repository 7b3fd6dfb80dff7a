/** The wagers of a seat, and their order on the felt. */
import { el } from "./dom.js";

// All but these four are side wagers, which the rule file names.
const FIXED = ["play", "ante", "blind", "jackpot"];

export const isSide = (wager) => !FIXED.includes(wager);

/** Text on a chip, which is shrunk by its length. */
export const onChip = (tag, text) => el(tag, { style: `--letters: ${text.length}` }, text);

export const kindOf = (wager) => (isSide(wager) ? "side" : wager);

/** In the order in which they lie on the felt, from the dealer outwards. */
export function spotsOf({ spots }, hasJackpot) {
  return ["play", "ante", "blind", ...Object.keys(spots).filter(isSide), ...(hasJackpot ? ["jackpot"] : [])];
}
