/** The house's language. Until `loadWords`, and so in the console, it is the English of the source. */
import { capital } from "./dom.js";

let words = {};
let loadedFor = null;

/** `t("Seat {seat}", {seat})`. Babel's extractor finds the first argument. */
export const t = (english, params = {}) => (words[english] ?? english).replace(/\{(\w+)\}/g, (_, name) => params[name]);

/** A wager, a pool or an award, by the name that it has in JSON. One that the house made up is shown as it is. */
export const term = (name) => words[capital(name)] ?? capital(name);

export async function loadWords() {
  const answer = await (await fetch("/words")).json();
  [words, document.documentElement.lang] = [answer.words, answer.language];
  loadedFor = JSON.stringify(answer.display);
}

/** Whether the house's language or names are other than when the page was loaded. */
export const hasOtherWords = (display) => JSON.stringify(display) !== loadedFor;
