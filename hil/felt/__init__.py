"""The virtual felt: a page that stands in for the chips, the cards and the cables."""
