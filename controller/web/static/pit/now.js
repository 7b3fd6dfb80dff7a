/** The Now page: the meters, what needs a supervisor, and each table. */
import { capital, el, fill, marks } from "../dom.js";
import { money } from "../money.js";
import { acknowledge, checkCards, confirmOwed, countersign, drop, handOf, payRest, recordRecovery, showSlip, writeOff } from "./answers.js";
import { ago, badge, button, clock, link, person } from "./parts.js";

const KINDS = { hit: "Jackpot", hold: "Hold", call: "Call", alert: "Alert", fault: "Fault", silent: "Silent", rules: "Rules", signature: "To sign", ledger: "Books", awaited: "Suspended", amendment: "Amendment", difference: "To settle", recovery: "To recover" };
const PHASES = { preflop: "Pre-flop", service: "Service mode" };
export const STATES = { silent: "Silent", off: "Switched off", never_heard: "Never heard from" };

export function nowPage(main, pit) {
  const [meters, items, tables, winners, checkup] = ["div.meters", "div.items", "div.tables", "div.panel.winners", "p.quiet.checkup"].map((name) => el(name));
  main.append(meters, items, tables, winners, checkup);
  function draw() {
    const { now } = pit;
    fill(meters, Object.entries(now.meters).map(([pool, amount]) => el("div.panel", el("span", capital(pool)), el("b", money(amount, true)))));
    fill(items, now.items.length ? now.items.map((each) => item(each, pit)) : el("p.calm", "Nothing needs you."));
    fill(tables, now.tables.map((each) => table(each, pit)));
    fill(winners, now.winners.length > 0 && [el("h2", "Latest winners"), ...now.winners.map((each) => winner(each, pit))]);
    checkup.textContent = checked(now);
  }
  draw();
  return draw;
}

function checked({ checkup, at }) {
  if (!checkup) return "The daily check has not finished yet.";
  const found = !checkup.is_clean ? "it found a fault" : `the stored data is sound, and the ledger agrees with ${checkup.rounds ?? 0} filed rounds`;
  return `Daily check at ${clock(checkup.at)}, ${ago(checkup.at, at)}: ${found}.`;
}

function item(each, pit) {
  const { kind, hit, acknowledged, waiting } = each;
  const isOwn = waiting?.first === pit.person.id;
  const where = [each.table, each.round && `round ${each.round}`, clock(each.at), ago(each.at, pit.now.at), each.times > 1 && `${each.times} times`];
  const actions = [
    hit?.step != null && button("Check the cards", () => checkCards(each), "primary"),
    hit?.can_be_confirmed && button("Confirm", () => confirmOwed(each), hit.needs_confirming ? "primary" : undefined),
    kind === "awaited" && button("Write off", () => writeOff(each)),
    hit?.is_for_the_pit_to_pay && !hit.needs_confirming && button(`Pay ${money(hit.owed, true)}`, () => payRest(each), "primary"),
    hit?.has_slip && button("Slip", () => showSlip(hit.id)),
    each.recovery && button("Record it", () => recordRecovery(each), "primary"),
    each.round_id && button("Open the round", () => (location.hash = link("round", { id: each.round_id })), "primary"),
    waiting && button(isOwn ? "Withdraw" : "Refuse", () => drop(each, isOwn ? "Withdraw" : "Refuse")),
    waiting?.can_be_signed && !isOwn && button("Sign", () => countersign(each), "primary"),
    !acknowledged && !waiting && button("Acknowledge", () => acknowledge(each)),
  ];
  // `fill` keeps a row that looks the same, so whatever its buttons act on must show in its markup.
  return el(`article.item.${kind}${marks({ seen: acknowledged && !hit })}`, { id: `${each.subject}/${hit?.step}` },
    el("div",
      el("small", badge(KINDS[kind]), where.filter(Boolean).join(" · ")),
      el("h3", each.text, hit && el("span.amount", money(hit.amount, true))),
      hit && handOf(hit),
      each.detail && el("p", each.detail),
      waiting?.changes.map((text) => el("p", el("b", text))),
      acknowledged && el("p.by", `Acknowledged by ${acknowledged.by} at ${clock(acknowledged.at)}${acknowledged.remark && `: ${acknowledged.remark}`}`)),
    pit.isSupervisor && el("div.buttons", actions));
}

function table({ id, state, status, heard_at, rounds_last_hour, skew }, pit) {
  const isHeld = status?.concerns.some(({ kind }) => kind === "hold");
  const phase = STATES[state] ?? (isHeld ? "On hold" : PHASES[status.phase] ?? capital(status.phase));
  const tone = state === "silent" || (state === "running" && isHeld) ? "bad" : state === "running" && status.phase !== "closed" ? "good" : "";
  const name = pit.mayRead ? el("a", { href: link("recall", { table: id }) }, id) : id;
  return el(`article.panel.table${marks({ stale: state !== "running" })}`,
    el("h3", name, badge(phase, tone)),
    status && state !== "running" && el("p.since", `Last heard at ${clock(heard_at)}, ${ago(heard_at, pit.now.at)}`),
    status && el("div.standing",
      el("p", status.dealer ? person(status.dealer) : "No dealer"),
      el("div.seats", { role: "img", ariaLabel: `Occupied seats: ${status.occupied.join(", ") || "none"}` },
        Array.from({ length: status.seats }, (_, seat) => el(`i${marks({ taken: status.occupied.includes(seat + 1) })}`, seat + 1))),
      el("p.quiet", `Round ${status.round} · ${rounds_last_hour} in the last hour`),
      health(status.devices),
      skew && el("p.error", `Its clock is ${Math.abs(skew)} s ${skew > 0 ? "ahead" : "behind"}`),
      el("small", `Rules ${status.rules} ${status.rules_fingerprint.slice(0, 6)} · software ${status.software_fingerprint.slice(0, 6)}`)));
}

function health(devices) {
  const down = Object.keys(devices).filter((name) => !devices[name]);
  return down.length ? el("p.error", `Fault: ${down.join(", ")}`) : el("p.working", "Every device is working");
}

const winner = ({ hit, table: name, award, amount, at }, pit) => el("div",
  el("span", `${capital(award)} ${money(amount, true)}`, el("small", `${name} · hit ${hit} · ${ago(at, pit.now.at).replace(/ \d\d:\d\d$/, "")}`)),
  pit.isSupervisor && button("Slip", () => showSlip(hit)));
