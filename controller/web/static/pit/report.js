/** The Reports page, with its CSV and the regulator's download. */
import { capital, el, fill, marks } from "../dom.js";
import { hasDecimalCommas, money } from "../money.js";
import { get, pause } from "./api.js";
import { chart } from "./chart.js";
import { drawClosing } from "./closing.js";
import { ask, badge, button, dayAndClock, field, link, menu, offset } from "./parts.js";

const MOST_ROWS = 200;
const RELOAD_MS = 10000;
// A year takes a Pi far longer than any other answer, and the server gives a job five minutes.
const PATIENCE_MS = 300000;
const count = (digits) => (value) => value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
const FORMATS = {
  text: String,
  time: dayAndClock,
  count: count(0),
  decimal: count(2),
  percent: (value) => `${count(1)(100 * value)}%`,
  money: (value) => `${value < 0 ? "−" : ""}${money(Math.abs(value), true)}`,
};

export async function reportPage(main, pit, { day = pit.now.day, until = "", shift = "" }) {
  const asked = { day, until, shift };
  const [shown, standing] = [el("div.report"), el("p.quiet")];
  const numbers = hasDecimalCommas() && menu("Numbers in a CSV", "decimal", [["comma", "1234,50"], ["point", "1234.50"]], "comma");
  const save = (more) => download(main, { ...asked, ...more, ...(numbers && { decimal: period.elements.decimal.value }) }).then(reload);
  const reload = () => load().catch(() => {});
  const period = el("form.title",
    el("div.row",
      field("Gaming day", "day", { type: "date", value: day, required: true }),
      field("To (optional)", "until", { type: "date", value: until }),
      menu("Shift", "shift", [["", "Whole day"], ...pit.now.shifts.map((name) => [name, name])], shift),
      numbers),
    el("div.buttons", button("Print", () => print()), button("Records for a regulator", () => handOver({ day, until })), button("Export CSV", () => save(), "primary")));
  const isTyped = ({ value }) => !value || value >= "1970";
  period.onchange = ({ target }) => target.name !== "decimal" && period.checkValidity() && [period.elements.day, period.elements.until].every(isTyped)
    && (location.hash = link("reports", Object.fromEntries(new FormData(period))));
  period.onsubmit = (event) => event.preventDefault();
  main.append(period, standing, shown);
  let dueAt = Infinity;

  async function load() {
    dueAt = Infinity;
    const began = performance.now();
    if (until && !shown.firstChild) fill(standing, "Adding up those days. ", el("progress"));
    try {
      const report = await get("report", asked, { patience: PATIENCE_MS });
      const edge = (at) => `${dayAndClock(at).slice(0, 16)} (${offset(at)})`;
      const isOpen = Date.parse(report.end) > Date.parse(report.as_of);
      standing.textContent = `From ${edge(report.start)} to ${edge(report.end)}, as of ${dayAndClock(report.as_of)}.${isOpen ? " It has not ended yet." : ""}`;
      const days = report.until === report.day ? `day ${report.day}` : `days ${report.day} to ${report.until}`;
      fill(shown,
        el("h1.paper", `Gaming ${days}${report.shift ? `, ${report.shift} shift` : ""}`, report.simulated && badge("Simulated")),
        drawClosing(report, pit, reload),
        report.sheets.map((each) => sheet(each.name === "meters" ? asReading(each) : each, each.name === "meters" && charts(report, report.as_of), () => save({ sheet: each.name }))));
    } finally {
      if (standing.querySelector("progress")) standing.textContent = "";
      // A long range is asked for less often, so that it leaves the machine to other pages.
      dueAt = performance.now() + Math.max(RELOAD_MS, 20 * (performance.now() - began));
    }
  }
  await load();
  return () => performance.now() > dueAt && reload();
}

/** One column for each meter, so that a phone shows the whole sum. The two rare lines appear only when needed. */
function asReading({ columns, rows, rare_columns, ...rest }) {
  const lines = Object.keys(columns).map((heading, column) => [heading, ...rows.map((row) => row[column])]).slice(1);
  const isNeeded = ([heading, ...amounts]) => amounts.some(Boolean) || !rare_columns.includes(heading);
  return { ...rest, columns: { "": "text", ...Object.fromEntries(rows.map(([pool]) => [pool, "money"])) }, rows: lines.filter(isNeeded) };
}

const charts = (report, now) => el("div.charts", Object.keys(report.chart[0].meters).map((pool) =>
  el("figure", el("figcaption", capital(pool)), chart(report.chart.map(({ at, meters }) => [at, meters[pool]]), report.end, now))));

function sheet({ name, title, columns, rows, verdict, warnings, links, link_column }, below, save) {
  const headings = Object.entries(columns);
  const isNumber = (kind) => kind !== "text" && kind !== "time";
  const cell = (row) => (value, column) => {
    const [heading, kind] = headings[column];
    const text = value == null ? "–" : FORMATS[kind](value);
    return el(`td${marks({ number: isNumber(kind), time: kind === "time", zero: value === 0, empty: value == null || value === "", long: kind === "text" && text.length > 24 })}`,
      el("small.heading", heading),
      heading === link_column && links[row] ? el("a", { href: link("round", { id: links[row] }) }, text) : text);
  };
  return el(`section.panel.sheet.of-${name}`,
    el("div.title", el("h2", title), rows.length > 0 && button("CSV", save)),
    warnings.map((text) => el("p.notice.refused", { role: "alert" }, text)),
    rows.length === 0 ? el("p.quiet", "None.") : el("div.scroll", el("table",
      el("thead", el("tr", headings.map(([heading, kind]) => el(`th${marks({ number: isNumber(kind) })}`, heading)))),
      el("tbody", rows.slice(0, MOST_ROWS).map((values, row) => el("tr", values.map(cell(row))))))),
    rows.length > MOST_ROWS && el("p.quiet", `These are the first ${MOST_ROWS} of ${rows.length}. The CSV has them all.`),
    verdict && el("p.working", verdict),
    below);
}

function saveAs(name, blob) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function download(main, asked) {
  try {
    saveAs(`${["uth", ...Object.values(asked)].filter(Boolean).join("-")}.csv`, await get("csv", asked, { read: (response) => response.blob(), patience: PATIENCE_MS }));
  } catch (refusal) {
    main.prepend(el("p.error", { role: "alert" }, refusal.message));
  }
}

function handOver({ day, until }) {
  const progress = el("p.working", { role: "status" });
  const asking = ask("Records for a regulator", [
    el("p", "One file with the rules and their odds, the reports, the hits, the staff log, the checks of the records, and checksums."),
    el("div.row", field("First gaming day", "day", { type: "date", value: day, required: true }), field("Last", "until", { type: "date", value: until || day, required: true })),
    progress,
  ], "Download", async (days) => {
    const bar = el("progress", { value: 0, max: 1 });
    fill(progress, "Gathering them, which can take a minute. ", bar);
    const wait = async (response) => {
      bar.value = (await response.json()).done;
      await pause(1000);
    };
    const read = (response) => (response.status === 200 ? response.blob() : wait(response));
    let made = null;
    try {
      while (!made && asking.checkVisibility()) {
        made = await get("records", days, { read, patience: PATIENCE_MS });
      }
    } finally {
      progress.textContent = "";
    }
    if (made) saveAs(`uth-records-${days.day}-to-${days.until}.zip`, made);
  });
}
