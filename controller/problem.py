"""The one error that is shown to a person as it is."""


class Problem(Exception):
    """Something a person can put right. The message gives the cause and the remedy."""
