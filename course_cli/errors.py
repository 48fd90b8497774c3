"""The two ways a command can end badly. Each is shown as a message, with no traceback."""


class Failed(Exception):
    """The work was tried and did not succeed."""

    exit_code = 1


class Refused(Failed):
    """The command line asks for something that cannot be meant."""

    exit_code = 2
