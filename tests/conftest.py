import gc
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

import tests.support.economy  # noqa: F401

# Set before any vendor's SDK is imported, and inherited by the processes that tests start.
_scratch = tempfile.TemporaryDirectory(prefix="feedbackbridge-tests-")
os.environ.update(
    FEEDBACKBRIDGE_LEDGER=f"{_scratch.name}/default.db",
    XDG_STATE_HOME=_scratch.name,
    MEM0_TELEMETRY="False",
    MEM0_DIR=_scratch.name,
    TELEMETRY_DISABLED="1",
    GLINER_AUTO_INSTALL="false",
    GRAPHITI_TELEMETRY_ENABLED="false",
    LITELLM_LOCAL_MODEL_COST_MAP="True",
    LANGSMITH_TRACING="false",
    HF_HUB_DISABLE_TELEMETRY="1",
    TOKENIZERS_PARALLELISM="false",
    # Tests run side by side, so a pool of threads in each would only make them wait for each other.
    OMP_NUM_THREADS="1",
    OPENBLAS_NUM_THREADS="1",
)
# Many containers turn bytecode files off. Every process that a test starts would then compile each SDK again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


def pytest_configure(config):
    """Thousands of tests open and close a ledger, and on a disk each close waits for a sync."""
    memory = Path("/dev/shm")
    if "not live" in config.option.markexpr and memory.is_dir() and shutil.disk_usage(memory).free > 2**31:
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(memory))


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in items:
        database = item.callspec.params.get("ledger_location") if hasattr(item, "callspec") else None
        if database == "postgres" or {"postgres_url", "mem0"} & set(item.fixturenames):
            item.add_marker("external")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for the disk or a server."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    # The SDKs that are loaded by now hold millions of objects, which each full collection would visit.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
def ledger_path(tmp_path):
    return tmp_path / "ledger.db"


@pytest.fixture
def bridge(ledger_path):
    """Strict, so that a bug cannot hide behind failing open."""
    from feedbackbridge import Bridge  # NumPy must load after its number of threads is set

    with Bridge(ledger_path, strict=True) as opened:
        yield opened


@pytest.fixture
def mem0(tmp_path):
    """Real open-source Mem0, empty. Add with infer=False."""
    from feedbackbridge.local import local_mem0

    return local_mem0(tmp_path / "mem0", in_memory=True)
