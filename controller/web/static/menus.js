/** The menus. Their entries are the moves that the daemon says are legal now. */
import { changePin, send } from "./commands.js";
import { capital, el } from "./dom.js";
import { showClosedRound } from "./closed_round.js";
import { perform } from "./forms.js";
import { choose } from "./sheet.js";
import { t } from "./words.js";

// An entry keeps its number in every phase, so that a practised hand cannot hit another.
const KEYS = {
  play: 1, check: 2, fold: 3, key_stakes: 4, set_spot: 5, correct_choice: 6, tie_boxes: 7, set_service: 8,
  reopen: 2, reader_short: 3, report_exposed: 4, report_misdeal: 5, key_cards: 6, retire_reader: 7, restore_reader: 7, void: 8, amend: 9, cancel_amendment: 9,
  call_supervisor: 1, count_stub: 2, change_deck: 3, set_limits: 4, close_table: 5, leave_table: 6, take_table: 7, enter_service: 8, reconcile: 9,
};

const actionsOn = (menu, view) => view.actions.filter((action) => action.menu === menu);
const offer = async (...question) => (await choose(...question))();
const entry = (action, view, seat) => ({
  key: KEYS[action.type],
  label: action.label,
  hint: action.needs_supervisor && t("Supervisor"),
  value: () => perform(action, view, seat),
});

export function seatMenu(view, number) {
  const seat = view.felt.seats[number - 1];
  const choices = { play: t("Play the hand"), check: t("Check"), ...(view.may_fold && { fold: t("Fold") }) };
  const decide = ([choice, label]) => ({
    key: KEYS[choice],
    label,
    value: () => send({ type: "set_choice", seat: number, choice }, { step: view.step }),
  });
  const entries = actionsOn("seat", view).flatMap((action) => {
    if (action.type === "set_choice") return seat.provisional ? Object.entries(choices).map(decide) : [];
    const needsAWager = ["key_stakes", "correct_choice"].includes(action.type);
    return needsAWager && !seat.spots.ante.wagered ? [] : [entry(action, view, seat)];
  });
  return offer({ title: t("Seat {seat}", { seat: number }), detail: seat.result?.name }, entries);
}

export function problemMenu(view) {
  const seats = view.felt.seats.map(({ seat }) => ({ label: t("Seat {seat}", { seat }), value: () => seatMenu(view, seat) }));
  return offer({ title: t("What is the problem?") }, [
    { label: t("A chip, a sensor or a decision"), value: () => offer({ title: t("At which seat?") }, seats) },
    ...actionsOn("problem", view).map((action) => entry(action, view)),
  ]);
}

export function tableMenu(view) {
  const relief = { type: "take_table", label: t("Relief: another dealer signs in") };
  return offer({ title: t("Table {table}", { table: view.table }), detail: t("{rules} rules", { rules: capital(view.rules) }) }, [
    ...actionsOn("table", view).map((action) => entry(action, view)),
    entry(relief, view),
    { key: 0, label: t("Change my PIN"), value: changePin },
  ]);
}

export function noticeMenu(view) {
  const remedies = new Map(view.notices.filter(({ action }) => action).map(({ action }) => [action.type, entry(action, view)]));
  const entries = [...remedies.values()].map((each, position) => ({ ...each, key: position + 1 }));
  return offer({ title: t("Notices") }, entries, ...view.notices.map(({ text }) => el("p", text)));
}

export const lastRound = (view) => showClosedRound(view, view.last_closed);
