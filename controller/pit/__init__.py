"""The pit's archive of closed rounds, and the recall, reports and checks that read it."""
