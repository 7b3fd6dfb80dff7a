/** The Recall page, which finds closed rounds. */
import { capital, el } from "../dom.js";
import { get } from "./api.js";
import { badge, button, cards, dayAndClock, field, form, link, menu, tick } from "./parts.js";

const HANDS = ["royal_flush", "straight_flush", "four_of_a_kind", "full_house", "flush", "straight", "three_of_a_kind", "two_pair", "pair", "high_card"];
const ANY = ["", "Any"];

export const marksOf = ({ status, version }) => [
  status !== "settled" && badge(status === "void" ? "Void" : "By eye", "bad"),
  version > 1 && badge("Amended", "bad"),
].filter(Boolean);

export async function searchPage(main, pit, query) {
  const tables = new Set([...pit.now.tables.map(({ id }) => id), query.table].filter(Boolean));
  const dealer = menu("Dealer", "dealer", [ANY, ...(query.dealer ? [[query.dealer, query.dealer]] : [])], query.dealer);
  const seats = [["0", "The dealer"], ...[..."1234567"].map((seat) => [seat, `Seat ${seat}`])];
  const fields = [
    menu("Table", "table", [ANY, ...[...tables].map((id) => [id, id])], query.table),
    field("Round", "number", { inputMode: "numeric", value: query.number ?? "" }),
    field("From", "since", { type: "datetime-local", value: query.since ?? "" }),
    field("To", "until", { type: "datetime-local", value: query.until ?? "" }),
    dealer,
    menu("Seat", "seat", [ANY, ...seats], query.seat),
    menu("Hand", "hand", [ANY, ...HANDS.map((hand) => [hand, capital(hand)])], query.hand),
    field("Cards", "cards", { placeholder: "As Kd", autocapitalize: "none", value: query.cards ?? "" }),
  ];
  let list = el("div.found");
  const buttons = [tick("Only with exceptions", "exceptional", Boolean(query.exceptional)), el("a", { href: "#recall" }, "Clear"), el("button.primary", "Search")];
  main.append(form("form.panel.filters", fields, buttons, async (asked) => {
    history.replaceState(null, "", link("recall", asked));
    list.replaceWith((list = el("div.found"))); // A slower, earlier search then fills a list that is gone.
    await showPage(list, asked);
  }), list);
  await showPage(list, query);
  const names = Object.entries(await get("dealers")).sort(([, one], [, other]) => one.localeCompare(other));
  const chosen = dealer.control.value;
  dealer.control.replaceChildren(...[ANY, ...names].map(([value, name]) => el("option", { value, selected: value === chosen }, name)));
}

async function showPage(list, query) {
  const { rounds, next } = await get("rounds", query);
  list.append(...rounds.map((round) => row(round)));
  if (!list.children.length) list.append(el("p.calm", "No closed round matches."));
  if (next) list.append(button("Older rounds", ({ target }) => showPage(list, { ...query, after: next }).then(() => target.remove())));
}

function row(round) {
  const shown = round.hands.find(({ seat }) => seat === round.matched);
  const seats = round.hands.slice(1).map((each) => each.seat).join(" ");
  return el("a.panel", { href: link("round", { id: round.id }) },
    el("div",
      el("h3", `${round.table} · round ${round.number}`, ...marksOf(round), round.exceptions > 0 && badge(`${round.exceptions} exception${round.exceptions > 1 ? "s" : ""}`)),
      el("small", `${dayAndClock(round.at)} · ${round.dealer} · seats ${seats}`)),
    el("div.hand", cards(round.board), cards(shown.cards), el("small", shown.seat ? `Seat ${shown.seat}` : "Dealer", el("br"), shown.hand && capital(shown.hand))));
}
