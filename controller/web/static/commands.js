/** Sending a command. The daemon decides who may do what: the page only asks for what it is told is missing. */
import { call, Refusal, session } from "./connection.js";
import { drawForTheApprover } from "./approval.js";
import { interrupt } from "./keypad.js";
import { ask, Cancelled } from "./sheet.js";
import { buzz } from "./sound.js";
import { t } from "./words.js";

const NOT_DEALING = ["refusal.sign_in", "refusal.not_the_dealer"];

let shown = null;
let onShown = () => {};
let presser = null;
let signedInAs = null;

/** Whatever is sent until the next call was pressed by this dealer, whoever signs in meanwhile. */
export const pressedBy = (dealer) => (presser = dealer?.id ?? null);

/** Whether this screen holds that dealer's sign-in, as of the last `checkSignIn`. */
export const isSignedInHere = (dealer) => dealer.id === signedInAs;

export async function checkSignIn() {
  signedInAs = await call("/api/session").then(({ id }) => id, ({ code }) => (code === "sign_in" ? null : signedInAs));
}

/** The screen says which revision it has drawn, or null while it has lost the table. */
export function showUpTo(revision) {
  shown = revision;
  onShown();
}

/** It ends only once the screen shows what the command did, so the next key is read against that. */
async function post(body, token) {
  const done = await call("/api/commands", body, token).catch((refusal) => {
    // The daemon's words for a malformed command are a programmer's.
    if (refusal.code === "bad_request") refusal.message = t("That cannot be keyed here. Check each field.");
    throw refusal;
  });
  await new Promise((resolve) => (onShown = () => (shown === null || shown >= done.revision) && resolve())());
  return done;
}

/** Asks again with what was typed: after a refusal with one of those codes, and after Back on a later sheet. */
export async function untilAccepted(question, attempt, codes = ["refused", "bad_request", "lost"]) {
  let error, answer;
  for (;;) {
    answer = await question(error, answer);
    try {
      return await attempt(answer);
    } catch (refusal) {
      if (!(refusal instanceof Cancelled || (refusal instanceof Refusal && codes.includes(refusal.code)))) throw refusal;
      error = refusal.message;
      if (error) buzz();
      interrupt();
    }
  }
}

function withCredentials(heading, attempt, beside) {
  const fields = [{ name: "id", label: t("Staff id"), kind: "number" }, { name: "pin", label: t("PIN or badge"), kind: "pin" }];
  return untilAccepted((error) => ask({ ...heading, error }, fields, { beside }), attempt, ["bad_credentials", "not_permitted", "choose_a_pin"]);
}

async function withApproval(body, summary, { token, evidence } = {}) {
  try {
    return await post(body, token);
  } catch (refusal) {
    if (refusal.code !== "needs_approval") throw refusal;
    interrupt();
    const heading = { title: t("Supervisor: {summary}", { summary }), detail: t("Key your own id and PIN to approve. The dealer stays signed in.") };
    return withCredentials(heading, (approval) => post({ ...body, approval }, token), drawForTheApprover(evidence, refusal.correction));
  }
}

/** `seen` is the step or round that was on the screen. `summary` and `evidence` show a supervisor what they approve. */
export async function send(command, seen, summary, evidence) {
  const body = { command, ...seen, pressed_by: presser };
  try {
    return await withApproval(body, summary, { evidence });
  } catch (refusal) {
    if (!NOT_DEALING.includes(refusal.why)) throw refusal;
    signedInAs = null;
    interrupt();
    await signIn();
    if (command.type !== "next") return withApproval(body, summary, { evidence });
  }
}

async function startSession(credentials) {
  try {
    return await call("/api/session", credentials);
  } catch (refusal) {
    if (refusal.code !== "choose_a_pin") throw refusal;
    return call("/api/session", { ...credentials, pin: await choosePin(credentials, refusal.message) });
  }
}

/** Answers with the new PIN. */
function choosePin(credentials, detail) {
  const fields = [{ name: "new_pin", label: t("New PIN"), kind: "pin" }, { name: "again", label: t("New PIN again"), kind: "pin" }];
  interrupt();
  return untilAccepted((error) => ask({ title: t("Choose your PIN"), detail, error }, fields), async ({ new_pin, again }) => {
    if (new_pin !== again) throw new Refusal({ error: t("The two differ. Key it twice."), code: "refused" });
    await call("/api/pin", { ...credentials, new_pin });
    return new_pin;
  });
}

export async function changePin() {
  await withCredentials({ title: t("Change your PIN"), detail: t("Key your id and the PIN that you have now.") }, choosePin);
  await checkSignIn();
  return t("Your PIN is changed.");
}

export function signIn() {
  return withCredentials({ title: t("Sign in to deal") }, async (credentials) => {
    const { token, person } = await startSession(credentials);
    await withApproval({ command: { type: "take_table" } }, t("{name} takes over during a round", { name: person.name }), { token });
    [session.token, signedInAs] = [token, person.id];
  });
}

let techniciansToken = "";

/** A technician's session lives only in this page, beside the dealer's, and ends with service mode. */
export async function asTechnician(command) {
  const attempt = async (token) => {
    await post({ command }, token);
    techniciansToken = command.type === "leave_service" ? "" : token;
  };
  try {
    await attempt(command.type === "enter_service" ? "" : techniciansToken || session.token);
  } catch (refusal) {
    if (!["sign_in", "not_permitted"].includes(refusal.code)) throw refusal;
    const heading = { title: t("Service mode"), detail: t("For a technician or a supervisor. The table closes while it lasts.") };
    await withCredentials(heading, async (credentials) => attempt((await startSession(credentials)).token));
  }
}
