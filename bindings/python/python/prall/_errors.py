"""The package's exceptions."""


class Error(ValueError):
    """A value, scene or snapshot was refused. The world is as it was before the call."""

    __module__ = "prall"


class StaleHandle(Error, KeyError):
    """No body or viewer of this world has the handle: it was removed, or never there."""

    __module__ = "prall"

    def __str__(self) -> str:
        # KeyError would put the sentence in quotes.
        return Exception.__str__(self)
