"""The path of one search: read the ledger, rank, cut, record. It fails open."""

import hashlib
import random
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from .._learning import ranking
from .._ledger import Ledger
from .._ledger.correcting import corrections, facts
from .._ledger.database import Batch
from .._ledger.erasing import ownership
from .._ledger.searching import owners, recalls
from .._ledger.searching.pending import Subject, Write
from .._model.contexts import is_filtered
from .._model.facts import Suspicion, Wanted
from .._model.marks import MARKED, MARKS, Mark, marked_last, with_replacements, without_marks
from .._model.records import (
    NAMESAKE,
    NO_USERS,
    OWNERS,
    PAGE,
    RATER,
    Arm,
    Member,
    RecallRecord,
    Snapshot,
    new_id,
)
from .._model.validation import (
    MAX_CANDIDATES,
    MAX_ID,
    MAX_QUERY,
    check_candidates,
    check_count,
    check_id,
    check_scope,
    check_text,
    usable_score,
)
from .._model.values import Candidate, Id, Recall
from .._reading.judge.watch import MOST_OF_A_POOL, Watch
from .._runtime.telemetry import FailingOpen, count, span
from .._runtime.workers import not_waiting, time_left
from .._turns.recorder import Recorder, turn_note
from .._turns.turns import Caller, check_context
from ..adapter import Rank, Shown, Widen
from .content import Content, cut, under_threshold, vendor_page, within_threshold
from .embedding import QueryEmbedder
from .interleaving import Draft, Lottery, draft
from .namesakes import Namesakes
from .page import DEMOTED, MOVED, Page, stating
from .reaching import Reaches, Sought
from .reranking import Reranker

MIN_DEPTH = 30
WIDENING = 3
_SOUGHT_BY_TEXT = 2  # each costs a search


class Served(NamedTuple):
    recall_id: str
    shown: list[int]
    prefixes: Mapping[int, str] = {}
    """The marks, by place on the page."""
    trimmed: int = 0

    def marked(self, candidates: Sequence[Candidate]) -> Shown:
        """A text that was handed in with a mark does not get a second one."""
        marks = {self.shown[place]: prefix for place, prefix in self.prefixes.items()}
        marks = {n: each for n, each in marks.items() if not candidates[n].text.startswith(MARKS)}
        return Shown(self.shown, marks, self.trimmed)

    def recall(self, candidates: Sequence[Candidate]) -> Recall:
        marks = self.marked(candidates).marks
        items = {index: candidates[index] for index in self.shown}
        items |= {
            index: replace(items[index], text=mark + items[index].text) for index, mark in marks.items()
        }
        return Recall(self.recall_id, list(items.values()))


def _served(recall_id: str, shown: Sequence[int], marks: Mapping[int, Mark]) -> Served:
    return Served(
        recall_id, [*shown], {place: marks[n].prefix for place, n in enumerate(shown) if n in marks}
    )


def check_request(request: Rank) -> list[float | None]:
    """Checks a request whose candidates have passed `check_candidates`, and gives their scores."""
    check_text("The query", request.query, MAX_QUERY)
    if request.scope is not None:
        check_text("The scope", request.scope, MAX_ID)
    if request.k is not None:
        check_count("k", request.k)
    check_count("offset", request.offset)
    return [usable_score(candidate) for candidate in request.candidates]


@dataclass(slots=True)
class Search:
    """One checked list to rank, and what is fixed about it before the ledger is read."""

    source: str
    request: Rank
    scores: Sequence[float | None]
    caller: Caller
    account: str = ""
    textless: Collection[int] = ()
    """Candidates whose text is not stored. We renamed them, so a vendor's delete would not find it."""
    reached: Mapping[int, int] = field(default_factory=dict)
    """For each candidate that was fetched from further down, its index among the vendor's results."""
    owners: Mapping[str, str] = field(default_factory=dict)
    """By scope, the user for whom the vendor keeps it under another name. Empty for a shared one."""
    agents: frozenset[str] = frozenset()
    """The names of its scopes that the adapter says are no user's."""
    namesakes: frozenset[str] = frozenset()
    """Its users who have the name of such a scope, be that in this search or not."""
    id: str = field(default_factory=partial(new_id, "rc"))
    at: float = field(default_factory=lambda: time.time())
    arguments: object = None
    """Those of the vendor's call."""

    def named_owners(self) -> dict[str, str]:
        """Only of the scope searched and of the user's own, since erasing anyone else leaves the context."""
        return {
            scope: owner
            for scope, owner in self.owners.items()
            if owner and (scope == self.request.scope or owner == self.caller.user)
        }

    @property
    def no_users(self) -> frozenset[str]:
        return self.agents | self.namesakes

    def is_a_namesakes(self) -> bool:
        """Says whether it is of a user's own memories, filed with a scope that is not theirs."""
        return self.request.personal and self.request.scope in self.no_users

    def user_at_home(self) -> str | None:
        """Gives the turn's user, unless the scope of their name is not theirs."""
        return None if self.caller.user in self.no_users else self.caller.user

    def is_filtered(self) -> bool:
        """Says whether its filters may be all that keeps other users' memories from it."""
        is_own = self.request.personal or self.user_at_home() == (self.request.scope or "")
        return not is_own and is_filtered(self.request.context)

    def filters(self) -> int:
        """Stands for all that the call asks but its query, in whatever form the vendor takes that."""
        return hash(repr(self.arguments).replace(repr(self.request.query), ""))


def _is_short(request: Rank, dropped: Collection[int]) -> bool:
    """Says whether too few candidates are left for the page, while the vendor may have more."""
    if not request.deeper or request.peek or any(each.under_threshold for each in request.candidates[-1:]):
        return False
    out = {*dropped, *under_threshold(request)}
    left = len(request.candidates) - len({*out, *request.earlier})
    return bool(out) and left < request.offset + (request.k or 0)


def _near_the_page(search: Search) -> int:
    return 2 * (search.request.k or len(search.scores))


def _may_reach(search: Search) -> bool:
    request = search.request
    first_page = not (request.offset or request.earlier or request.peek)
    return request.reaches and request.deeper and first_page and not search.caller.has_reached


def _narrowed(search: Search, kept: Sequence[int], depth: int) -> Search:
    """Keeps only some of a search's candidates. Those from `depth` on were fetched from further down."""
    candidates = [search.request.candidates[index] for index in kept]
    return replace(
        search,
        request=replace(search.request, candidates=candidates, deeper=False),
        scores=[search.scores[index] for index in kept],
        textless={at for at, index in enumerate(kept) if index in search.textless},
        reached={at: index for at, index in enumerate(kept) if index >= depth},
    )


@dataclass(kw_only=True)
class SearchService:
    ledger: Ledger
    policy: ranking.Policy
    embedder: QueryEmbedder | None
    reranker: Reranker | None = None
    watch: Watch | None = None
    demote: bool
    hide_outdated: bool = False
    trim: bool = False
    max_fetch: int | None = None
    strict: bool
    shadow: bool
    holdout: float
    interleave: float = 0.0
    keep_texts: Callable[[RecallRecord, str, Sequence[Candidate]], None] | None = None
    """Is given each recall's texts, where the ledger does not store them."""

    def __post_init__(self) -> None:
        self.counts_retrievals = self.policy.popularity > 0
        self.settings = self._settings()
        # Interleaved turns come out of those that the holdout leaves.
        self._lottery = Lottery(self.interleave / (1 - self.holdout)) if self.interleave else None
        self._reaches, self.namesakes = Reaches(), Namesakes(self.ledger)
        self.failing_open = FailingOpen(strict=self.strict)
        self.fail_open, self.recorder = self.failing_open.handle, Recorder(self.ledger, self.failing_open)
        # These have a use for more candidates before there is any feedback.
        self._always_widens = bool(
            self.watch
            or self.counts_retrievals
            or self.reranker
            or getattr(self.policy, "text_features", False)
        )

    def _settings(self) -> dict[str, object]:
        """Gives what each recall keeps of how it was ranked. To save space, defaults are left out."""
        defaults = vars(type(self.policy)())
        changed = {name: value for name, value in vars(self.policy).items() if value != defaults[name]}
        others = {
            "policy": not isinstance(self.policy, ranking.LearnedBlend) and type(self.policy).__name__,
            "on_wrong": self.demote and "demote",
            "on_outdated": self.hide_outdated and "withhold",
            "trim": self.trim,
            "holdout": self.holdout,
            "interleave": self.interleave,
            "reranker": self.reranker is not None,
        }
        return changed | {name: value for name, value in others.items() if value}

    def knows_depth(self, source: str) -> bool:
        """Says whether `depth` can answer without the ledger."""
        return self.shadow or self._always_widens or self.ledger.known_rated(source)

    def depth(self, source: str, step: Widen, caller: Caller) -> int:
        """Gives the number of results to ask the vendor for."""
        if self.shadow or (step.costly and self.max_fetch is None):
            return step.k
        with self.failing_open("read the ledger"):
            if self._always_widens or self.ledger.is_rated(source):
                cap = min(step.cap or MAX_CANDIDATES, self.max_fetch or MAX_CANDIDATES, MAX_CANDIDATES)
                least = caller.wanted.reach if caller.wanted else MIN_DEPTH
                return max(step.k, min(cap, max(least, WIDENING * step.k)))
            caller.rated_is_fresh = True
        return step.k

    def ranking_job(
        self,
        query: str,
        found: Iterable[Candidate],
        scope: Id | None,
        k: int | None,
        offset: int,
        source: str,
    ) -> Callable[[], Recall]:
        """Prepares the work of `Bridge.rank`, in the caller's thread. Any thread may then do it."""
        caller = Caller.here(self.recorder)
        caller.warn_if_turn_lost(self.recorder)

        def job() -> Recall:
            request = Rank(query, check_candidates(found), k=k, scope=check_scope(scope), offset=offset)
            served = self.serve(Search(check_id("source", source), request, check_request(request), caller))
            assert served is not None  # only a request that offers to go deeper is declined
            return served.recall(request.candidates)

        return caller.budget.spend_on(job)

    def serve(self, search: Search) -> Served | None:
        """Ranks and records one list. Gives None if the request offers to go deeper, and has to."""
        search.request = replace(search.request, candidates=without_marks(search.request.candidates))
        if not (wanted := search.caller.wanted):
            return self._serve(search)
        search.caller.wanted = None
        kept = list(range(min(wanted.depth, len(search.scores))))
        with self.failing_open("look further down the results"):
            found = self._far_down(search, wanted)
            self._reaches.note(search.source, search.filters(), wanted, {each: n for n, each in found})
            kept += sorted({index for index, _ in found} - {*kept})
        served = self._serve(_narrowed(search, kept, wanted.depth))
        return served and served._replace(shown=[kept[index] for index in served.shown])

    def _far_down(self, search: Search, wanted: Wanted) -> list[tuple[int, Sought]]:
        """Finds the wanted memories among the results beyond the first."""
        scope, far = search.request.scope or "", search.request.candidates[wanted.depth :]
        keys = [(each.owner or scope, each.id) for each in far]
        found: list[tuple[int, Sought]] = [(n, key) for n, key in enumerate(keys) if key in wanted.memories]
        if wanted.facts:
            pool, texts = self.ledger.members(far, [None] * len(far), scope), [each.text for each in far]
            found += [(n, fact) for fact in wanted.facts for n in stating(fact, pool, texts)]
        return [(wanted.depth + n, sought) for n, sought in found]

    def _goes_deeper(self, search: Search, arm: Arm, page: Page, fingerprint: bytes) -> bool:
        """Decides before the ranking, so that a reranker is asked only about the final pool."""
        dropped = {*page.snapshot.withheld, *(page.copies | page.hidden if arm == "ranked" else ())}
        if _is_short(search.request, dropped):
            return True
        page.absent.update(page.absent_replacements(_near_the_page(search)).values())
        if arm == "ranked" and _may_reach(search) and (wanted := page.wanted(fingerprint, len(page.pool))):
            search.caller.wanted = self._reaches.worth_seeking(search.source, search.filters(), wanted)
            search.caller.has_reached = True
        elif arm == "ranked" and search.request.seeks and page.facts.stated:
            wanted = page.wanted(fingerprint, len(page.pool))
            if stated := [each for each in (wanted.facts if wanted else ()) if each.text]:
                by_text = Wanted(
                    (), sorted(stated, key=lambda each: each.seq)[-_SOUGHT_BY_TEXT:], len(page.pool)
                )
                search.caller.wanted = self._reaches.worth_seeking(search.source, search.filters(), by_text)
        return search.caller.wanted is not None

    def _serve(self, search: Search) -> Served | None:
        request, source = search.request, search.source
        withheld: Mapping[int, int] = {}
        try:
            with span("rank") as attributes:
                pool, snapshot = self._read(search)
                withheld = snapshot.withheld
                self._find_namesakes(search)
                texts = [each.text for each in request.candidates]
                page = self.page(pool, texts, snapshot, request.earlier, filtered=search.is_filtered())
                withheld = page.snapshot.withheld
                arm, meaning = self._arm(search), self._embed(search)
                fingerprint = ranking.fingerprint_of(request.query, pool, meaning, page.texts)
                if self._goes_deeper(search, arm, page, fingerprint):
                    return None
                recall, traced = self._rank(search, arm, page, fingerprint)
                attributes.update(
                    source=source, arm=recall.arm, candidates=len(pool), shown=len(recall.shown)
                )
        except Exception as error:
            self.fail_open("rank and record a recall", error)
            known = withheld or self.ledger.known_withheld(source, request.candidates, request.scope or "")
            return self._serve_unranked(search, known)
        if not request.peek:
            self._record(search, traced, suspicions=page.new_suspicions())
            self._show_the_judge(search, recall, page)
            count("recalls", source=source, arm=recall.arm)
            count("withheld", len({*recall.withheld} - {*recall.order}), source=source)
        return _served(search.id, recall.shown, recall.marks)._replace(trimmed=len(recall.trimmed))

    def _show_the_judge(self, search: Search, recall: RecallRecord, page: Page) -> None:
        # The judge would set a namesake's memories beside those of the scope that has their name.
        if self.watch and not search.is_a_namesakes():
            first = dict.fromkeys(
                [*range(min(len(recall.pool), MOST_OF_A_POOL)), *recall.shown[:MOST_OF_A_POOL]]
            )
            unverified = {scope for turn in search.caller.turns for scope in turn._unverified}
            kept = [n for n in first if n not in recall.withheld and n not in search.textless]
            kept = [n for n in kept if recall.pool[n].scope not in unverified]
            with self.failing_open("queue memories for the judge"):
                found = [(recall.pool[n], search.request.candidates[n]) for n in kept]
                self.watch.saw(
                    search.source, found, search.caller.at, search.request.context, search.user_at_home()
                )
                for index, (scope, cause) in page.absent_replacements(_near_the_page(search)).items():
                    if scope not in unverified:
                        self.watch.missed((search.source, scope), cause, recall.pool[index].id)

    def note_unrecorded(self, caller: Caller) -> None:
        """Marks the caller's turns as incomplete, after a search that can never be recorded."""
        if caller.turns:
            caller.note_search(set())
            note = turn_note(caller.turn_ids, caller.user, incomplete=True)
            self.recorder.write("record a turn", note)

    def _find_namesakes(self, search: Search) -> None:
        request, source = search.request, search.source
        self.namesakes.note(source, search.agents)
        users = {search.caller.user, request.scope if request.personal else None}
        search.namesakes = frozenset(each for each in users if each and self.namesakes.is_one(source, each))

    def _read(self, search: Search) -> tuple[list[Member], Snapshot]:
        source, fresh = search.source, search.caller.rated_is_fresh
        rated = self.ledger.known_rated(source) if fresh else self.ledger.is_rated(source)
        pool = self.pool(search)
        if rated or self.counts_retrievals:
            request, counted = search.request, self.counts_retrievals
            topics = ranking.topics_near(request.query, pool) if _may_reach(search) else ()
            return pool, self.ledger.snapshot(
                source, pool, with_counts=counted, scope=request.scope or "", topics=topics
            )
        return pool, Snapshot.blank(len(pool))

    def page(
        self,
        pool: Sequence[Member],
        texts: Sequence[str],
        snapshot: Snapshot,
        earlier: Collection[int] = (),
        *,
        filtered: bool = False,
    ) -> Page:
        page = Page(pool, texts, snapshot, earlier)
        page.mark_outdated(superseded=self.watch is not None, hide=self.hide_outdated, filtered=filtered)
        return page

    def _rank(
        self, search: Search, arm: Arm, page: Page, fingerprint: bytes
    ) -> tuple[RecallRecord, Callable[[], RecallRecord]]:
        """Gives the recall without its trace, which the caller need not wait for, and how to complete it."""
        request, turns = search.request, search.caller.turns
        pool, texts, snapshot = page.pool, page.texts, page.snapshot
        paging = bool(request.offset or request.earlier or request.peek)
        reranked = self._rerank(arm, request.query, texts, paging=paging)
        context = {key: value for turn in turns for key, value in turn._context.items()}
        listener = ranking.Listener(context.get(RATER, search.caller.user), request.k, search.no_users)
        ranked = ranking.rank(
            self.policy,
            request.query,
            fingerprint,
            pool,
            texts,
            page.for_ranking(),
            reranked=reranked,
            listener=listener,
        )

        turn_id = turns[0].id if turns else None
        lifted, moved = page.lift(ranked.order, request.query, fingerprint, search.reached, request.k)
        marks = self._marks(arm, page)
        content = Content(request, ranked, marks, moved.get("corrected", ()), search.reached)
        lifted = content.admit(with_replacements(lifted, marks))
        drafted = self._draft(search, lifted, moved.get("corrected", ()), marks) if arm == "ranked" else None
        if drafted:
            arm, lifted = "interleaved", with_replacements(drafted.order, marks)
        order = self._order(arm, lifted, snapshot, page.hidden)
        if arm not in ("ranked", "interleaved"):
            content.notes.clear()
        order = within_threshold(order, request, lifted if arm in ("ranked", "interleaved") else ())
        if request.earlier:
            order.sort(key=lambda index: index not in request.earlier)
        if self.trim and arm == "ranked" and request.query and not (request.earlier or request.peek):
            order = content.trim(order, search.caller.user, search.at, search.caller.turn_key or search.id)
        shown = [index for index in cut(order, request) if index not in content.notes.get("cut", ())]
        if marks:
            order, shown = marked_last(order, shown, marks), marked_last(shown, shown, marks)
        order, settings = content.with_barred(order), self.settings
        if drafted and any(teams := drafted.teams(shown)):
            # Fixed before the answer is known, so that it cannot favour the answers that suit one side.
            chooses = ranking.status(snapshot.model).answers.confidence > 0
            settings = {**settings, "contested": teams, "chooses": int(chooses)}
        context |= check_context(request.context) if request.context else {}
        context.pop(OWNERS, None)  # it grants a say, so it is never taken from a caller
        context |= {OWNERS: named} if (named := search.named_owners()) else {}
        context |= {NO_USERS: sorted(search.no_users)} if search.no_users else {}
        context |= {NAMESAKE: True} if search.is_a_namesakes() else {}
        context |= {MOVED: moved} if moved and arm in ("ranked", "interleaved") else {}
        marked = [[n, *marks[n]] for n in (*shown, *sorted(page.hidden)) if n in marks]
        context |= {MARKED: marked} if marked else {}
        if (own := vendor_page(request, search.reached)) != list(range(len(shown))):
            content.notes["own"] = own
        context |= {PAGE: content.notes} if content.notes else {}
        added = sum(len(marks[n].prefix) for n in shown if n in marks)
        characters = [sum(len(texts[n]) for n in shown) + added, sum(len(texts[n]) for n in own)]
        route = request.route
        if route and route.moves_ranking and self.shadow and request.observe:
            # Its arm will not say "shadow", and a shadow bridge must not move the vendor's ranking.
            route = None
        recall = RecallRecord(
            id=search.id,
            at=search.at,
            source=search.source,
            scope=request.scope or "",
            turn_id=turn_id,
            user=search.caller.user,
            arm=arm,
            query=request.query,
            pool=pool,
            order=order,
            shown=shown,
            withheld=snapshot.withheld,
            seen_seq=snapshot.seq,
            ranking=ranked.version,
            fingerprint=fingerprint,
            trace=b"",
            account=self.ledger.account_digest(search.account),
            route=vars(route) if route else None,
            context=context,
            settings={**settings, "characters": characters},
        )
        trace = ranked.trace  # a record that has to wait must not hold on to the rest
        return recall, lambda: replace(recall, trace=trace())

    def _draft(
        self, search: Search, ours: Sequence[int], corrected: Sequence[int], marks: Mapping[int, Mark]
    ) -> Draft | None:
        """Mixes our order with the vendor's, if the search's turn is interleaved."""
        if not self._lottery:
            return None
        request = search.request
        key, size = hash((search.source, request.scope, request.query)), request.k or len(ours)
        paging = bool(request.offset or request.earlier or request.peek)
        if not (drawn := self._lottery.draw(search.caller.turn_key, key, size, paging=paging)):
            return None
        # A corrected fact stays corrected, even in an experiment.
        fixed = {*corrected, *(mark.replacement for mark in marks.values())}
        offered = [n for n in sorted(ours) if n in fixed or not request.candidates[n].under_threshold]
        return draft(ours, with_replacements([*corrected, *offered], marks), *drawn)

    def _record(
        self,
        search: Search,
        recall: Callable[[], RecallRecord],
        *,
        late: bool = False,
        suspicions: Sequence[Suspicion] = (),
    ) -> None:
        request, caller, turn_ids = search.request, search.caller, search.caller.turn_ids
        texts = [None if n in search.textless else each.text for n, each in enumerate(request.candidates)]
        scopes = {request.scope or "", *(each.owner for each in request.candidates if each.owner)}
        owned = [ownership.owning(search.source, search.owners)] if search.owners else []
        owned += [owners.no_users(search.source, search.agents)] if search.agents else []
        scopes.update(search.named_owners().values())

        def batches() -> list[Batch]:
            record = recall()
            if self.keep_texts:
                self.keep_texts(record, request.query, request.candidates)
            return [
                *owned,
                *self.ledger.recording(record, texts, turn_ids),
                *facts.suspecting(search.source, search.id, suspicions),
            ]

        write = Write(
            batches,
            ids=[search.id, *turn_ids],
            subject=Subject(
                search.source, caller.note_search(scopes), [c.id for c in request.candidates], caller.since
            ),
            if_lost=partial(turn_note, turn_ids, caller.user, incomplete=True),
            characters=len(request.query) + sum(len(text) for text in texts if text),
            late=late,
            at=caller.at,
        )
        # Under popularity, the next search reads what this one has shown.
        self.recorder.write(
            "record a recall", write, may_defer=caller.may_defer and not self.counts_retrievals
        )

    def _serve_unranked(self, search: Search, withheld: Mapping[int, int]) -> Served:
        """Serves the vendor's order, less what is known to be withheld, and records that when it can."""
        request = search.request
        blank = Snapshot.blank(len(request.candidates))
        arm: Arm = "observed" if request.observe or self.shadow else "holdout"
        kept = [index for index in range(len(request.candidates)) if index not in withheld]
        order = within_threshold(self._order(arm, kept, blank._replace(withheld=withheld)), request)
        shown = cut(order, request)

        def recall() -> RecallRecord:
            # As "observed", it counts for neither side of a comparison.
            page = self.page(self.pool(search), [each.text for each in request.candidates], blank)
            fingerprint = ranking.fingerprint_of(request.query, page.pool, None, page.texts)
            _, traced = self._rank(search, "observed", page, fingerprint)
            return replace(traced(), order=order, shown=shown, withheld=withheld)

        if not request.peek:
            self._record(search, recall, late=True)
        return _served(search.id, shown, dict.fromkeys(withheld if arm == "holdout" else (), DEMOTED))

    def preview(self, target: str) -> list[Recall]:
        with self.ledger.read() as session:
            stored = [
                (each, corrections.copy_keys_and_texts(session, each))
                for each in recalls.resolve_searched(session, target)
            ]
        return [self._rank_again(recall, known) for recall, known in stored]

    def _rank_again(self, recall: RecallRecord, known: Sequence[tuple[str | None, str | None]]) -> Recall:
        query, texts = recall.query or "", [text or "" for _, text in known]
        pool = [
            member._replace(copy_key=key or "") for member, (key, _) in zip(recall.pool, known, strict=True)
        ]
        page = self.page(
            pool, texts, self.ledger.snapshot(recall.source, pool, with_counts=self.counts_retrievals)
        )
        arm: Arm = "observed" if recall.arm == "observed" else "shadow" if self.shadow else "ranked"
        reranked = self._rerank(arm, query, texts, paging=True)
        user, no_users = recall.context.get(RATER, recall.user), recall.context.get(NO_USERS, ())
        listener = ranking.Listener(user, len(recall.shown), no_users)
        ranked = ranking.rank(
            self.policy,
            query,
            recall.fingerprint,
            pool,
            texts,
            page.for_ranking(),
            reranked=reranked,
            listener=listener,
        )
        lifted, moved = page.lift(ranked.order, query, recall.fingerprint, {}, None)
        under = recall.context.get(PAGE, {}).get("under", ())
        items = [
            Candidate(
                m.id, text, m.score, owner=m.scope, invalidated=m.invalidated, under_threshold=n in under
            )
            for n, (m, text) in enumerate(zip(pool, texts, strict=True))
        ]
        marks, request = self._marks(arm, page), Rank(query, items)
        content = Content(request, ranked, marks, moved.get("corrected", ()), ())
        lifted = content.admit(with_replacements(lifted, marks))
        order = within_threshold(
            self._order(arm, lifted, page.snapshot, page.hidden), request, lifted if arm == "ranked" else ()
        )
        return _served(recall.id, marked_last(order, order, marks), marks).recall(items)

    def _marks(self, arm: Arm, page: Page) -> dict[int, Mark]:
        """A control turn gets the vendor's page, with nothing that is only inferred."""
        if arm in ("observed", "shadow"):
            return {}
        marks = {} if arm == "holdout" else page.marks
        return marks | dict.fromkeys(page.snapshot.withheld, DEMOTED) if self.demote else marks

    def _order(
        self, arm: Arm, ranked: list[int], snapshot: Snapshot, hidden: Collection[int] = ()
    ) -> list[int]:
        if arm in ("observed", "shadow"):
            return list(range(len(snapshot.evidence)))
        order = [index for index in ranked if index not in hidden]
        if arm == "holdout":
            order = [n for n in range(len(snapshot.evidence)) if n not in snapshot.withheld]
        return order + sorted(snapshot.withheld) if self.demote else order

    def pool(self, search: Search) -> list[Member]:
        return self.ledger.members(search.request.candidates, search.scores, search.request.scope or "")

    def _embed(self, search: Search) -> ranking.Meaning | None:
        """A call that goes deeper, or ranks several lists, still embeds its query once."""
        request, known = search.request, search.caller.meanings
        if self.embedder is not None and request.query not in known and time_left():
            with self.failing_open("embed the query"), not_waiting():
                asked = ranking.focus(request.query, [each.text for each in request.candidates])
                known[request.query] = self.embedder(asked)
        return known.get(request.query)

    def _rerank(self, arm: Arm, query: str, texts: Sequence[str], *, paging: bool) -> list[float] | None:
        """A search that is served in the vendor's order does not wait for scores that it cannot use."""
        if self.reranker and arm == "ranked" and query and len(texts) > 1 and any(texts) and time_left():
            with self.failing_open("get the reranker's scores"), not_waiting():
                return self.reranker.scores(ranking.focus(query, texts), texts, paging=paging) or None
        return None

    def _arm(self, search: Search) -> Arm:
        turn_id = search.caller.turn_key
        if search.request.observe:
            return "observed"
        if self.shadow:
            return "shadow"
        if not self.holdout:
            return "ranked"
        if turn_id is None:
            # Not the shared generator: a program that seeds it would fix our draws, and we would shift its.
            draw = random.SystemRandom().random()
        else:
            digest = hashlib.blake2b(turn_id.encode(errors="surrogatepass"), digest_size=8).digest()
            draw = int.from_bytes(digest) / 2**64
        return "holdout" if draw < self.holdout else "ranked"
