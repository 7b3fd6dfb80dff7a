/** Calls to the daemon, and its stream of screens. */
import { t } from "./words.js";

const SILENCE_MS = 3000;
const PATIENCE_MS = 10000;

export class Refusal extends Error {
  constructor({ error, code, phrase, correction }) {
    super(error);
    Object.assign(this, { code, why: phrase?.code, correction });
  }
}

export const session = {
  get token() { return localStorage.getItem("uth-token") ?? ""; },
  set token(token) { localStorage.setItem("uth-token", token); },
};

export async function call(path, body, token = session.token, { read = (response) => response.json(), patience = PATIENCE_MS } = {}) {
  let response;
  try {
    response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(patience),
    });
    if (response.ok) return await read(response);
    throw new Refusal(await response.json());
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal({ error: t("The table did not answer. Look at the screen before you try again."), code: "lost" });
  }
}

/** The daemon sends a sign of life each second, so silence means that it is gone even if the socket is not. */
export function follow(path, onMessage, onLost) {
  const stream = new EventSource(path);
  let silence;
  const lost = () => {
    clearTimeout(silence);
    stream.close();
    onLost();
    setTimeout(() => follow(path, onMessage, onLost), 500);
  };
  const alive = () => {
    clearTimeout(silence);
    silence = setTimeout(lost, SILENCE_MS);
  };
  stream.addEventListener("alive", alive);
  stream.onerror = lost;
  stream.onmessage = ({ data }) => {
    alive();
    onMessage(JSON.parse(data));
  };
  alive();
}
