/** Each pool's meter and settings. A change is shown as it will be before it is signed. */
import { capital, el, fill } from "../dom.js";
import { asTyped, money } from "../money.js";
import { post } from "./api.js";
import { ago, amountIn, ask, askToSign, button, field, KEEP_OPEN, keptCurrent, menu, moneyField, notices, percent } from "./parts.js";

const exactly = (amount) => (amount == null ? "None" : money(amount, true));
const facts = (pairs) => el("dl", pairs.flatMap(([name, value]) => [el("dt", name), el("dd", value)]));

export async function poolsPage(main, pit) {
  const [returns, cards] = [el("div.panel"), el("div.tables")];
  main.append(cards, returns);

  async function review(change, seed) {
    const trial = await post("try_pool", change);
    const body = [el("p", `${trial.what}.`), comparison(change.pool, trial), ...notices(trial.after.warnings),
      trial.after.meters[change.pool] < seed && el("p.notice", `That is below its seed of ${exactly(seed)}.`),
      trial.takes_two && el("p.notice", "This lowers what players can win, so a second supervisor must sign too.")];
    askToSign(`Change the ${capital(change.pool)}`, body, "Sign", async (signed) => {
      const outcome = await post("change_pool", { change, ...signed });
      await page.load();
      return outcome;
    });
    return KEEP_OPEN;
  }

  const edit = ({ name, settings }) => ask(`The ${capital(name)}'s settings`, [
    el("div.row", moneyField("Seed", "seed", settings.seed), field("Cap, if any", "cap", { inputMode: "decimal", value: asTyped(settings.cap) })),
    el("div.row", rateField("To the meter, in %", "contribution", settings), rateField("To the reserve, in %", "reserve", settings)),
  ], "Show what changes", ({ seed, cap, contribution, reserve }) => review({
    pool: name,
    settings: { seed: amountIn(seed, "Seed"), cap: cap.trim() ? amountIn(cap, "Cap") : "none", contribution: rateIn(contribution), reserve: rateIn(reserve) },
  }));

  const adjust = ({ name, settings }) => ask(`Adjust the ${capital(name)}`, [
    el("div.row", menu("The house's money", "way", [["1", "Add to the meter"], ["-1", "Take off the meter"]], "1"), moneyField("Amount", "amount")),
  ], "Show what changes", ({ way, amount }) => review({ pool: name, amount: way * amountIn(amount) }, settings.seed));

  function card(pool, figures) {
    const { name, settings, last_hit: last } = pool;
    // `fill` keeps a card that looks the same, and all that its buttons use is on it.
    return el("article.panel.pool", { ariaLabel: capital(name) },
      el("h2", capital(name), el("b", exactly(figures.meters[name]))),
      facts([
        ["Seed", exactly(settings.seed)], ["Cap", exactly(settings.cap)], ["To the meter", settings.contribution], ["To the reserve", settings.reserve],
        ["In reserve", exactly(pool.in_reserve)], ...(pool.over_the_cap ? [["Over the cap", exactly(pool.over_the_cap)]] : []),
        ["Breaks even at", exactly(figures.break_even[name])], ["Hits so far", String(pool.hits)],
        ["Last hit", last ? `${exactly(last.amount)} at ${last.table}, ${ago(last.at, pit.now.at)}` : "None"],
      ]),
      pit.isSupervisor && el("div.buttons", button("Adjust the meter", () => adjust(pool)), button("Change the settings", () => edit(pool))));
  }

  const page = await keptCurrent("pools", ({ pools, figures }) => {
    const isOffered = figures.returned !== null;
    fill(cards, isOffered && pools.map((pool) => card(pool, figures)));
    fill(returns, notices(figures.warnings), el("p", isOffered
      ? `At these meters the wager returns ${percent(figures.returned)}. In the long run, after its seeds, the house keeps ${percent(figures.margin)}.`
      : "These rules offer no jackpot."));
  });
  return page.refresh;
}

const rateField = (label, name, settings) => field(label, name, { required: true, inputMode: "decimal", value: settings[name].replace("%", "") });
const rateIn = (text) => `${text.replace("%", "").replace(",", ".").trim()}%`;

function comparison(pool, { before, after }) {
  const row = (name, figure) => el("tr", el("th", name), [before, after].map((each) => el("td.number", figure(each))));
  return el("table.comparison", el("thead", el("tr", el("th"), el("th.number", "Now"), el("th.number", "Then"))), el("tbody",
    row("Meter", ({ meters }) => exactly(meters[pool])),
    row("Return", ({ returned }) => percent(returned)),
    row("Breaks even at", ({ break_even: even }) => exactly(even[pool])),
    row("The house keeps", ({ margin }) => percent(margin))));
}
