"""Copies feedbackbridge's warnings to a file. Python runs this at start-up if its folder is on the path."""

import logging
import os
from pathlib import Path

import tests.support.economy  # noqa: F401

_make_record = logging.getLogRecordFactory()


# A factory sees every record, whatever the program does with its handlers.
def _make_and_copy(*args, **kwargs):
    record = _make_record(*args, **kwargs)
    if (record.name or "").partition(".")[0] == "feedbackbridge" and record.levelno >= logging.WARNING:
        with Path(os.environ["TEST_WARNINGS_FILE"]).open("a", encoding="utf-8") as file:
            print(record.getMessage(), file=file)
    return record


logging.setLogRecordFactory(_make_and_copy)
