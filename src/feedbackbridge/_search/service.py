"""The path of one search: read, fetch more, rank, place, trim, record. It fails open."""

import hashlib
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from .._learning import queries, ranking
from .._learning.history import Listener
from .._learning.meaning import Meaning
from .._learning.policies import LearnedBlend, Policy
from .._ledger import Ledger, owners
from .._ledger.correcting import facts
from .._ledger.database import Batch
from .._ledger.erasing import queued_deletes
from .._ledger.searching.pending import Subject, Write
from .._model.facts import Fact
from .._model.records import PAGE, Arm, Member, RecallRecord, Snapshot, Where, is_filtered
from .._model.validation import MAX_CANDIDATES, check_id, check_scope
from .._model.values import Candidate, Id, Recall
from .._options import Options
from .._reading.judge.watch import MOST_OF_A_POOL, Watch
from .._runtime.telemetry import FailingOpen, count, span
from .._runtime.workers import not_waiting, time_left
from .._turns.recorder import Recorder, turn_note
from .._turns.turns import Caller
from ..adapter import Rank, Widen
from .interleaving import Lottery
from .models import QueryEmbedder, Reranker
from .page import Page
from .pool import Pool
from .reaching import Reaches
from .search import Search, Served, Short

MIN_DEPTH = 30
WIDENING = 3


@dataclass
class SearchService:
    ledger: Ledger
    options: Options
    embedder: QueryEmbedder | None = None
    reranker: Reranker | None = None
    watch: Watch | None = None
    keep_texts: Callable[[RecallRecord, str, Sequence[Candidate]], None] | None = None
    """Is given each recall's texts, where the ledger does not store them."""

    def __post_init__(self) -> None:
        options = self.options
        self.policy, self.demote = options.policy or LearnedBlend(), options.on_wrong == "demote"
        self.counts_retrievals = self.policy.popularity > 0
        self._settings = _settings(options, self.policy)
        # Interleaved turns come out of those that the holdout leaves.
        self._lottery = Lottery(options.interleave / (1 - options.holdout)) if options.interleave else None
        self._reaches = Reaches(self.ledger)
        self.failing_open = FailingOpen(strict=options.strict)
        self.fail_open, self.recorder = self.failing_open.handle, Recorder(self.ledger, self.failing_open)
        # These have a use for more candidates before there is any feedback.
        by_texts = self.reranker or getattr(self.policy, "text_features", False)
        self._always_widens = bool(self.watch or self.counts_retrievals or by_texts)

    # Before the vendor is asked

    def knows_depth(self, source: str) -> bool:
        """Says whether `depth` can answer without the ledger."""
        return self.options.shadow or self._always_widens or self.ledger.known_rated(source)

    def depth(self, source: str, step: Widen, caller: Caller, least: int = 0) -> int:
        """Gives the number of results to ask the vendor for. `least` stands in for the usual least."""
        most = self.options.max_fetch
        if self.options.shadow or (step.costly and most is None):
            return step.k
        try:
            if self.knows_depth(source) or self.ledger.is_rated(source):
                cap = min(step.cap or MAX_CANDIDATES, most or MAX_CANDIDATES, MAX_CANDIDATES)
                return max(step.k, min(cap, max(least or MIN_DEPTH, WIDENING * step.k)))
            caller.rated_is_fresh = True
        except Exception as error:
            self.fail_open("read the ledger", error)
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
            listed = list(found) if isinstance(found, Iterable) else found
            request = Rank(query, listed, k=k, scope=check_scope(scope), offset=offset)
            served = self.serve(Search(check_id("source", source), request, caller).checked())
            assert isinstance(served, Served)  # only a request that offers to go deeper can be short
            return served.recall

        return caller.budget.spend_on(job)

    # The path

    def serve(self, search: Search) -> Served | Short:
        """Ranks and records one list, unless the request offers to fetch more and has to."""
        if search.queues_deletes:
            self._leave_out_deleted(search)
        if search.wanted:
            self._reaches.keep_wanted(search, search.wanted, self.failing_open)
        request, source, withheld = search.request, search.source, None
        search.arm = self._arm(search)
        try:
            with span("rank") as attributes:
                members, snapshot = self._read(search)
                withheld = snapshot.withheld
                self._find_namesakes(search)
                pool = self.pool(members, [each.text for each in request.candidates], snapshot, search)
                withheld, page = pool.withheld, Page(request, search.reached)
                meaning = self._embed(search)
                search.fingerprint = queries.fingerprint_of(request.query, members, meaning, pool.texts)
                # Before the ranking, so that a reranker is asked only about the final pool.
                if short := self._lacks(search, pool, page):
                    return short
                ranked = self.rank(search, pool, Listener(search.rater, request.k, search.no_users))
                contest = self._place(search, pool, page, ranked)
                recall = self._recall(search, pool, page, ranked, contest)
                attributes.update(
                    source=source, arm=search.arm, candidates=len(members), shown=len(page.shown)
                )
        except Exception as error:
            self.fail_open("rank and record a recall", error)
            known = withheld or self.ledger.known_withheld(source, request.candidates, request.scope or "")
            return self._serve_unranked(search, known)
        if not request.peek:
            self._record(search, recall, suspicions=pool.new_suspicions() if pool.marks else ())
            # The judge would set a namesake's memories beside those of the scope that has their name.
            if self.watch and not search.is_a_namesakes:
                self._show_the_judge(self.watch, search, pool, page)
            count("recalls", source=source, arm=search.arm)
            count("withheld", len(withheld.keys() - page.order), source=source)
        return search.served(page)

    def _serve_unranked(self, search: Search, withheld: Mapping[int, int]) -> Served:
        """Serves the vendor's order, less what is known to be withheld, and records that when it can."""
        request, page = search.request, Page(search.request, search.reached)
        page.withhold(withheld, self.place_of_withheld(search.arm))
        page.finish()
        search.arm = "observed"  # so it counts for neither side of a comparison

        def recall() -> RecallRecord:
            blank, texts = Snapshot.blank(len(search.scores)), [each.text for each in request.candidates]
            pool = Pool(self._members(search), texts, blank._replace(withheld=withheld))
            search.fingerprint = queries.fingerprint_of(request.query, pool.members, None, texts)
            return self._recall(search, pool, page, self.rank(search, pool, Listener()), {})()

        if not request.peek:
            self._record(search, recall, late=True)
        return search.served(page)

    # Read

    def _members(self, search: Search) -> list[Member]:
        return self.ledger.members(search.request.candidates, search.scores, search.request.scope or "")

    def deleted(self, source: str, members: Sequence[Member]) -> queued_deletes.Deleted:
        """Gives those that the vendor has been told to delete, and has returned all the same."""
        with self.ledger.database.read(urgent=True) as session:
            return queued_deletes.among(session, source, members)

    def _leave_out_deleted(self, search: Search) -> None:
        """Keeps a search from undoing an erasure: no deleted text is stored, and no withheld one shown."""
        candidates = search.request.candidates
        with self.failing_open("read the ledger"):
            every, withheld = self.deleted(search.source, self._members(search))
            search.textless = {*search.textless, *(candidates[index].id for index in (*every, *withheld))}
            if withheld and not (search.request.observe or self.options.shadow):
                search.keep([index for index in range(len(candidates)) if index not in withheld])

    def _read(self, search: Search) -> tuple[list[Member], Snapshot]:
        request, source, counted = search.request, search.source, self.counts_retrievals
        is_rated = self.ledger.known_rated if search.caller.rated_is_fresh else self.ledger.is_rated
        rated = is_rated(source)  # first, since it also reads the key that the members' digests need
        members = self._members(search)
        if not (rated or counted):
            return members, Snapshot.blank(len(members))
        topics = queries.topics_near(request.query, members) if search.may_reach else ()
        scope = request.scope or ""
        return members, self.ledger.snapshot(source, members, with_counts=counted, scope=scope, topics=topics)

    def _find_namesakes(self, search: Search) -> None:
        request, source = search.request, search.source
        if search.agents:
            self.ledger.note_no_users(source, search.agents)
        users = {search.caller.user, request.scope if request.personal else None}
        search.namesakes = frozenset(each for each in users if each and self.ledger.is_namesake(source, each))

    def pool(
        self, members: list[Member], texts: list[str], snapshot: Snapshot, search: Search | None = None
    ) -> Pool:
        pool = Pool(members, texts, snapshot, search.request.earlier if search else ())
        if self.watch or pool.facts.endings:
            # Its filters may be all that keeps other users' memories from a search that is not their own.
            filtered = search is not None and not search.is_own and is_filtered(search.request.context)
            # A search on behalf of a memory that is far from the page would be wasted.
            near = 2 * (search.request.k or len(members)) if search else len(members)
            hide = self.options.on_outdated == "withhold"
            pool.mark_outdated(near, superseded=bool(self.watch), hide=hide, filtered=filtered)
        return pool

    def _embed(self, search: Search) -> Meaning | None:
        """A call that goes deeper, or ranks several lists, still embeds its query once."""
        request, known = search.request, search.caller.meanings
        if self.embedder is not None and request.query not in known and time_left():
            with self.failing_open("embed the query"), not_waiting():
                asked = queries.focus(request.query, [each.text for each in request.candidates])
                known[request.query] = self.embedder(asked)
        return known.get(request.query)

    def _arm(self, search: Search) -> Arm:
        if search.request.observe:
            return "observed"
        if self.options.shadow:
            return "shadow"
        if not self.options.holdout:
            return "ranked"
        if (turn_id := search.caller.turn_key) is None:
            # Not the shared generator: a program that seeds it would fix our draws, and we would shift its.
            draw = random.SystemRandom().random()
        else:
            digest = hashlib.blake2b(turn_id.encode(errors="surrogatepass"), digest_size=8).digest()
            draw = int.from_bytes(digest) / 2**64
        return "holdout" if draw < self.options.holdout else "ranked"

    # Fetch more

    def _lacks(self, search: Search, pool: Pool, page: Page) -> Short | None:
        request, size = search.request, len(pool.members)
        dropped = {*pool.withheld, *page.under}
        if search.arm == "ranked":
            dropped |= pool.copies | pool.hidden
        # After a result under the threshold, the vendor has only more of those.
        has_more = request.deeper and not request.peek and size - 1 not in page.under
        left = size - len(dropped.union(request.earlier))
        if has_more and dropped and left < request.offset + (request.k or 0):
            return Short()
        may_lack = pool.facts.proofs or pool.facts.rows or pool.absent
        if may_lack and search.arm == "ranked" and (search.may_reach or request.seeks):
            wanted = self._reaches.worth_seeking(search, pool)
            return Short(wanted) if wanted else None
        return None

    # Rank and place

    def rank(self, search: Search, pool: Pool, listener: Listener) -> ranking.Ranked:
        """Every arm is ranked, for the model to learn from. Only the ranked one waits for a reranker."""
        return ranking.rank(
            self.policy,
            search.request.query,
            search.fingerprint,
            pool.members,
            pool.texts,
            pool.for_ranking(),
            reranked=self._reranked(search, pool.texts) if search.arm == "ranked" else None,
            listener=listener,
        )

    def _reranked(self, search: Search, texts: Sequence[str]) -> list[float] | None:
        query = search.request.query
        if self.reranker and query and len(texts) > 1 and any(texts) and time_left():
            with self.failing_open("get the reranker's scores"), not_waiting():
                asked = queries.focus(query, texts)
                return self.reranker.scores(asked, texts, paging=search.is_paging) or None
        return None

    def _place(self, search: Search, pool: Pool, page: Page, ranked: ranking.Ranked) -> dict[str, object]:
        """Completes the page. Gives what an interleaved recall keeps of its two teams."""
        request, caller, draft = search.request, search.caller, None
        if search.arm == "ranked":
            page.follow(ranked, pool, search.fingerprint)
            if self._lottery and (draft := self._lottery.draft_for(search, page)):
                search.arm = "interleaved"
                page.interleave(draft.order)
        page.withhold(pool.withheld, self.place_of_withheld(search.arm))
        may_trim = search.arm == "ranked" and request.query and not (request.earlier or request.peek)
        if self.options.trim and may_trim:
            page.trim(caller.user, search.at, caller.turn_key or search.id)
        page.finish()
        return draft.contest(page.shown, pool.snapshot) if draft else {}

    def place_of_withheld(self, arm: Arm) -> Where:
        """A control turn gets the vendor's page, with nothing that is only inferred, but withholds too."""
        return "same" if arm in ("observed", "shadow") else "last" if self.demote else "out"

    # Record

    def _recall(
        self, search: Search, pool: Pool, page: Page, ranked: ranking.Ranked, contest: dict[str, object]
    ) -> Callable[[], RecallRecord]:
        """Gives how to make the record. The caller need not wait for its trace."""
        request, turns, route = search.request, search.caller.turns, search.request.route
        if route and route.moves_ranking and self.options.shadow and request.observe:
            # Its arm will not say "shadow", and a shadow bridge must not move the vendor's ranking.
            route = None
        record = partial(
            RecallRecord,
            id=search.id,
            at=search.at,
            source=search.source,
            scope=request.scope or "",
            turn_id=turns[0].id if turns else None,
            user=search.caller.user,
            arm=search.arm,
            query=request.query,
            pool=pool.members,
            order=page.order,
            shown=page.shown,
            withheld=pool.withheld,
            seen_seq=pool.snapshot.seq,
            ranking=ranked.version,
            fingerprint=search.fingerprint,
            route=vars(route) if route else None,
            context={**search.context(), PAGE: page.notes()},
            settings=self._settings | contest,
        )
        trace = ranked.trace  # a record that has to wait must not hold on to the rest
        return lambda: record(trace=trace(), account=self.ledger.account_digest(search.account))

    def _record(
        self,
        search: Search,
        recall: Callable[[], RecallRecord],
        *,
        late: bool = False,
        suspicions: Sequence[Fact] = (),
    ) -> None:
        request, caller, turn_ids = search.request, search.caller, search.caller.turn_ids
        source, candidates, ids = search.source, request.candidates, [each.id for each in request.candidates]
        texts = [None if each.id in search.textless else each.text for each in candidates]
        scopes = {request.scope or "", *[each.owner for each in candidates if each.owner]}
        scopes.update(search.named_owners().values())

        def batches() -> list[Batch]:
            record = recall()
            if self.keep_texts:
                self.keep_texts(record, request.query, candidates)
            is_owned = search.owners or search.agents
            found = owners.noting(source, search.owners, search.agents) if is_owned else []
            found += self.ledger.recording(record, texts, turn_ids)
            return found + (facts.suspecting(source, search.id, suspicions) if suspicions else [])

        write = Write(
            batches,
            ids=[search.id, *turn_ids],
            subject=Subject(source, caller.note_search(scopes), ids, caller.since),
            if_lost=partial(turn_note, turn_ids, caller.user, incomplete=True),
            characters=len(request.query) + sum(map(len, filter(None, texts))),
            late=late,
            at=caller.at,
        )
        # Under popularity, the next search reads what this one has shown.
        may_defer = caller.may_defer and not self.counts_retrievals
        self.recorder.write("record a recall", write, may_defer=may_defer)

    def note_unrecorded(self, caller: Caller) -> None:
        """Marks the caller's turns as incomplete, after a search that can never be recorded."""
        if caller.turns:
            caller.note_search(set())
            note = turn_note(caller.turn_ids, caller.user, incomplete=True)
            self.recorder.write("record a turn", note)

    def _show_the_judge(self, watch: Watch, search: Search, pool: Pool, page: Page) -> None:
        members, candidates = pool.members, search.request.candidates
        first = dict.fromkeys([*range(min(len(members), MOST_OF_A_POOL)), *page.shown[:MOST_OF_A_POOL]])
        unverified = {scope for turn in search.caller.turns for scope in turn._unverified}
        kept = [n for n in first if n not in pool.withheld and members[n].id not in search.textless]
        found = [(members[n], candidates[n]) for n in kept if members[n].scope not in unverified]
        with self.failing_open("queue memories for the judge"):
            watch.saw(search.source, found, search.caller.at, search.request.context, search.user_at_home)
            for index, (scope, cause) in pool.absent.items():
                if scope not in unverified:
                    watch.missed((search.source, scope), cause, members[index].id)


def _settings(options: Options, policy: Policy) -> dict[str, object]:
    """Gives what each recall keeps of how it was ranked. To save space, defaults are left out."""
    defaults = vars(type(policy)())
    changed = {name: value for name, value in vars(policy).items() if value != defaults[name]}
    others = {
        "policy": not isinstance(policy, LearnedBlend) and type(policy).__name__,
        "on_wrong": options.on_wrong == "demote" and "demote",
        "on_outdated": options.on_outdated == "withhold" and "withhold",
        "trim": options.trim,
        "holdout": options.holdout,
        "interleave": options.interleave,
        "reranker": options.reranker is not None,
    }
    return changed | {name: value for name, value in others.items() if value}
