"""Makes the parts of one bridge from its options, and brings them to rest again."""

from collections.abc import Collection

from .._forwarding import Forwarder
from .._ledger import Ledger
from .._model.records import OutcomeRequest
from .._model.say import Trust
from .._model.values import Receipt
from .._options import Options
from .._reading.answers import Answers
from .._reading.correcting import Corrections
from .._reading.exchanges import Exchanges
from .._reading.judge.asking import Asker
from .._reading.judge.prompts import as_judge
from .._reading.judge.watch import Watch
from .._reading.planning import Planner
from .._reading.words.uses import Meanings
from .._runtime.telemetry import count, span
from .._runtime.workers import Workers, run_apart
from .._search.intercept.interception import Cap
from .._search.intercept.stores import Stores
from .._search.models import QueryEmbedder, Reranker
from .._search.service import SearchService
from .._turns.texts import TurnTexts
from .._turns.turns import Turn


class Parts:
    def __init__(self, options: Options) -> None:
        self.options, self.workers, self.trust = options, Workers(), Trust(options.trust)
        # Whatever may refuse an option comes before the ledger, so that a refusal leaves no file.
        embedder = None if options.embedder is None else QueryEmbedder(options.embedder)
        reranker = None if options.reranker is None else Reranker(options.reranker, options.reranker_timeout)
        judge = None if options.judge is None else as_judge(options.judge, self.workers.wait)
        self.ledger = ledger = Ledger(
            options.ledger,
            store_text=options.store_text,
            retention_days=options.retention_days,
            fsync=options.fsync,
            workers=self.workers,
        )
        asker = None if judge is None else Asker(judge, ledger)
        watch = None if asker is None else Watch(asker, ledger)
        texts = TurnTexts(ledger)
        keep_texts = None if options.store_text else texts.keep
        self.searches = SearchService(ledger, options, embedder, reranker, watch, keep_texts)
        self.recorder = self.searches.recorder
        self.results = self.recorder.results
        planner = Planner(ledger=ledger, judge=asker, texts=texts)
        self.corrections = Corrections(
            ledger=ledger, planner=planner, watch=watch, store_outcome=self.store_outcome
        )
        self.signals = Answers(
            on_correction=self.corrections.correct_in_chat,
            trust=self.trust,
            ledger=ledger,
            meanings=None if embedder is None else Meanings(embedder.vector),
            judge=asker,
            judge_share=options.judge_share,
            texts=texts,
        )
        self.exchanges = Exchanges(self.signals) if options.record_answers else None
        self.forwarder = Forwarder(ledger, enabled=options.forward, reasons=options.forward_reasons)
        # What the wrapped clients share.
        self.stores, self.warned, self.caps = Stores(ledger), set[str](), dict[tuple[str, str], Cap]()

    def servers_turn(
        self,
        turn_id: str | None,
        user: str | None,
        *,
        if_searched: bool = False,
        unverified: Collection[str] = (),
    ) -> Turn:
        """Gives a turn with the two settings that only a server needs. `Turn` explains them."""
        return Turn(turn_id, None, user, None, self.recorder, if_searched, unverified)

    def store_outcome(self, report: OutcomeRequest) -> Receipt:
        with span("outcome") as attributes:
            attributes.update(verdict=report.verdict, named=len(report.memory_ids))
            receipt = self.ledger.store_outcome(report, self.forwarder.options)
        count("outcomes", verdict=report.verdict)
        self.forwarder.wake()
        return receipt

    # Only the forwarder has async twins of its own, since an async client needs the caller's event loop.

    def flush(self, timeout: float) -> None:
        self.forwarder.flush(timeout)
        self._catch_up(timeout)

    async def aflush(self, timeout: float) -> None:
        await self.forwarder.aflush(timeout)
        await run_apart(self._catch_up, timeout)

    def _catch_up(self, timeout: float) -> None:
        self.ledger.pending.flush(timeout)
        self.ledger.erasures.flush(timeout)
        self.signals.flush(timeout)
        self.ledger.train(timeout)

    def close(self) -> None:
        try:
            self.signals.close()
            self.forwarder.close()
        finally:
            self.ledger.close()

    async def aclose(self) -> None:
        try:
            await self.workers.run(self.signals.close)
            await self.forwarder.aclose()
        finally:
            await self.workers.run(self.ledger.close)
