/** Closing a gaming day: the count of its jackpot chips, and the sign-off. */
import { el } from "../dom.js";
import { money } from "../money.js";
import { post } from "./api.js";
import { ask, button, dayAndClock, field, pinField, reasonField } from "./parts.js";

const MONEY_TO_MOVE = ["hit", "difference", "recovery"];

export function drawClosing({ day, end, as_of, closing, sheets }, pit, reload) {
  if (!closing) return null;
  const uncounted = Object.keys(closing.chips).filter((table) => closing.chips[table] === null);
  const cautions = () => [
    Date.parse(end) > Date.parse(as_of) && "The day has not ended, so later play will show as an adjustment.",
    uncounted.length > 0 && `The chips of ${uncounted.join(", ")} have not been counted.`,
    ...variances(sheets.find(({ name }) => name === "count")),
    ...pit.now.items.filter(({ kind }) => MONEY_TO_MOVE.includes(kind)).map(({ table, round, text }) => `Still open at table ${table}, round ${round}: ${text}.`),
  ].filter(Boolean);
  return el("div.panel.title.closing",
    closing.signed_by ? el("p.working", `Signed off by ${closing.signed_by} at ${dayAndClock(closing.signed_at)}.`) : el("p", "This day has not been signed off."),
    pit.isSupervisor && el("div.buttons", { id: closing.fingerprint },
      Object.keys(closing.chips).length > 0 && button("Key the count", () => count(day, closing.chips, reload)),
      !closing.signed_by && button("Sign the day off", () => signOff(day, closing.fingerprint, cautions(), reload), "primary")));
}

function variances({ columns, rows }) {
  const [table, variance] = ["Table", "Variance"].map((heading) => Object.keys(columns).indexOf(heading));
  return rows.filter((row) => row[variance]).map((row) => `The count at table ${row[table]} is ${money(Math.abs(row[variance]), true)} ${row[variance] < 0 ? "short" : "over"}.`);
}

function count(day, counted, reload) {
  const tables = Object.keys(counted);
  const body = [
    el("p", "Key how many jackpot chips were collected at each table. Leave a table empty to count it later."),
    ...tables.map((table, position) => field(table, `table${position}`, { inputMode: "numeric", value: counted[table] ?? "" })),
    reasonField("Remark", "Counted"),
    pinField(),
  ];
  ask(`Jackpot chips of ${day}`, body, "Record the count", async ({ reason, pin, ...typed }) => {
    const keyed = tables.map((table, position) => [table, typed[`table${position}`].trim()]).filter(([, text]) => text);
    const [stray] = keyed.find(([, text]) => !/^\d{1,7}$/.test(text)) ?? [];
    if (stray || !keyed.length) throw new Error(`${stray ?? tables[0]}: key a number of chips, in digits alone.`);
    await post("count", { day, chips: Object.fromEntries(keyed.map(([table, text]) => [table, Number(text)])), reason, pin });
    await reload();
  });
}

const signOff = (day, fingerprint, cautions, reload) => ask(
  `Sign off ${day}`,
  [
    el("p", "You sign for the jackpot money as this report shows it. Whatever changes later is shown as an adjustment."),
    ...cautions.map((text) => el("p.notice", text)),
    reasonField("Remark", "Day closed"),
    pinField(),
  ],
  "Sign the day off",
  ({ reason, pin }) => post("sign_off", { day, fingerprint, reason, pin }).finally(reload),
);
