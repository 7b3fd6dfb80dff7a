/** Signing in, the tabs, and the poll that keeps every page's warnings current. */
import { $, el, fill } from "../dom.js";
import { useMoneyFormat } from "../money.js";
import { get, pause, post, session } from "./api.js";
import { fleetPage } from "./fleet.js";
import { nowPage } from "./now.js";
import { button, clock, field, form, pinField } from "./parts.js";
import { choosePin } from "./pins.js";
import { poolsPage } from "./pools.js";
import { reportPage } from "./report.js";
import { roundPage } from "./round.js";
import { rulesPage } from "./rules.js";
import { searchPage } from "./search.js";
import { staffPage } from "./staff.js";

const PAGES = { now: nowPage, fleet: fleetPage, recall: searchPage, round: roundPage, reports: reportPage, staff: staffPage, pools: poolsPage, rules: rulesPage };
const TABS = { now: "Now", recall: "Recall", reports: "Reports", staff: "Staff", pools: "Pools", rules: "Rules", fleet: "Fleet" };
const FOR_EVERYONE = ["now", "fleet"];

/** A page draws into `main`, and may return a function to be called whenever `pit.now` is fresh. */
const pit = {
  person: null,
  now: null,
  get isSupervisor() { return this.person.role === "supervisor"; },
  get mayRead() { return this.isSupervisor || this.person.role === "auditor"; },
};
let refresh = null;

const mayOpen = (name) => pit.mayRead || FOR_EVERYONE.includes(name);

function route() {
  const [name, query] = location.hash.slice(1).split("?");
  return { name: mayOpen(name) && Object.hasOwn(PAGES, name) ? name : "now", query: Object.fromEntries(new URLSearchParams(query)) };
}

function drawHeader() {
  const waiting = pit.now.items.filter(({ acknowledged }) => !acknowledged).length;
  const current = route().name.replace("round", "recall");
  const tabs = Object.entries(TABS).filter(([name]) => mayOpen(name));
  fill($("nav"), tabs.map(([name, label]) => el("a", { href: `#${name}`, ariaCurrent: name === current ? "page" : null },
    label, name === "now" && waiting > 0 && el("b.count", waiting))));
  fill($("#who"), el("span", pit.person.name), button("My PIN", () => choosePin({ id: pit.person.id }, signInWith)), button("Sign out", signOut));
  $(".simulated").hidden = !pit.now.simulated;
  document.title = `${waiting ? `(${waiting}) ` : ""}Pit console`;
}

async function openPage() {
  if (!pit.person) return;
  const { name, query } = route();
  const main = el(`main.${name}`);
  $("main").replaceWith(main);
  $("dialog").close();
  refresh = null;
  drawHeader();
  try {
    const redraw = await PAGES[name](main, pit, query);
    if (main.isConnected) refresh = redraw;
  } catch (refusal) {
    main.append(el("p.error", { role: "alert" }, refusal.message));
  }
}

async function look() {
  pit.now = await get("now");
  useMoneyFormat(pit.now.money);
}

async function poll() {
  for (;; await pause(1000)) {
    if (!pit.person) continue;
    try {
      await look();
      if (!pit.person) continue;
      drawHeader();
      refresh?.();
      $("#lost").hidden = true;
    } catch (refusal) {
      $("#lost").textContent = `No connection. What you see is from ${clock(pit.now.at)}. ${refusal.code === "lost" ? "" : refusal.message}`;
      $("#lost").hidden = !pit.person;
    }
  }
}

async function enter(person) {
  await look();
  pit.person = person;
  await openPage();
}

async function signOut() {
  await post("sign_out").catch(() => {});
  showSignIn();
}

async function signInWith({ id, pin }) {
  try {
    const { token, person } = await post("session", { id: id.trim(), pin });
    session.token = token;
    await enter(person);
  } catch (refusal) {
    if (refusal.code !== "choose_a_pin") throw refusal;
    choosePin({ id, pin, why: refusal.message }, signInWith);
  }
}

function showSignIn() {
  [pit.person, refresh, session.token, $("#lost").hidden] = [null, null, "", true];
  for (const part of ["nav", "#who", "dialog"]) $(part).replaceChildren();
  $("dialog").close();
  const fields = [el("h1", "Sign in"), field("Staff id", "id", { inputMode: "numeric", required: true, maxLength: 64 }), pinField("PIN")];
  const buttons = [button("Change my PIN", () => choosePin({})), el("button.primary", "Sign in")];
  $("main").replaceWith(el("main", form("form.panel.sign-in", fields, buttons, signInWith)));
}

addEventListener("hashchange", openPage);
addEventListener("signedout", () => pit.person && showSignIn());
await (session.token ? get("session").then(enter).catch(showSignIn) : showSignIn());
poll();
