/** The menus. Their entries are the moves that the daemon says are legal now. */
import { send } from "./commands.js";
import { call } from "./connection.js";
import { capital, el } from "./dom.js";
import { drawFelt, fitSeats } from "./felt.js";
import { perform } from "./forms.js";
import { choose, openSheet } from "./sheet.js";

// An entry keeps its number in every phase, so that a practised hand cannot hit another.
const KEYS = {
  play: 1, check: 2, fold: 3, key_stakes: 4, set_spot: 5, correct_choice: 6, tie_boxes: 7, set_service: 8,
  reopen: 2, reader_short: 3, report_exposed: 4, report_misdeal: 5, key_cards: 6, retire_reader: 7, restore_reader: 7, void: 8, amend: 9,
  call_supervisor: 1, count_stub: 2, change_deck: 3, set_limits: 4, close_table: 5, leave_table: 6, take_table: 7, enter_service: 8, reconcile: 9,
};

const actionsOn = (menu, view) => view.actions.filter((action) => action.menu === menu);
const offer = async (...question) => (await choose(...question))();
const entry = (action, view, seat) => ({
  key: KEYS[action.type],
  label: action.label,
  hint: action.needs_supervisor && "Supervisor",
  value: () => perform(action, view, seat),
});

export function seatMenu(view, number) {
  const seat = view.felt.seats[number - 1];
  const decide = (choice) => ({
    key: KEYS[choice],
    label: capital(choice),
    value: () => send({ type: "set_choice", seat: number, choice }, { step: view.step }),
  });
  const entries = actionsOn("seat", view).flatMap((action) => {
    if (action.type === "set_choice") return seat.provisional ? ["play", "check", "fold"].map(decide) : [];
    const needsAWager = ["key_stakes", "correct_choice"].includes(action.type);
    return needsAWager && !seat.spots.ante.wagered ? [] : [entry(action, view, seat)];
  });
  return offer({ title: `Seat ${number}`, detail: seat.result?.name }, entries);
}

export function problemMenu(view) {
  const seats = view.felt.seats.map(({ seat }) => ({ label: `Seat ${seat}`, value: () => seatMenu(view, seat) }));
  return offer({ title: "What is the problem?" }, [
    { label: "A chip, a sensor or a decision", value: () => offer({ title: "At which seat?" }, seats) },
    ...actionsOn("problem", view).map((action) => entry(action, view)),
  ]);
}

export function tableMenu(view) {
  const relief = { type: "take_table", label: "Relief: another dealer signs in" };
  return offer({ title: `Table ${view.table}`, detail: `${capital(view.rules)} rules` }, [
    ...actionsOn("table", view).map((action) => entry(action, view)),
    entry(relief, view),
  ]);
}

export function noticeMenu(view) {
  const remedies = new Map(view.notices.filter(({ action }) => action).map(({ action }) => [action.type, entry(action, view)]));
  const entries = [...remedies.values()].map((each, position) => ({ ...each, key: position + 1 }));
  return offer({ title: "Notices" }, entries, ...view.notices.map(({ text }) => el("p", text)));
}

export async function lastRound(view) {
  const felt = await call(`/api/rounds/${view.last_closed}`);
  const title = `Last round: ${felt.number}${felt.version > 1 ? ", as amended" : ""}`;
  const detail = felt.void ? `Void: ${felt.void}` : "Closed. This is not the round in play.";
  const body = el("div.felt", drawFelt(felt, { hasJackpot: view.has_jackpot, settling: true }));
  const closed = openSheet({ title, detail }, () => ({ body }));
  fitSeats();
  await closed;
}
