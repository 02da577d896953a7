"""The console in Chromium, on real Mem0 with personal scopes and a handbook: `make test-server`.

Everything is done by keyboard at a phone's width. Each test checks the next search, and what Mem0 holds.
"""

import json
import socket
import threading
import time

import pytest
import uvicorn

from feedbackbridge.server import create_app
from tests.support.service import TOKEN

from .keyboard import signed_in

pytestmark = pytest.mark.live

REFUNDS = "How long do refunds take?"
RULES = [
    "Refunds take 14 days.",
    "Refunds go to the original card.",
    "Refunds for gifts are paid as vouchers.",
]
HOME, ADDRESS = "Bea lives in Leeds.", "Bea's parcels go to 4 Mill Lane, York."


class Shop:
    def __init__(self, bridge, mem0):
        self.bridge, self.mem0, self.memory = bridge, mem0, bridge.wrap(mem0)
        self.ids = {
            rule: mem0.add(rule, agent_id="handbook", infer=False)["results"][0]["id"] for rule in RULES
        }
        mem0.add(HOME, user_id="bea", infer=False)
        mem0.add("Cy wants refunds in cash.", user_id="cy", infer=False)

    def ask(self, user, question=REFUNDS, turn=None, own=True):
        """Gives what reaches the prompt in a turn that searches the user's memories and the handbook."""
        searches = [{"user_id": user}] * own + [{"agent_id": "handbook"}]
        with self.bridge.turn(turn, user=user):
            found = [self.memory.search(question, filters=each, threshold=0) for each in searches]
        return [hit["memory"] for each in found for hit in each["results"]]

    def owners_of(self, text):
        stored = [each.payload for each in self.mem0.vector_store.list(top_k=1000)[0]]
        return [(each.get("user_id"), each.get("agent_id")) for each in stored if each["data"] == text]


@pytest.fixture
def shop(bridge, mem0):
    return Shop(bridge, mem0)


@pytest.fixture
def url(shop):
    app = create_app(shop.bridge, token=TOKEN, client=shop.memory)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture
def lead(chromium, url):
    with signed_in(chromium, url, TOKEN) as person:
        yield person


def test_a_personal_fact_from_a_turn_of_the_handbook_reaches_only_its_user(shop, lead):
    shop.ask("bea", "Where do you send my parcels?", "ticket-7", own=False)
    lead.press("Find", role="link")
    lead.type("Id or words", "ticket-7 ")
    lead.enter()
    lead.press("Where do you send my parcels?", role="link")
    lead.type("The true fact", ADDRESS)
    lead.enter()
    assert (lead.ticked("checkbox"), lead.ticked("radio"), shop.owners_of(ADDRESS)) == ([], [], [])
    lead.choose("Only bea")
    lead.press("Save")
    assert "It replaces no memory. The new fact is stored for bea." in lead.notice
    assert shop.owners_of(ADDRESS) == [("bea", None)]
    assert [ADDRESS in shop.ask(user, "Where do my parcels go?") for user in ("bea", "cy")] == [True, False]


def test_a_fact_said_in_chat_replaces_the_user_s_own_memory(shop, lead):
    shop.ask("bea", "Where do I live?", "t1")
    shop.bridge.record_answer("t1", "You live in Leeds.")
    shop.bridge.record_followup("t1", "No, that's wrong. I moved to York.")
    lead.press("Review", role="link")
    lead.type("The true fact", "Bea lives in York.")
    lead.enter()
    assert (lead.ticked("checkbox"), lead.ticked("radio")) == ([f"{HOME} used in the answer"], ["Only bea"])
    lead.press("Save")
    assert shop.owners_of("Bea lives in York.") == [("bea", None)]
    assert [each for each in shop.ask("bea", "Where do I live?") if "lives" in each] == ["Bea lives in York."]
    assert not [each for each in shop.ask("cy", "Where does Bea live?") if "lives" in each]


def test_a_proposal_that_names_no_memory_is_approved_for_everyone_and_then_undone(shop, lead):
    new = "Money is back within a month."
    shop.ask("cy", turn="t1")
    shop.bridge.record_answer("t1", " ".join(RULES))
    shop.bridge.outcome("t1", False, correction=new)
    lead.press("Review", role="link")
    lead.press("Approve…")
    lead.toggle(RULES[0])
    lead.choose("Everyone whose searches include handbook")
    lead.press("Save")
    assert "It replaces “Refunds take 14 days”." in lead.notice
    assert shop.owners_of(new) == [(None, "handbook")]
    assert set(shop.ask("bea", own=False)) == {new, *RULES[1:]}
    lead.press("Undo")
    assert set(shop.ask("bea", own=False)) == {*RULES}
    assert lead.page.get_by_role("heading", name=new).is_visible()


def test_rival_proposals_are_decided_apart_and_a_double_press_writes_once(shop, lead, monkeypatch):
    true, false = "Refunds take 7 days.", "Refunds take 0 days."
    for user, text in [("bea", true), ("cy", true), ("eve", false)]:
        shop.ask(user, turn=user)
        shop.bridge.correct(user, text, client=shop.memory)
    lead.press("Review", role="link")
    cards = [lead.page.get_by_role("article").filter(has_text=each) for each in (true, false)]
    assert all(each in cards[0].inner_text() for each in ("proposed 2 times", "by bea", "by cy"))
    lead.press("Dismiss", cards[1])
    assert [each for each in shop.ask("dee") if "days" in each] == [RULES[0]]

    lead.press("Approve…", cards[0])
    add, saves = shop.mem0.add, []
    monkeypatch.setattr(shop.mem0, "add", lambda *given, **more: time.sleep(2) or add(*given, **more))
    lead.page.on("request", lambda asked: asked.method == "POST" and saves.append(asked))
    lead.tab_to(lead.page.get_by_role("button", name="Save"))
    lead.page.keyboard.press("Enter")
    time.sleep(0.5)
    lead.page.keyboard.press("Enter")
    assert "stored for handbook" in lead.notice
    assert (len(saves), shop.owners_of(true), shop.owners_of(false)) == (2, [(None, "handbook")], [])
    assert [each for each in shop.ask("dee") if "days" in each] == [true]


def test_deciding_an_entry_gives_the_next_one_the_focus(shop, lead):
    shop.ask("bea", turn="t1", own=False)
    for number in range(45):
        text = f"Refunds take {100 - number} days."
        shop.bridge.outcome("t1", "stale", memory_ids=[shop.ids[RULES[0]]], rater=number, correction=text)
    lead.press("Review", role="link")
    lead.press("Dismiss", lead.page.get_by_role("article", name="10 of 45"))
    focused = lead.page.locator("article:focus")
    assert focused.get_attribute("aria-label") == "10 of 44"
    assert "Refunds take 66 days." in focused.inner_text()
    box = lead.page.get_by_role("status").bounding_box()
    assert 0 <= box["y"] < lead.page.viewport_size["height"]
    lead.page.keyboard.press("Enter")
    lead.press("open the turn", lead.page.get_by_role("article", name="10 of 44"), role="link")
    lead.press("Back to the list", role="link")
    assert "Refunds take 65 days." not in lead.page.content()
    assert ([each for each in shop.ask("cy") if "days" in each], shop.owners_of(RULES[0])) == (
        [RULES[0]],
        [(None, "handbook")],
    )


def test_a_memory_is_withheld_and_the_mark_on_its_rewording_is_removed(shop, lead):
    again = "Refunds take 14 days now."
    shop.mem0.add(again, agent_id="handbook", infer=False)
    shop.ask("bea", turn="t1")
    lead.open("/turn?id=t1")
    lead.press("Withhold", lead.page.get_by_role("listitem").filter(has_text=RULES[0]))
    lead.page.keyboard.press("Enter")
    assert [each for each in shop.ask("cy") if "days" in each] == [f"[disputed] {again}"]
    lead.press("Review", role="link")
    assert "seems to repeat a text that is withheld" in lead.page.get_by_role("article").inner_text()
    lead.press("Remove the mark")
    assert [each for each in shop.ask("cy") if "days" in each] == [again]
    assert shop.owners_of(RULES[0]) == shop.owners_of(again) == [(None, "handbook")]


def test_a_colleague_is_given_access_corrects_the_handbook_and_loses_access(shop, lead, chromium, url):
    new = "Refunds take 30 days."
    shop.ask("bea", turn="t1")
    shop.bridge.correct("t1", new, client=shop.memory)
    lead.press("Access", role="link")
    lead.type("Their name", "Sam")
    lead.choose("Only those named here")
    lead.type("Users or scopes", "handbook")
    lead.toggle("Review")
    lead.press("Give access")
    with signed_in(chromium, url, lead.page.get_by_label("Token").input_value()) as sam:
        assert not sam.page.get_by_role("link", name="Access").count()
        sam.press("Review", role="link")
        assert HOME not in sam.page.content()
        sam.press("Approve…")
        sam.press("Save")
        assert shop.owners_of(new) == [(None, "handbook")]
        assert [each for each in shop.ask("cy") if "days" in each] == [new]

        lead.press("Done", role="link")
        lead.press("End access")
        sam.press("Overview", role="link")
        assert "has been ended" in sam.page.get_by_role("alert").inner_text()


def test_a_user_s_data_is_downloaded_and_erased_and_the_handbook_s_correction_stays(shop, lead):
    new = "Refunds take 30 days."
    assert HOME in shop.ask("bea", f"I live in Leeds. {REFUNDS}", "t1")
    shop.ask("cy")
    shop.bridge.correct("t1", new, client=shop.memory, rater="sam", trust=1)
    lead.press("Users", role="link")
    lead.press("bea", role="link")
    lead.tab_to(lead.page.get_by_role("link", name="Download their data"))
    with lead.page.expect_download() as download:
        lead.page.keyboard.press("Enter")
    assert [each["text"] for each in json.loads(download.value.path().read_text())["memories"]] == [HOME]
    lead.press("Erase…", role="link")
    lead.type("to confirm", "bea")
    lead.enter()
    assert "Erased 2 searches, 1 memory text" in lead.notice
    assert not lead.page.get_by_role("link", name="bea").count()
    assert [each for each in shop.ask("cy") if "days" in each] == [new]
    assert (shop.owners_of(HOME), shop.owners_of(new)) == ([("bea", None)], [(None, "handbook")])


def test_an_audit_of_the_handbook_finds_a_copy_and_withholds_what_no_answer_uses(shop, lead):
    shop.mem0.add(RULES[1], agent_id="handbook", infer=False)
    for number in range(12):
        shop.ask("bea", turn=number, own=False)
        shop.bridge.record_answer(number, " ".join(RULES[:2]))
    lead.press("Audit", role="link")
    lead.type("User or scope", "handbook")
    lead.enter()
    for heading in ("Copies: 1", "Never used: 1"):
        assert lead.page.get_by_role("heading", name=heading).is_visible()
    lead.press("Withhold")
    assert (RULES[2] in shop.ask("cy"), shop.owners_of(RULES[2])) == (False, [(None, "handbook")])
    lead.press("Release")
    assert RULES[2] in shop.ask("cy")
