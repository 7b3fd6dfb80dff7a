/** The placard must never post old limits, so it reloads when they change or the table comes back. */
import { follow } from "./connection.js";

let posted;
follow(
  "/api/stream",
  ({ view }) => {
    const limits = JSON.stringify(view.limits);
    if ((posted ??= limits) !== limits) location.reload();
  },
  () => (posted = "unknown"),
);
