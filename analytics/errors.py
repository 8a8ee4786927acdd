"""Failures that users can act on. Each message gives the cause and the way out."""


class RegulomeError(Exception):
    """Shown to the user as it is, with no traceback."""


class InputError(RegulomeError, ValueError):
    """A file, name or option cannot be used as given."""
