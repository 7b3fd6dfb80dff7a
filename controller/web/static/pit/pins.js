/** Someone chooses their own PIN. They need not be signed in, so a dealer can do it here too. */
import { el } from "../dom.js";
import { post } from "./api.js";
import { ask, field, KEEP_OPEN, pinField, tell } from "./parts.js";

const newPinField = (label, name) => field(label, name, { type: "password", inputMode: "numeric", required: true, maxLength: 64 });

/** It asks for whichever of `id` and `pin` it is not given. A new PIN ends a sign-in, so `signIn` is given the new one. */
export function choosePin({ why, ...known }, signIn = null) {
  const fields = [
    why && el("p", why),
    !known.id && field("Staff id", "id", { inputMode: "numeric", required: true, maxLength: 64 }),
    !known.pin && pinField("The PIN that you have"),
    newPinField("New PIN", "new_pin"),
    newPinField("New PIN again", "again"),
  ];
  ask("Choose your PIN", fields, "Change it", async ({ again, new_pin, ...typed }) => {
    if (new_pin !== again) throw new Error("The two new PINs differ.");
    const { id, pin } = { ...known, ...typed };
    await post("pin", { id: id.trim(), pin, new_pin });
    await signIn?.({ id, pin: new_pin }).catch(() => {});
    tell({ said: "Your PIN is changed." });
    return KEEP_OPEN;
  });
}
