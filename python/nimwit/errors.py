"""What nimwit raises."""


class Error(Exception):
    """The base of nimwit's exceptions."""


class InputError(Error, ValueError):
    """Rules, a position or an option is wrong. The message names the place and the cause."""


class UnsettledError(Error):
    """The question is sound, but was not settled within the budget."""
