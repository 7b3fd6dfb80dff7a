/** The virtual felt: chips, cards and plugs to click, beside the real dealer display. */
import { card } from "/static/cards.js";
import { call, follow, session } from "/static/connection.js";
import { $, el, fill, marks } from "/static/dom.js";
import { kindOf, onChip, spotsOf } from "/static/wagers.js";
import { keypadKey } from "/static/keys.js";
import { loadWords, t, term } from "/static/words.js";

await loadWords();

const PRESETS = {
  [t("Royal on the flop")]: ["As Ks", "Qs Js Ts", ""],
  [t("Royal on the turn")]: ["As Ks", "Qs Js 2h Ts", ""],
  [t("Royal on the river")]: ["As Ks", "Qs Js 2h 3d Ts", ""],
  [t("Royal on the board")]: ["", "As Ks Qs Js Ts", ""],
  [t("Straight flush")]: ["9h 8h", "7h 6h 5h 2c 2d", ""],
  [t("Full house")]: ["Kh Kd", "Kc 9s 9d 4c 2h", ""],
  [t("Straight flush on the flop")]: ["9h 8h", "7h 6h 5h", ""],
  [t("Bad beat")]: ["9h 9d", "9c Ks Kd 4c 2h", "Kh Kc"],
  [t("Dealer has no pair")]: ["Ks 3c", "Kh 9d 7c 4s 2h", "Qs Jd"],
};
const TROUBLE = {
  misread: t("Misread a card"), read_twice: t("Read a card twice"), lose_record: t("Deal, losing a record"),
  unshuffled: t("Forget to shuffle"), stub: t("Run the stub through"), short_stub: t("Run a short stub"),
};
const PARTS = {
  reader: [t("Unplug the shoe"), t("Plug the shoe in")],
  sensors: [t("Unplug the sensors"), t("Plug the sensors in")],
  jackpot: [t("Cut off the jackpot"), t("Restore the jackpot")],
  journal: [t("Block the journal"), t("Free the journal")],
};
const ROLES = { dealer: t("Dealer"), supervisor: t("Supervisor"), technician: t("Technician"), auditor: t("Auditor") };

let view, scene, complaint;

async function act(what) {
  try {
    [scene, complaint] = [await call("/felt/act", { act: what }), null];
  } catch (refusal) {
    complaint = refusal.message;
  }
  draw();
}

/** What a newcomer should do next, and the button that does it. */
function guide() {
  const { phase, prompt, cards_owed } = view;
  const hasPlayChips = scene.chips.some(([, wager]) => wager === "play");
  if (scene.robot && !prompt.hold) return [t("The robot is dealing and playing. You can still stack the deck or pull a plug.")];
  if (!view.dealer || phase === "closed") return [t("Sign in and open the table on the dealer display. The ids and PINs are below.")];
  if (prompt.hold && !prompt.ways_out.length) return [`${prompt.text}. ${prompt.detail}`];
  if (prompt.hold) return [t("The round is on hold. Choose a way out on the dealer display; the supervisor's id and PIN are below.")];
  if (phase === "betting" && !scene.chips.length && !prompt.ways_out.length) return [t("Press Bet at a seat, or click its Ante and Blind. Clicking a chip lifts it.")];
  if (phase === "betting" && prompt.next) {
    return [view.has_jackpot ? t("Add a side wager or a jackpot chip if you like, then press NEXT for no more bets.") : t("Add a side wager if you like, then press NEXT for no more bets."), "next"];
  }
  if (phase === "betting" && hasPlayChips && view.boxes_per_player === 1) return [t("A Play chip is still on the felt. Click it, or clear all chips."), "clear"];
  if (phase !== "betting" && scene.chips.some(([seat, wager]) => wager === "jackpot" && view.lamps.jackpot.includes(seat))) {
    return [t("Collect the jackpot chips. Their lamps stay lit to show that the wagers stand."), "collect"];
  }
  if (cards_owed) return [t("Draw the cards from the shoe. The dealer display shows where each one goes."), "deal"];
  if (!prompt.next) return [t("NEXT would be refused. The display says: {words}", { words: `${prompt.text}. ${prompt.detail}` })];
  if (view.felt.version > 1) return [`${prompt.text}. ${prompt.detail}`];
  if (phase === "showdown" && hasPlayChips) return [t("The display says what to pay and take. Then clear the chips."), "clear"];
  if (phase === "showdown") return [t("Press NEXT for a new round."), "next"];
  if (!view.felt.seats.some(({ provisional }) => provisional)) return [t("Every box has decided. Press NEXT."), "next"];
  return [phase === "river" ? t("Click a seat's Play spot to play, or Fold. Then press NEXT.") : t("Click a seat's Play spot to play, or leave it to check. Then press NEXT."), "next"];
}

function stacking() {
  const [seat] = scene.stacked_seats;
  if (seat) return t("The deck is stacked for the next deal in which seat {seat} has a bet.", { seat });
  return scene.stacked ? t("The next deal is stacked.") : "";
}

const hasChip = (seat, wager) => scene.chips.some((spot) => spot[0] === seat && spot[1] === wager);
const cardsOf = (owner, size) => el("div.cards", Array.from({ length: size }, (_, each) => card(scene.cards[owner]?.[each] ?? "")));
const moveChips = (seat, wagers) => () => act({ do: "chips", seat, wagers, on: !hasChip(seat, wagers[0]) });

function box(shown) {
  const { seat } = shown;
  const spots = spotsOf(shown, view.has_jackpot).map((wager) => el(
    `button.spot.${kindOf(wager)}${marks({ chip: hasChip(seat, wager), lit: wager === "jackpot" && view.lamps.jackpot.includes(seat) })}`,
    { name: `${seat} ${wager}`, ariaLabel: `${t("Seat {seat}", { seat })} ${term(wager)}`, ariaPressed: hasChip(seat, wager), onclick: moveChips(seat, [wager]) },
    onChip("span", term(wager)),
  ));
  const verb = !hasChip(seat, "ante") ? "Bet" : ["betting", "showdown"].includes(view.phase) ? "Lift" : "Fold";
  const disabled = verb === "Fold" && !(view.may_fold && shown.provisional && shown.choice === "check");
  const at = (place) => ({ Bet: t("Bet at {place}", { place }), Lift: t("Lift at {place}", { place }), Fold: t("Fold at {place}", { place }) })[verb];
  const quick = el("button.quick", { name: `${seat}`, disabled, ariaLabel: at(t("seat {seat}", { seat })), onclick: moveChips(seat, ["ante", "blind"]) }, at(seat));
  return el("div.box", el("div", quick, scene.cards[seat]?.length > 0 && cardsOf(seat, 2)), el("div.spots", spots));
}

function draw() {
  if (!view || !scene) return;
  const [advice, suggested] = guide();
  const focused = document.activeElement.matches("button") && document.activeElement.name;
  const gesture = (name, label, properties = {}) =>
    el(`button${marks({ suggested: name === suggested })}`, { name: name.replace(/_o(n|ff)$/, ""), onclick: () => act({ do: name }), ...properties }, label);
  Object.assign($("#guide"), { textContent: complaint ?? `${advice} ${stacking()}`, className: complaint ? "error" : "" });
  fill($("#seats"), view.felt.seats.map(box));
  fill($("#middle"), el("span", t("Board")), cardsOf("board", 5), view.felt.extra && [el("span", t("Extra cards")), cardsOf("extra", scene.extra_cards)],
    el("span", t("Dealer")), cardsOf("dealer", 2),
    el(`span.lamp${marks({ on: view.lamps.alert })}`, view.lamps.alert ? t("Alert lamp on") : t("Alert lamp off")));
  fill($("#deal"),
    gesture("next", t("NEXT button")), gesture("deal", t("Draw all that are owed")), gesture("draw", t("Draw one card")),
    gesture("collect", t("Collect jackpot chips")), gesture("clear", t("Clear all chips")),
    gesture(scene.robot ? "robot_off" : "robot_on", scene.robot ? t("Stop the robot") : t("Let the robot play"), { ariaPressed: scene.robot }));
  fill($("#trouble"), Object.entries(TROUBLE).map(([name, label]) => gesture(name, label)), Object.entries(PARTS).map(([part, labels]) => {
    const broken = scene.broken.includes(part);
    return el("button", { name: part, ariaPressed: broken, onclick: () => act({ do: "break", part, broken: !broken }) }, labels[Number(broken)]);
  }));
  $("form").extra.hidden = !scene.extra_cards;
  if (!$("form").seat.length) $("form").seat.append(...view.felt.seats.map(({ seat }) => el("option", { value: seat }, t("for seat {seat}", { seat }))));
  $("#staff").textContent = scene.staff.map(({ role, id, pin }) => t("{role} {id}, PIN {pin}", { role: ROLES[role], id, pin })).join("\n");
  // A button that is drawn anew must keep the focus, or the next Enter would go to the display.
  if (focused && document.activeElement === document.body) $(`button[name="${focused}"]`)?.focus();
}

function setUpStacking(form) {
  form.preset.append(...Object.keys(PRESETS).map((name) => el("option", name)));
  form.preset.onchange = () => ([form.cards.value, form.board.value, form.dealer.value] = PRESETS[form.preset.value]);
  form.preset.onchange();
  form.onsubmit = (event) => {
    event.preventDefault();
    act({ do: "stack", seat: Number(form.seat.value), cards: form.cards.value, board: form.board.value, dealer: form.dealer.value, extra: form.extra.value });
  };
}

function translateThePage() {
  const words = {
    "h1 b": t("Virtual felt"), "h1 .simulated": t("SIMULATED"), "#stack": t("Stack the next deal"), "form button": t("Stack the deck"),
    "#wrong": t("Make something go wrong"), "#people": t("Staff"),
    "a[href='/']": t("Dealer display"), "a[href='/placard']": t("Placard"), "a[href='/meter']": t("Meter"),
  };
  for (const [selector, text] of Object.entries(words)) $(selector).textContent = text;
  const { cards, dealer, board, extra } = $("form");
  [cards.placeholder, dealer.placeholder, board.placeholder, extra.placeholder] = [t("The seat's cards"), t("The dealer's cards"), t("The board"), t("Extra cards")];
}

translateThePage();
setUpStacking($("form"));
// With no session, the display asks for a sign-in or says what is wrong.
session.token = (await call("/felt/session", {}).catch(() => ({ token: "" }))).token;
$("iframe").src = "/";
// A click leaves no button in focus. So the keypad goes on working, and a button in focus was reached with Tab.
document.addEventListener("mousedown", (event) => {
  if (!event.target.closest("button")) return;
  event.preventDefault();
  document.activeElement.blur();
});
document.addEventListener("keydown", (event) => {
  const isForThisPage = event.target.matches("input, select") || event.key === "Tab" || (event.target.matches("button, a") && ["Enter", " "].includes(event.key));
  if (isForThisPage || keypadKey(event) === null) return;
  const { key, code, repeat, ctrlKey, altKey, metaKey } = event;
  const passed = new KeyboardEvent("keydown", { key, code, repeat, ctrlKey, altKey, metaKey, cancelable: true });
  if (!$("iframe").contentDocument.dispatchEvent(passed)) event.preventDefault();
});
follow(
  "/api/stream",
  async (screen) => {
    view = screen.view;
    scene = await call("/felt/scene").catch(() => scene);
    draw();
  },
  () => ($("#guide").textContent = t("The demo has stopped.")),
);
