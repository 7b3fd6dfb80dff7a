/** What a supervisor sees before approving rules: what changes, the odds, and any warning. */
import { el, fill } from "../dom.js";
import { pause, post } from "./api.js";
import { askToSign, notices, tick } from "./parts.js";

const LOOK_MS = 2000;

/** The count of every deal comes later, and is put in while the form is open. */
export async function reviewRules(rules, onApproved) {
  const first = await post("review_rules", rules);
  const { review } = first;
  const [odds, warnings, checked] = [el("div.lines"), el("div.lines"), tick("I have checked each warning against the felt", "despite_warnings", false)];
  const change = ({ what, was, now }) => el("tr", el("th", what), el("td", was), el("td", now));
  const changes = review.changes.length
    ? el("table.comparison", el("thead", el("tr", el("th"), el("th", "Now"), el("th", "Then"))), el("tbody", review.changes.map(change)))
    : el("p", "Nothing on the felt changes.");

  function draw({ counted }) {
    const found = [...new Set([...review.warnings, ...(counted?.warnings ?? [])])];
    const figures = [...(counted?.figures ?? ["Counting every deal for the main game. That can take a minute."]), ...review.figures];
    fill(odds, figures.map((text) => el("p.quiet", text)));
    fill(warnings, notices(found));
    checked.hidden = !found.length;
    return counted;
  }

  const body = [changes, odds, warnings, ...review.remarks.map((text) => el("p.notice", text)), checked,
    review.changes_the_jackpot && tick("Change the jackpot at every table. Each takes no jackpot wager until it has these rows.", "change_jackpot", false)];
  const asking = askToSign(`Approve the ${rules.name} rules`, body, "Approve", async (signed, ticked) => {
    const outcome = await post("approve_rules", { rules, despite_warnings: Boolean(ticked.despite_warnings), change_jackpot: Boolean(ticked.change_jackpot), ...signed });
    await onApproved();
    return outcome;
  });

  async function awaitTheCount(answer) {
    while (!draw(answer) && asking.checkVisibility()) answer = await pause(LOOK_MS).then(() => post("review_rules", rules));
  }
  awaitTheCount(first).catch((refusal) => fill(warnings, notices([refusal.message])));
}
