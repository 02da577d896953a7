"""Cognee shares the process with every other test, and must leave it as it was."""

import logging
import os
import sys

import pytest

from tests.support import cognee_engine


@pytest.mark.slow
def test_loading_cognee_leaves_the_environment_and_logging_alone(caplog):
    before = dict(os.environ)
    with cognee_engine.load():
        assert "LLM_ENDPOINT" in os.environ
    assert dict(os.environ) == before

    root = logging.getLogger()
    installed = [sys.excepthook.__module__, *(type(each).__module__ for each in root.handlers + root.filters)]
    assert not [module for module in installed if module.startswith("cognee")]
    assert root.level == logging.WARNING
    logging.getLogger("feedbackbridge").warning("still heard")
    assert caplog.messages[-1] == "still heard"
