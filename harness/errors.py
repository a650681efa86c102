"""The one error that means "fix your input": the command line prints it and exits 2."""


class InputError(ValueError):
    """Bad data, options or folders. The message names the cause and, where there is one, the fix."""
