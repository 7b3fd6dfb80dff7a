/** The players' jackpot meter. */
import { follow } from "./connection.js";
import { $, el, fill } from "./dom.js";
import { money, useMoneyFormat } from "./money.js";
import { hasOtherWords, loadWords, t, term } from "./words.js";

const COUNT_MS = 1500;
const CELEBRATION_MS = 30000;

let counts = {};
let drawn = null;
let known = null;
let celebrated = null;

/** Counts up to what the ledger has said, and never past it. A fall is shown at once. */
function countTo(pool, to) {
  if (counts[pool]?.to === to) return;
  counts[pool] = { from: Math.min(to, counts[pool]?.shown ?? to), to, began: performance.now() };
  tick(pool);
}

function tick(pool) {
  const count = counts[pool];
  const progress = Math.min(1, (performance.now() - count.began) / COUNT_MS);
  count.shown = count.from + Math.floor((count.to - count.from) * progress);
  $(`#pool-${pool} output`).textContent = money(count.shown, true);
  if (count.shown < count.to) requestAnimationFrame(() => counts[pool] === count && tick(pool));
}

function celebrate(winners) {
  const fresh = known && winners.find(({ hit }) => !known.has(hit));
  known = new Set([...(known ?? []), ...winners.map(({ hit }) => hit)]);
  if (fresh) {
    celebrated = fresh.hit;
    setTimeout(() => celebrated === fresh.hit && ($("#celebration").hidden = true, celebrated = null), CELEBRATION_MS);
  }
  const winner = winners.find(({ hit }) => hit === celebrated);
  $("#celebration").hidden = !winner;
  if (winner) {
    fill($("#celebration"), el("h2", t("{award} jackpot", { award: term(winner.award) })), el("output", money(winner.amount, true)), el("p", t("Table {table}", winner)));
  }
}

/** A meter is headed by the hand that takes most of it. */
function drawPools(pools, paytable) {
  const sections = pools.map((pool) => {
    const rows = paytable.filter((row) => row.pool === pool);
    const { hand } = rows.find((row) => row.is_whole) ?? rows[0] ?? {};
    return el("section", { id: `pool-${pool}` }, el("h2", pools.length > 1 && term(pool), el("small", hand)), el("output"));
  });
  const layout = sections.map((section) => section.outerHTML).join();
  if (layout === drawn) return;
  [drawn, counts] = [layout, {}];
  $("main").className = `pools-${pools.length}`;
  $("main").replaceChildren(...sections);
}

function show({ meters, winners, terms, paytable, money: format, display }) {
  if (hasOtherWords(display)) return location.reload();
  const row = (name, value) => el("p", el("span", name), el("b", value));
  useMoneyFormat(format);
  document.body.classList.remove("stale");
  $(".simulated").hidden = terms.mode !== "test";
  drawPools(Object.keys(meters), paytable);
  Object.entries(meters).forEach(([pool, amount]) => countTo(pool, amount));
  fill($("#paytable"), el("h3", terms.stake ? t("For a {stake} wager", { stake: money(terms.stake) }) : t("Not offered at this table")),
    paytable.filter(({ is_whole, envy }) => terms.stake && (!is_whole || envy))
      .map(({ hand, prize, envy }) => row(hand, envy ? t("{prize} · envy {envy}", { prize, envy: money(envy) }) : prize)));
  fill($("#winners"), el("h3", t("Last winners")), winners.length === 0 && el("p", t("None yet")),
    winners.slice(0, 4).map(({ table, award, amount }) => row(`${t("Table {table}", { table })} · ${term(award)}`, money(amount, true))));
  celebrate(winners);
}

await loadWords();
document.title = t("Progressive jackpot");
$(".simulated").textContent = t("SIMULATED");
$("#stale").textContent = t("NOT CURRENT: ask your dealer");
follow("/meter/stream", show, () => document.body.classList.add("stale"));
