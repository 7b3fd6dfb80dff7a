/** Sending a command. The daemon decides who may do what: the page only asks for what it is told is missing. */
import { call, Refusal, session } from "./connection.js";
import { ask } from "./sheet.js";

const CREDENTIALS = [{ name: "id", label: "Staff id", kind: "number" }, { name: "pin", label: "PIN or badge", kind: "pin" }];

/** Asks again, showing the reason, for as long as `attempt` is refused with one of those codes. */
export async function untilAccepted(question, attempt, codes = ["refused", "bad_request"]) {
  let error, answer;
  for (;;) {
    answer = await question(error, answer);
    try {
      return await attempt(answer);
    } catch (refusal) {
      if (!(refusal instanceof Refusal && codes.includes(refusal.code))) throw refusal;
      error = refusal.message;
    }
  }
}

const withCredentials = (heading, attempt) =>
  untilAccepted((error) => ask({ ...heading, error }, CREDENTIALS), attempt, ["bad_credentials", "not_permitted"]);

/** `seen` is the step or round that was on the screen. `summary` tells a supervisor what they are approving. */
export async function send(command, seen, summary, token) {
  try {
    await call("/api/commands", { command, ...seen }, token);
  } catch (refusal) {
    if (refusal.code !== "needs_approval") throw refusal;
    const heading = { title: `Supervisor: ${summary}`, detail: "Key your own id and PIN to approve. The dealer stays signed in." };
    await withCredentials(heading, (approval) => call("/api/commands", { command, ...seen, approval }, token));
  }
}

export function signIn() {
  return withCredentials({ title: "Sign in to deal" }, async (credentials) => {
    const { token, person } = await call("/api/session", credentials);
    await send({ type: "take_table" }, {}, `${person.name} takes over during a round`, token);
    session.token = token;
  });
}

let techniciansToken = "";

/** A technician's session lives only in this page, beside the dealer's, and ends with service mode. */
export async function asTechnician(command) {
  const attempt = async (token) => {
    await send(command, {}, "", token);
    techniciansToken = command.type === "leave_service" ? "" : token;
  };
  try {
    await attempt(command.type === "enter_service" ? "" : techniciansToken || session.token);
  } catch (refusal) {
    if (!["sign_in", "not_permitted"].includes(refusal.code)) throw refusal;
    const heading = { title: "Service mode", detail: "For a technician or a supervisor. The table closes while it lasts." };
    await withCredentials(heading, async (credentials) => attempt((await call("/api/session", credentials)).token));
  }
}
