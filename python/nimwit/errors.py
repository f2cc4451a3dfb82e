"""What nimwit raises."""


class Error(Exception):
    """The base of nimwit's exceptions."""

    cause: str | None = None
    """The message without its place, for an error that comes from the library."""

    location: tuple[int, int, int] | None = None
    """The line, column and length of a mistake in the rules or in a claim."""


class InputError(Error, ValueError):
    """Rules, a position or an option is wrong. The message names the place and the cause."""


class UnsettledError(Error):
    """The question is sound, but was not settled within the budget."""
