"""What a rule file costs: exact figures, from the same settlement that pays at the table."""
