/** Every machine in one table. The server sorts it, and names the cells that should be looked at. */
import { el, fill, marks } from "../dom.js";
import { STATES } from "./now.js";
import { ago, keptCurrent } from "./parts.js";

const APPROVALS = { approved: "approved", superseded: "an earlier version", unapproved: "not approved" };

const count = (number) => number.toLocaleString("en");
const twoLines = (first, second) => [first, second && el("small", second)];

/** By column, its heading and what it says of a machine. */
const COLUMNS = {
  state: ["Machine", ({ id, state }) => twoLines(id, STATES[state])],
  version: ["Release", ({ version, software }) => software && twoLines(version ?? "Too old to link", software.slice(0, 6))],
  rules: ["Rules", (row) => row.rules && twoLines(row.rules, [row.rules_fingerprint.slice(0, 6), APPROVALS[row.approval]].filter(Boolean).join(" · "))],
  clock: ["Clock", ({ rules, skew }) => rules && (skew ? `${count(Math.abs(skew))} s ${skew > 0 ? "ahead" : "behind"}` : "Right")],
  disk: ["Disk", ({ free_mb: free }) => free !== null && `${(free / 1000).toFixed(1)} GB free`],
  backup: ["Last backup", (row, now) => row.version && (row.backed_up_at ? twoLines(ago(row.backed_up_at, now), copied(row, now)) : "None")],
  check: ["Last check", (row, now) => row.version && (row.checked_at ? twoLines(ago(row.checked_at, now), row.odd.includes("check") && "found a fault") : "Not yet")],
  certificate: ["Certificate", ({ certificate_expires_at: at }) => at && `Until ${at.slice(0, 10)}`],
  devices: ["Devices", ({ devices, faults }) => (devices || faults.length > 0) && [faults.length > 0 && `Fault: ${faults.join(", ")}`, ...(devices ? counters(devices) : [])]],
};

function copied({ backed_up_at: made, copied_at: at }, now) {
  return at === made ? "copied elsewhere" : at ? `last copied ${ago(at, now)}` : "on its own disk only";
}

const counters = ({ cards, misreads, damaged, drops, sensor_changes: changes }) => [
  el("small", `${count(misreads)} misread of ${count(cards)} cards`),
  el("small", `${count(damaged)} damaged · ${count(drops)} drops · ${count(changes)} sensor changes`),
];

function line(row, now) {
  return el("tr", Object.entries(COLUMNS).map(([column, [heading, says]]) => {
    const said = says(row, now);
    return el(`td${marks({ odd: row.odd.includes(column), empty: !said, long: column === "devices" })}`, el("small.heading", heading), said || "");
  }));
}

function summary(rows) {
  const odd = rows.filter((row) => row.odd.length).length;
  return odd ? `${odd} of ${rows.length} machines should be looked at. They come first.` : "Every machine is in order.";
}

export async function fleetPage(main, pit) {
  const [standing, body] = [el("p.quiet"), el("tbody")];
  const headings = el("thead", el("tr", Object.values(COLUMNS).map(([heading]) => el("th", heading))));
  main.append(el("section.panel.sheet", standing, el("div.scroll", el("table", headings, body))));
  const { refresh } = await keptCurrent("fleet", (rows) => {
    standing.textContent = summary(rows);
    fill(body, rows.map((row) => line(row, pit.now.at)));
  });
  return refresh;
}
