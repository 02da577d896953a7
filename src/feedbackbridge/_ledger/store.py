"""The ledger as the rest of the package uses it, over either database."""

import math
import os
import time
from collections.abc import Collection, Mapping
from concurrent.futures import Future
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial

from .._learning import readings
from .._model.records import OutcomeRequest, Reaction
from .._model.text import keyed_hash
from .._model.values import Erased, Receipt
from .._runtime.telemetry import log
from .._runtime.workers import Workers
from ..errors import IncompatibleLedgerError, InvalidInputError, LedgerError
from . import migrations, outbox
from .backends.location import file_path, open_database
from .database import URGENT_WAIT, Session, Sessions
from .erasing import retention
from .erasing.erasure_queue import ErasureQueue
from .erasing.erasure_requests import Erasure
from .feedback import outcomes, replay, retraining, signals, training
from .log import copy_whole
from .paging import Progress, no_progress
from .searching import known_holds
from .searching.pending import PendingWrites
from .searching.snapshots import SearchLedger


class Ledger(SearchLedger):
    def __init__(
        self,
        location: str | os.PathLike[str] | None,
        *,
        store_text: bool = True,
        retention_days: retention.Period = "ledger",
        fsync: bool = False,
        create: bool = True,
        workers: Workers | None = None,
    ) -> None:
        if retention_days not in (None, "ledger"):
            retention_days = retention.check_days("retention_days", retention_days, zero=False)
        super().__init__(open_database(location, create=create, fsync=fsync), store_text=store_text)
        self.workers = workers = workers or Workers()
        self.pending = PendingWrites(self.database, workers)
        self.erasures = ErasureQueue(
            self.database, workers, partial(self.pending.catch_up, URGENT_WAIT), self.train
        )
        self._retention = retention.Retention(self.database, workers, retention_days)
        retraining.schedule(self.database, workers)
        workers.every(known_holds.EVERY_SECONDS, "holds", self.holds.refresh, first=known_holds.EVERY_SECONDS)
        self._left_training = False
        self.erasures_begun = 0
        """By this process. What it remembers of the ledger is out of date once this moves."""
        try:
            # Not as a search would: another process may be creating or upgrading the tables.
            with self.read():
                pass
            self.is_rated("")
            self.holds.refresh()
            # A ledger that can only be read still ranks. The period is saved before anything is pruned.
            with suppress(LedgerError):
                self._retention.save()
        except IncompatibleLedgerError:
            raise
        except LedgerError as error:
            # An application must be able to start while its ledger is down.
            log.warning("Searches get the vendor's order until the ledger opens: %s", error)
            self._key = self.holds.salvage() or self._key
        self.erasures.resume()

    def read(self, *, consistent: bool = False) -> AbstractContextManager[Session]:
        self.pending.catch_up()
        return self.database.read(consistent=consistent)

    def write(self) -> AbstractContextManager[Session]:
        self.pending.catch_up()
        return self.database.write()

    def describe(self) -> dict[str, str | int]:
        with self.read() as session:
            version = migrations.version(session)
        return {**self.database.describe(), "location": self.location, "format_version": version}

    def close(self) -> None:
        self.erasures.close()
        self.pending.close()
        self.workers.close()
        if self._left_training:
            self.train(URGENT_WAIT)
        self.database.close()

    # Outcomes

    def store_outcome(self, report: OutcomeRequest, forwarding: outbox.Options) -> Receipt:
        if report.fix and report.fix.inferred and not self._store_text:
            report = replace(report, correction=None)  # it comes from a follow-up, which is not kept
        with self.database.write(concurrent=True) as session:
            stored = outcomes.store(session, report, forwarding)
            receipt = outcomes.ask_receipt(session, stored.event)
            note_holds = self.holds.ask_outcome(session, stored.event)
        note_holds()
        self._left_training |= not stored.trained
        return receipt()

    def retract(self, outcome_id: str, forwarding: outbox.Options) -> Receipt:
        with self.write() as session:
            outcome = outcomes.find(session, outcome_id)
            outcomes.retract(session, outcome, forwarding)
            receipt = outcomes.receipt(session, outcome)
        self.holds.refresh()
        return receipt

    def receipt(self, outcome_id: str) -> Receipt:
        with self.read() as session:
            return outcomes.receipt(session, outcomes.find(session, outcome_id))

    def release(self, memory_id: str, scope: str | None, source: str | None, rater: str) -> None:
        with self.write() as session:
            outcomes.release(session, memory_id, scope, source, rater)
        self.holds.refresh()

    # Signals

    def turn_view(self, target: str) -> signals.TurnView:
        self.pending.settle([target])
        with self.database.read(quick=True) as session:
            return signals.view(session, target)

    def store_answer(
        self,
        view: signals.TurnView,
        text: str,
        used: Mapping[str, Collection[str]],
        read_by: readings.Reader = "words",
        *,
        findings: readings.Findings | None = None,
    ) -> bool:
        """Stores an answer with the ids that it `used`, by recall id. False if that changes nothing.

        For a recall that is left out, what was used is unknown.
        It replaces an earlier answer. A judge's reading replaces only one of the same text, and then stands.
        """
        answer = self._reading(text, read_by)
        indices = {
            each.id: readings.shown_indices(each, used[each.id]) for each in view.recalls if each.id in used
        }
        missed_ids, answered = findings or readings.Findings()
        missed = {
            each.id: readings.unshown_indices(each, missed_ids.get(each.id, ())) for each in view.recalls
        }
        return self._store_signal(
            view,
            lambda key, old, last_vote: readings.with_answer(
                old, answer, indices.get(key), missed[key], answered, last_vote
            ),
            [each for ids in missed_ids.values() for each in ids],
        )

    def store_followup(
        self,
        view: signals.TurnView,
        text: str,
        reaction: Reaction | None,
        read_by: readings.Reader = "words",
        *,
        fact: str | None = None,
    ) -> bool:
        """Stores the user's next message, by the same rules as `store_answer`."""
        followup = self._reading(text, read_by)
        return self._store_signal(
            view,
            lambda _, old, __: readings.with_followup(
                old, followup, reaction, fact if self._store_text else None
            ),
        )

    def _reading(self, text: str, read_by: readings.Reader) -> readings.StoredText:
        digest = keyed_hash(self._known_key(), text)
        return readings.StoredText(text if self._store_text else None, digest, read_by, time.time())

    def _store_signal(
        self, view: signals.TurnView, update: signals.Update, missed: Collection[str] = ()
    ) -> bool:
        if not view.recalls:
            return False
        with self.database.write(concurrent=True) as session:
            changed, trained = signals.store(session, view, update, missed)
        self._left_training |= not trained
        return changed

    # Upkeep

    def train(self, timeout: float = math.inf) -> None:
        """Does the training that is waiting, by any process. What it cannot do in time goes on waiting.

        Retraining a large ledger is left to the background, since one that is cut short must start again.
        """
        self._left_training = False
        try:
            retraining.run_if_quick(Sessions(self.database))
            training.drain(Sessions(self.database), time.monotonic() + timeout)
        except LedgerError as error:
            log.warning("Could not finish training the shared weights, which stays to be done: %s", error)

    def erase(self, erasure: Erasure) -> Future[Erased]:
        """Makes an erasure due, without waiting. Gives the first attempt, with what it found."""
        self.erasures_begun += 1
        self.forget()
        if erasure.everything and erasure.source:
            self._rated.discard(erasure.source)
        attempt = self.erasures.submit(erasure)
        attempt.add_done_callback(lambda _: self.forget())  # searches go on meanwhile
        return attempt

    def prune(self, older_than_days: float | None = None) -> int:
        """Removes unrated recalls past that age, by default the retention period, and says how many."""
        days = self._retention.days() if older_than_days is None else older_than_days
        if days is None:
            return 0
        self.pending.catch_up()
        return sum(retention.prune(self.database, retention.check_days("older_than_days", days, zero=True)))

    def backup(self, path: str | os.PathLike[str]) -> None:
        self.pending.catch_up()
        self.database.backup(file_path(path))

    def copy_to(self, target: "Ledger", progress: Progress = no_progress) -> dict[str, int]:
        """All or nothing, as this ledger stood at one moment. Gives the number of rows in each table."""
        if target is self:
            raise InvalidInputError("A ledger cannot be copied into itself. Name a new one as the target.")
        with self.read(consistent=True) as origin, target.write() as session:
            return copy_whole(origin, session, progress)

    def rebuild(self, progress: Progress = no_progress) -> None:
        replay.rebuild(Sessions(self.database), progress)
