/** The staff list, and the keys to the feed. */
import { capital, el, fill, marks } from "../dom.js";
import { post } from "./api.js";
import { askToSign, badge, button, field, keptCurrent, menu, person } from "./parts.js";

const ROLES = ["dealer", "supervisor", "technician", "auditor"].map((role) => [role, capital(role)]);
const TAKES_TWO = "Making a supervisor, or resetting the PIN of one, takes a second supervisor.";

export async function staffPage(main, pit) {
  const [people, keys] = [el("div.entries"), el("div.entries")];
  const order = (title, body, action, change) => () => askToSign(title, body(), action, async (signed, typed) => {
    const outcome = await post("change_staff", { change: { ...change, ...typed }, ...signed });
    await page.load();
    return outcome;
  });
  const note = (text) => () => [el("p", text)];
  const hiring = () => [field("Name", "name", { required: true, maxLength: 40 }),
    el("div.row", field("Staff id", "id", { required: true, inputMode: "numeric", maxLength: 12 }), menu("Role", "role", ROLES, "dealer")),
    el("p.quiet", TAKES_TWO)];

  function member({ person: who, active, locked_out: isLocked, works_once: isNew }) {
    const { id } = who;
    const actions = [
      isLocked && button("Unlock", order(`Unlock ${person(who)}`, () => [], "Unlock", { type: "unlock", id }), "primary"),
      active && button("Role", order(`The role of ${person(who)}`, () => [menu("Role", "role", ROLES, who.role), el("p.quiet", TAKES_TWO)], "Change the role", { type: "role", id })),
      active && button("Reset PIN", order(`Reset the PIN of ${person(who)}`, note("They are signed out, and get a PIN that works once."), "Reset it", { type: "reset_pin", id })),
      active && button("Disable", order(`Disable ${person(who)}`, note("They are signed out at once. Their rounds keep their name."), "Disable", { type: "disable", id })),
      !active && button("Enable", order(`Enable ${person(who)}`, () => [], "Enable", { type: "enable", id })),
    ];
    return el(`article.entry${marks({ disabled: !active })}`, { ariaLabel: who.name },
      el("div", el("h3", who.name, !active && badge("Disabled"), isLocked && badge("Locked out", "bad"), active && isNew && badge("Has yet to choose a PIN")),
        el("small", `${capital(who.role)} · ${id}`)),
      pit.isSupervisor && el("div.buttons", id === pit.person.id ? actions.slice(0, 1) : actions));
  }

  const key = (name) => el("article.entry", { ariaLabel: name }, el("h3", name), pit.isSupervisor && el("div.buttons",
    button("New key", order(`A new key for ${name}`, note("Its present key stops working."), "Make a key", { type: "feed_key", name })),
    button("Revoke", order(`Revoke the key of ${name}`, () => [], "Revoke", { type: "revoke_feed_key", name }))));
  const naming = () => [field("The system that reads, such as surveillance", "name", { required: true, maxLength: 40 })];

  main.append(
    el("section.panel", el("div.title", el("h2", "Staff"), pit.isSupervisor && button("Add a person", order("Add a person", hiring, "Add", { type: "add" }), "primary")), people),
    el("section.panel", el("div.title", el("h2", "Keys to the feed"), pit.isSupervisor && button("Add a key", order("Add a key to the feed", naming, "Make a key", { type: "feed_key" }))), keys));
  const page = await keptCurrent("staff", ({ members, feed_keys: names }) => {
    fill(people, [...members].sort((one, other) => other.active - one.active).map(member));
    fill(keys, names.length ? names.map(key) : el("p.quiet", "No system reads the feed."));
  });
  return page.refresh;
}
