/** The house's rule sets, the tables that follow each, and each table's limits. */
import { capital, el, fill } from "../dom.js";
import { money } from "../money.js";
import { post } from "./api.js";
import { ask, askToSign, badge, button, dayAndClock, field, KEEP_OPEN, keptCurrent, menu, person } from "./parts.js";
import { edited, limitFields, limitsIn, paytableFields, wagersOf } from "./rule_fields.js";
import { reviewRules } from "./rule_review.js";

export async function rulesPage(main, pit) {
  const [sets, limits] = [el("div.entries"), el("div.entries")];
  let shown;
  const review = (draft) => reviewRules(draft, page.load).then(() => KEEP_OPEN);
  const signed = (route, body) => async (signature, typed) => {
    const outcome = await post(route, { ...body(typed), ...signature });
    await page.load();
    return outcome;
  };

  function upload() {
    const followed = shown.tables.find(({ follows }) => follows)?.follows ?? shown.sets[0].name;
    ask("Upload a rule file", [field("Rule file", "file", { type: "file", accept: ".toml", required: true }),
      field("Approve it under the name", "name", { required: true, maxLength: 40, value: followed })],
    "Show what changes", async ({ file, name }) => review({ name, text: await file.text() }));
  }

  const edit = ({ name, content }) => ask(`Edit the ${name} rules`, paytableFields(content), "Show what changes",
    (typed) => review({ name, content: edited(content, typed) }));

  const withdraw = ({ name }) => askToSign(`Withdraw the ${name} rules`, [el("p", "Their tables deal on, and are flagged on Now.")], "Withdraw",
    signed("withdraw_rules", () => ({ name })));

  function postLimits(table) {
    const tables = [["", "All tables"], ...shown.tables.filter((each) => each.limits).map(({ id }) => [id, id])];
    askToSign("Post limits", [menu("At", "table", tables, table.id), ...limitFields(table.limits), el("p.quiet", "They hold from the next round.")], "Post them",
      signed("post_limits", (typed) => ({ table: typed.table || null, limits: limitsIn(table.limits, typed) })));
  }

  const follower = ({ table, has_confirmed: isSure }) => badge(`${table}: ${isSure ? "confirmed" : "yet to confirm"}`, isSure ? "good" : "bad");
  const ruleSet = (set) => el("article.entry", { ariaLabel: set.name },
    el("div", el("h3", set.name, el("small", set.fingerprint.slice(0, 12))),
      el("small", set.approved_by ? `Approved by ${person(set.approved_by)} on ${dayAndClock(set.approved_at)}` : "From the settings file"),
      el("p.followers", set.followers.length ? set.followers.map(follower) : badge("No table follows it"))),
    pit.isSupervisor && el("div.buttons", set.approved_by && button("Withdraw", () => withdraw(set)), button("Edit", () => edit(set))));

  const range = (own) => (wager) => `${capital(wager)} ${money(own[`${wager}_min`])} to ${money(own[`${wager}_max`])}`;
  const tableLimits = (table) => el("article.entry", { ariaLabel: `Limits of ${table.id}` },
    el("div", el("h3", table.id), el("small", table.limits ? wagersOf(table.limits).map(range(table.limits)).join(" · ") : "Its software is too old to say")),
    pit.isSupervisor && table.limits && el("div.buttons", button("Post limits", () => postLimits(table))));

  main.append(
    el("section.panel", el("div.title", el("h2", "Rule sets"), pit.isSupervisor && button("Upload a file", upload, "primary")), sets),
    el("section.panel", el("h2", "Limits"), limits));
  const page = await keptCurrent("rules", (found) => {
    shown = found;
    fill(sets, found.sets.map(ruleSet));
    fill(limits, found.tables.length ? found.tables.map(tableLimits) : el("p.quiet", "No table has been heard from."));
  });
  return page.refresh;
}
