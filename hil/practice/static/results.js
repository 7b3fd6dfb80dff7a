/** What a trainee got wrong, and the page that sums a session up. */
import { el } from "/static/dom.js";
import { t } from "/static/words.js";

export const drawMisses = (misses) => misses.map(({ question, said, right, reason }) => (
  el("div.miss", el("p", el("b", question)), el("p", el("del", said), " ", el("ins", right)), el("p", reason))));

const sum = (attempts, figure) => attempts.reduce((total, attempt) => total + figure(attempt), 0);
const number = (value, options) => new Intl.NumberFormat(document.documentElement.lang, options).format(value);

function row(name, attempts) {
  const [right, calls] = [sum(attempts, ({ misses }) => !misses.length), sum(attempts, (each) => each.calls)];
  const rightCalls = calls - sum(attempts, ({ misses }) => misses.length);
  // Rounded down, so that 100% means no mistake.
  const accuracy = number(Math.floor((100 * rightCalls) / calls) / 100, { style: "percent" });
  const seconds = number(sum(attempts, (each) => each.seconds) / attempts.length, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
  return el("tr", [name, `${right} / ${attempts.length}`, accuracy, seconds].map((cell) => el("td", cell)));
}

export function drawResults(house, { isATest, name, seed, began, attempts }) {
  const byKind = Object.entries(house.kinds).map(([kind, title]) => [title, attempts.filter((each) => each.kind === kind)]);
  const when = new Date(began).toLocaleString(document.documentElement.lang, { dateStyle: "long", timeStyle: "short" });
  return [
    el("h2", isATest ? t("Dealer's test") : t("Practice"), name && `: ${name}`),
    el("p", [when, t("Rules: {rules}", house), isATest && `${t("Seed")} ${seed}`].filter(Boolean).join(" · ")),
    el("table",
      el("thead", el("tr", [t("Kind"), t("Showdowns right"), t("Calls right"), t("Seconds each")].map((title) => el("th", title)))),
      el("tbody", byKind.filter(([, own]) => own.length).map(([title, own]) => row(title, own))),
      attempts.length > 0 && el("tfoot", row(t("All"), attempts))),
    isATest && el("div.signatures", el("p", t("Dealer")), el("p", t("Supervisor"))),
  ];
}
