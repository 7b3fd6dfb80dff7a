/** The fields in which a rule set's limits and paytables are edited. Each is named by its path in a rule file. */
import { capital, el } from "../dom.js";
import { amountIn, field, moneyField } from "./parts.js";

const HANDS = ["royal_flush", "straight_flush", "four_of_a_kind", "full_house", "flush", "straight", "three_of_a_kind"];

export const wagersOf = (limits) => Object.keys(limits).filter((key) => key.endsWith("_min")).map((key) => key.slice(0, -4));

export const limitFields = (limits) => wagersOf(limits).map((wager) => el("div.row",
  moneyField(`${capital(wager)}, least`, `${wager}_min`, limits[`${wager}_min`]), moneyField(`${capital(wager)}, most`, `${wager}_max`, limits[`${wager}_max`])));

export const limitsIn = (limits, typed) => Object.fromEntries(Object.keys(limits).map((key) => [key, amountIn(typed[key], capital(key))]));

/** Every limit, though a side wager keeps its own beside its paytable. */
const allLimits = ({ limits, side = {} }) => ({
  ...limits,
  ...Object.fromEntries(Object.entries(side).flatMap(([name, wager]) => ["min", "max"].map((end) => [`${name}_${end}`, limits[`${name}_${end}`] ?? wager[end]]))),
});

/** Each paytable, as its title and its rows. A row is a label, and the object and key that hold its odds. */
function paytablesOf({ blind, trips, side = {}, jackpot }) {
  const rowsOf = (pays, usual = []) => [...new Set([...usual, ...Object.keys(pays)])].map((row) => [capital(row), pays, row]);
  const fixed = jackpot.rows?.filter(({ pays }) => pays).map((row) => [capital(row.hand), row, "pays"]) ?? rowsOf(jackpot.awards);
  return [
    ["Blind", rowsOf(blind, HANDS)],
    ["Trips", rowsOf(trips, HANDS)],
    ...Object.values(side).map(({ name, pays }) => [name, rowsOf(pays)]),
    ...(jackpot.offered ? [[`Jackpot, at odds ${jackpot.odds_are} 1`, fixed]] : []),
  ];
}

export function paytableFields(content) {
  const paytable = ([title, rows], table) => el("details", el("summary", title), el("div.odds",
    rows.map(([label, holder, key], row) => field(label, `odds/${table}/${row}`, { value: holder[key] ?? "", ariaLabel: `${title}: ${label}` }))));
  return [el("details", el("summary", "Limits"), limitFields(allLimits(content))), ...paytablesOf(content).map(paytable),
    el("p.quiet", "Write odds as 3:2 or 7, and for a side wager also push. A hand that is left empty pays nothing.")];
}

export function edited(content, typed) {
  const draft = structuredClone(content);
  for (const [key, amount] of Object.entries(limitsIn(allLimits(content), typed))) {
    if (key in draft.limits) draft.limits[key] = amount;
    else draft.side[key.slice(0, -4)][key.slice(-3)] = amount;
  }
  paytablesOf(draft).forEach(([, rows], table) => rows.forEach(([, holder, key], row) => {
    holder[key] = typed[`odds/${table}/${row}`].trim() || undefined;
  }));
  return draft;
}
