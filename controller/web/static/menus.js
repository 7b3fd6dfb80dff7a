/** The menus. Their entries are the moves that the daemon says are legal now. */
import { send } from "./commands.js";
import { call } from "./connection.js";
import { capital, el } from "./dom.js";
import { drawFelt, fitSeats } from "./felt.js";
import { perform } from "./forms.js";
import { choose, openSheet } from "./sheet.js";

const actionsOn = (menu, view) => view.actions.filter((action) => action.menu === menu);
const entry = (action, view, seat) => ({ label: action.label, hint: action.needs_supervisor && "Supervisor", value: () => perform(action, view, seat) });
const offer = async (heading, entries) => (await choose(heading, entries))();

export function seatMenu(view, number) {
  const seat = view.felt.seats[number - 1];
  const decide = (choice) => ({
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
  const entries = [...remedies.values()];
  return openSheet({ title: "Notices" }, (answer) => ({
    body: el("div.lines", view.notices.map(({ text }) => el("p", text)), el("div.options", entries.map(({ label, value }, position) =>
      el("button", { onclick: () => answer(value) }, el("kbd", position + 1), label)))),
    onKey: (key) => entries[key - 1] && answer(entries[key - 1].value),
  })).then((remedy) => remedy());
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
