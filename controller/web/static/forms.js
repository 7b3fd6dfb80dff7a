/** What each action needs to ask before it is sent. An action that is not here is sent as it is. */
import { drawHands, drawWins } from "./approval.js";
import { pickCards } from "./card_picker.js";
import { showClosedRound } from "./closed_round.js";
import { asTechnician, send, signIn, untilAccepted } from "./commands.js";
import { call, Refusal } from "./connection.js";
import { capital } from "./dom.js";
import { sharedHands } from "./felt.js";
import { asTyped, fromTyped, money } from "./money.js";
import { drawRuleChanges } from "./rule_changes.js";
import { ask, choose } from "./sheet.js";
import { showSlips } from "./slips.js";
import { isSide } from "./wagers.js";
import { t, term } from "./words.js";

// A reason goes on the record in English, so it is translated only where it is shown.
const N_ = (english) => english;
const VOID_REASONS = [N_("Misdeal"), N_("Exposed card"), N_("Faulty deck"), N_("Reader fault"), N_("Wager in dispute"), N_("Supervisor's ruling")];
const AMEND_REASONS = [N_("Wrong card"), N_("Wrong wager"), N_("Wrong amount"), N_("Player's dispute"), N_("Surveillance review")];
const STREETS = { before_deal: N_("before the deal"), preflop: N_("pre-flop"), flop: N_("on the flop"), river: N_("on the river") };

const reasons = (values) => values.map((value) => ({ label: t(value), value }));
const seatThatSays = (view, code) => view.felt.seats.findLast(({ remark_codes }) => remark_codes.includes(code));
const wagersAt = (view, seat) => Object.keys(seat.spots).filter((wager) => view.has_jackpot || wager !== "jackpot");

function insist(truth, error) {
  if (!truth) throw new Refusal({ error, code: "refused" });
}

/** A Play is keyed as a number of Antes, or as its amount. */
function playOf(text, ante, multiples) {
  if (!text) return null;
  const amount = fromTyped(text);
  const times = /^\d+$/.test(text) && multiples.includes(Number(text)) ? Number(text) : null;
  if (!(times && ante)) return amount;
  const isAlsoAnAmount = amount !== times * ante && multiples.includes(amount / ante);
  insist(!isAlsoAnAmount, t("Play: {text} may be Antes or an amount. Key the amount, with its decimal point.", { text }));
  return times * ante;
}

/** `view` is what was on the screen when the dealer chose the action, so a form never acts on a later round. */
export function perform(action, view, seat) {
  const isOfOneMoment = action.menu === null || ["reopen", "set_choice", "reader_short"].includes(action.type);
  const seen = isOfOneMoment ? { step: view.step } : { round: view.felt.number };
  const submit = (fields = {}, summary = action.label, evidence) => send({ type: action.type, ...fields }, seen, summary, evidence);
  const form = (heading, fields, accept, shortcut) => untilAccepted(
    (error, texts) => ask({ ...heading, error }, fields.map((field) => ({ ...field, text: texts?.[field.name] ?? field.text })), { shortcut }),
    accept,
  );
  return (FORMS[action.type] ?? (() => submit()))({ view, seat, submit, form });
}

const FORMS = {
  take_table: signIn,
  enter_service: () => asTechnician({ type: "enter_service" }),
  leave_service: () => asTechnician({ type: "leave_service" }),
  change_deck: ({ submit }) => submit().then(() => t("The new deck is on the record.")),
  count_stub: ({ submit }) => submit().then(() => t("The count is on the record.")),

  async confirm_felt({ view: { new_rules: rules }, submit }) {
    const heading = {
      title: t("Does the felt match the new rules?"),
      detail: t("{rules} rules, approved by {person}. Until you confirm, the old ones stay.", { rules: capital(rules.name), person: rules.approved_by.name }),
    };
    await choose(heading, [{ label: t("Yes, the felt says this"), value: true }], drawRuleChanges(rules.changes));
    await submit({ approved_at: rules.approved_at });
    return t("The new rules are in force.");
  },

  verify_award: ({ view, submit }) => submit({}, undefined, drawWins(view.felt)),

  print_slips: async ({ submit }) => showSlips(await submit()),

  confirm_count: ({ view, submit, form }) => form(
    { title: t("How many cards are out?"), detail: t("Count every card drawn this round, burns too. The reader saw {count}.", { count: view.cards_out }) },
    [{ name: "count", label: t("Cards out"), kind: "number" }],
    ({ count }) => {
      insist(count !== "" && count <= 52, t("Key a number from 0 to 52."));
      return submit({ count: Number(count) });
    },
  ),

  async set_choice({ view, submit }) {
    const { seat } = seatThatSays(view, "remarked.play_or_fold");
    const choice = await choose({ title: t("What did seat {seat} do?", { seat }) }, [
      { key: 1, label: t("Play the hand"), value: "play" },
      { key: 2, label: t("Check"), value: "check" },
      { key: 3, label: t("Fold"), value: "fold" },
    ]);
    await submit({ seat, choice });
  },

  async reader_short({ submit }) {
    const heading = { title: t("Is the felt fully dealt?"), detail: t("Every card becomes unread, and is keyed in at showdown. Do not draw again.") };
    await submit(await choose(heading, [{ label: t("Yes, every card is out"), value: {} }]));
  },

  async report_misdeal({ submit }) {
    const what = await choose({ title: t("What went wrong?") }, [
      { label: t("A hand has the wrong number of cards"), value: "wrong_hand" },
      { label: t("The deck is not of 52 cards"), value: "wrong_deck" },
      { label: t("The cards jammed"), value: "jam" },
    ]);
    await submit({ what });
  },

  async void({ view, submit }) {
    const { number: round, version } = view.felt;
    const causes = view.prompt.hold && view.prompt.hold !== "H11" ? [view.prompt.text, ...VOID_REASONS] : VOID_REASONS;
    const detail = version > 1 ? t("It was settled, so the next screen shows what changes.") : t("Every wager is returned.");
    const reason = await choose({ title: t("Why is round {round} void?", { round }), detail }, reasons(causes));
    await submit({ reason }, t("void round {round} ({reason})", { round, reason: t(reason) }));
    if (version > 1) await showClosedRound(view, round);
  },

  async amend({ view, submit, form }) {
    const reason = await choose({ title: t("Why amend a closed round?"), detail: t("The record keeps both versions.") }, reasons(AMEND_REASONS));
    await form({ title: t("Which round?") }, [{ name: "round", label: t("Round"), kind: "number", text: String(view.last_closed) }], ({ round }) => {
      insist(Number(round), t("Key the number of a closed round."));
      return submit({ round: Number(round), reason }, t("amend round {round}", { round }));
    });
  },

  set_limits({ view, submit, form }) {
    const wagers = ["ante", ...Object.keys(view.felt.seats[0].spots).filter(isSide)];
    const field = (name, label) => ({ name, label, kind: "money", text: asTyped(view.limits[name]) });
    const fields = wagers.flatMap((each) => [
      field(`${each}_min`, t("{wager} minimum", { wager: term(each) })),
      field(`${each}_max`, t("{wager} maximum", { wager: term(each) })),
    ]);
    return form({ title: t("Table limits") }, fields, (texts) => {
      const limits = Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, fromTyped(text) ?? 0]));
      const ranges = wagers.map((each) => ({ wager: term(each), least: limits[`${each}_min`], most: limits[`${each}_max`] }));
      for (const { wager, least, most } of ranges) {
        insist(least > 0 && least <= most, t("{wager}: the minimum must be above nothing, and at most the maximum of {most}.", { wager, most: money(most) }));
      }
      return submit({ limits }, ranges.map(({ wager, least, most }) => `${wager} ${money(least)}–${money(most)}`).join(", "));
    });
  },

  reconcile: ({ submit, form }) => form(
    { title: t("Reconcile the meters"), detail: t("Check the meters above. Key the jackpot stakes that the ledger never got, or 0.") },
    [{ name: "lost", label: t("Stakes lost"), kind: "money" }],
    ({ lost }) => {
      insist(lost !== "", t("Key an amount, or 0."));
      return submit({ lost_stakes: fromTyped(lost) }, t("meters checked, {amount} of stakes lost", { amount: money(fromTyped(lost)) }));
    },
  ),

  key_cards({ view: { felt, has_cards_to_confirm: confirmsAll }, submit }) {
    const seats = felt.seats.filter(({ hand }) => hand && !hand.cards.includes("XX"));
    const shared = sharedHands(felt);
    const hands = [...shared, ...seats.map(({ seat, hand }) => ({ label: t("Seat {seat}", { seat }), cards: hand.cards }))];
    const heading = { title: t("Key the cards as they lie"), detail: t("Touch a place, then its card. Keypad: + and − move; key a card's number.") };
    return untilAccepted((error, earlier) => pickCards({ ...heading, error }, hands, earlier), (chosen) => {
      const asTheyLie = hands.map(({ label, cards }, hand) => ({ label, cards: cards.map((read, place) => (chosen[hand][place] === "??" ? read : chosen[hand][place])) }));
      const keyed = (confirmsAll ? asTheyLie.map(({ cards }) => cards) : chosen).map((cards) => cards.join(" "));
      const summary = confirmsAll ? t("check every card against the felt") : t("check these cards against the felt");
      const holes = Object.fromEntries(seats.map(({ seat }, each) => [seat, keyed[shared.length + each]]));
      return submit({ ...Object.fromEntries(shared.map(({ key }, each) => [key, keyed[each]])), seats: holes }, summary, confirmsAll && drawHands(asTheyLie));
    });
  },

  key_stakes({ view, seat = seatThatSays(view, "remarked.key_amounts"), submit, form }) {
    const { spots, multiples } = seat;
    const amountOf = (wager) => seat.stakes[wager] ?? seat.dropped_stakes[wager];
    const side = Object.keys(spots).filter((wager) => isSide(wager) && spots[wager].wagered);
    const times = multiples.length === 1 ? multiples[0] : amountOf("play") / amountOf("ante") || "";
    const fields = [
      { name: "ante", label: t("Ante, and Blind"), kind: "money", text: asTyped(amountOf("ante")) },
      spots.play.wagered && { name: "times", label: t("Play: {sizes}×, or its amount", { sizes: multiples.join(t(" or ")) }), kind: "money", text: String(times) },
      ...side.map((name) => ({ name, label: term(name), kind: "money", text: asTyped(amountOf(name)) })),
    ].filter(Boolean);
    const lastRound = {
      label: t("Same as last round"),
      nothing: t("Last round had no amounts at this seat."),
      async texts() {
        const last = (await call(`/api/rounds/${view.felt.number - 1}`)).seats[seat.seat - 1]?.stakes;
        return Object.fromEntries(["ante", ...side].map((wager) => [wager, asTyped(last?.[wager])]));
      },
    };
    const accept = (texts) => {
      const [ante, ...others] = ["ante", ...side].map((wager) => fromTyped(texts[wager]) || null);
      const amounts = { ante, play: playOf(texts.times, ante, multiples), ...Object.fromEntries(side.map((wager, each) => [wager, others[each]])) };
      const keyed = Object.entries(amounts).filter(([, amount]) => amount).map(([wager, amount]) => `${term(wager)} ${money(amount)}`);
      return submit({ seat: seat.seat, ...amounts }, t("amounts at seat {seat}: {amounts}", { seat: seat.seat, amounts: keyed.join(", ") || t("none") }));
    };
    const detail = seat.remark_codes.includes("remarked.key_amounts") ? t("This win needs every amount.") : t("Leave a field empty for odds alone.");
    const heading = { title: t("Seat {seat}: amounts", { seat: seat.seat }), detail };
    return form(heading, fields, accept, view.felt.number > 1 && lastRound);
  },

  async set_spot({ view, seat: shown, submit }) {
    const { seat, spots } = shown;
    const wagers = wagersAt(view, shown);
    const isTaken = (wager) => spots[wager].chip || spots[wager].wagered;
    const wholeSeat = view.phase !== "betting" ? [] : [
      { label: t("Every spot is as shown"), value: wagers.filter(isTaken) },
      { label: t("Ante and Blind only"), value: ["ante", "blind"] },
      { label: t("The seat is empty"), value: [] },
    ];
    const choices = [...wagers.map((value) => ({ label: term(value), value })), ...wholeSeat];
    const wager = await choose({ title: t("Seat {seat}: which spot?", { seat }) }, choices);
    const says = { true: t("There is a chip"), false: t("There is no chip"), null: t("Trust the sensor again") };
    const set = (each, chip) => submit({ seat, wager: each, chip }, `${t("Seat {seat}", { seat })}, ${term(each)}. ${says[chip]}`);
    if (Array.isArray(wager)) {
      for (const each of wagers.filter((each) => wager.includes(each) || isTaken(each))) await set(each, wager.includes(each));
      return;
    }
    const heading = { title: `${t("Seat {seat}", { seat })}, ${term(wager)}`, detail: t("A key outranks the sensor until this round closes.") };
    await set(wager, await choose(heading, [true, false, null].map((value) => ({ label: says[value], value }))));
  },

  async set_service({ view, seat, submit }) {
    const isOut = (wager) => seat.spots[wager].sensor === "out_of_service";
    const option = (spot, wager, out) => ({
      label: out ? t("{spot}: put back in service", { spot }) : t("{spot}: put out of service", { spot }),
      value: { wager, in_service: out },
    });
    const wagers = wagersAt(view, seat);
    const change = await choose({ title: t("Seat {seat}", { seat: seat.seat }), detail: t("A spot that is out of service is set by key only.") },
      [...wagers.map((wager) => option(term(wager), wager, isOut(wager))), option(t("Whole seat"), null, wagers.every(isOut))]);
    await submit({ seat: seat.seat, ...change });
  },

  async correct_choice({ view, seat: { seat }, submit }) {
    const option = (label, choice, street) => ({ label, value: [label, { choice, street }] });
    const [label, decision] = await choose({ title: t("What did seat {seat} do?", { seat }) }, [
      ...view.closed_streets.map((street) => option(t("Played {street}", { street: t(STREETS[street]) }), "play", street)),
      ...view.fold_streets.map((street) => option(t("Folded {street}", { street: t(STREETS[street]) }), "fold", street)),
      ...(view.phase === "showdown" ? [] : [option(t("Has not decided yet"), "check", null)]),
    ]);
    await submit({ seat, ...decision }, `${t("Seat {seat}", { seat })}. ${label}`);
  },

  tie_boxes: ({ view, seat, submit, form }) => form(
    { title: t("The player at seat {seat}", { seat: seat.seat }), detail: t("Key each of their seats, as in 234. This seat alone unties it.") },
    [{ name: "seats", label: t("Seats"), kind: "number", text: seat.player.join("") }],
    ({ seats }) => {
      insist([...seats].every((each) => view.felt.seats[each - 1]), t("The seats are 1 to {last}.", { last: view.felt.seats.length }));
      return submit({ seats: [...new Set([seat.seat, ...[...seats].map(Number)])] });
    },
  ),
};
