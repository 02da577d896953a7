"""Every error that feedbackbridge raises. Vendors' errors pass through unchanged."""


class FeedbackBridgeError(Exception):
    """The base of all our errors."""


class InvalidInputError(FeedbackBridgeError, ValueError):
    """An argument cannot be used. Nothing was written."""


class InvalidVerdictError(InvalidInputError):
    """The verdict is neither a known word, a bool, nor a number from -1 to 1."""


class MemoryNotShownError(InvalidInputError):
    """An outcome names a memory that its recall did not show."""


class LimitExceededError(InvalidInputError):
    """A text or a list is longer than the documented limit."""


class UnknownTargetError(FeedbackBridgeError, LookupError):
    """No recall, turn, outcome or withheld memory answers to what was given."""


class UnsupportedClientError(FeedbackBridgeError, TypeError):
    """No adapter handles this client, this version of its SDK, or this use of it."""


class WriteRefusedError(FeedbackBridgeError):
    """A corrected fact was not stored: the vendor declined it, or has no such owner."""


class LedgerError(FeedbackBridgeError):
    """The ledger could not be read or written."""


class ErasureDueError(LedgerError):
    """An erasure could not be finished yet. It stays due, and is tried again.

    Attributes:
        waits_for_reader: The rows are gone, but a long read such as an export keeps their old pages on disk.
    """

    def __init__(self, message: str, *, waits_for_reader: bool = False) -> None:
        super().__init__(message)
        self.waits_for_reader = waits_for_reader


class IncompatibleLedgerError(LedgerError):
    """The location holds something that this version must not touch, so waiting will not help."""
