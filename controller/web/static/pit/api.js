/** The console's calls to its server. */
import { call, Refusal } from "../connection.js";

/** It lasts as long as the tab, and is not the dealer's, who may be signed in to the same browser. */
export const session = {
  get token() { return sessionStorage.getItem("uth-pit-token") ?? ""; },
  set token(token) { sessionStorage.setItem("uth-pit-token", token); },
};

async function request(route, body, options) {
  try {
    return await call(`/pit/api/${route}`, body, session.token, options);
  } catch (refusal) {
    if (refusal.code === "sign_in") dispatchEvent(new Event("signedout"));
    if (refusal.code === "lost") throw new Refusal({ error: "No answer. Check the network, and look before you try again.", code: "lost" });
    throw refusal;
  }
}

export const get = (route, query = {}, options = {}) => request(`${route}?${new URLSearchParams(query)}`, undefined, options);
export const post = (route, body = {}) => request(route, body);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** True once the table has obeyed, and false if it has not answered by then. Throws its refusal. */
export async function obeyed({ id }, seconds) {
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; await pause(250)) {
    const { is_open, refusal } = await get("order", { id });
    if (refusal) throw new Refusal({ error: refusal, code: "refused" });
    if (!is_open) return true;
  }
  return false;
}
