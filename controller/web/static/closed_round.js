/** A closed round, shown again on the dealer display. */
import { call } from "./connection.js";
import { el } from "./dom.js";
import { drawFelt, fitSeats } from "./felt.js";
import { openSheet } from "./sheet.js";
import { t } from "./words.js";

/** As its showdown was shown. One that was amended shows the money that the amendment moved. */
export async function showClosedRound(view, round) {
  const felt = await call(`/api/rounds/${round}`);
  const title = felt.version > 1 ? t("Round {round}, as amended", { round }) : t("Last round: {round}", { round });
  const detail = felt.void ? t("Void: {reason}", { reason: t(felt.void) }) : t("Closed. This is not the round in play.");
  const body = el("div.felt", drawFelt(felt, { hasJackpot: view.has_jackpot, settling: true }));
  const closed = openSheet({ title, detail }, () => ({ body }));
  fitSeats();
  await closed;
}
