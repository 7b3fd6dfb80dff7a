"""Practice for dealers: showdowns to call, marked by the table's own settlement. No live table serves it."""
