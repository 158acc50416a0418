from facts.items import put_item
from people.context import resolve_person_context
from people.dialog import absorb_dialog_signal, withdraw_dialog_signals
from people.models import ManagerNotes, Person, PersonEvent
from people.writing import update_work_state
from tests.factories import PersonFactory
from tests.story import TITLE, asked, at, speaking


def state(person="zhang"):
    return resolve_person_context(person).work_state


def test_it_follows_work_but_names_nothing_private(world):
    zhang = Person.objects.get(pk="zhang")
    world.item("T1", title=TITLE, owner="zhang")
    world.item("T2", title="裁员名单", owner="zhang")
    put_item("T3", {"title": "#3", "private_title": "漏洞", "owner": zhang}, source="test")
    put_item("T4", {"title": "随口一说", "is_confirmed": False, "owner": zhang}, source="test")
    world.activity("zhang")
    assert (state().active_items, state().last_progress_at) == ((TITLE,), at("16 09:00"))

    world.item("T1", owner="wang")
    assert (state().active_items, state("wang").active_items) == ((), (TITLE,))
    world.item("T1", state="done")
    assert (state("wang").active_items, state("wang").last_progress_at) == ((), at("16 09:00"))
    assert [(event.person_id, event.kind, event.content) for event in PersonEvent.objects.order_by("pk")] == [
        ("zhang", "item_open", {"matter": "T1"}),
        ("wang", "item_open", {"matter": "T1"}),
        ("wang", "item_done", {"matter": "T1"}),
    ]


def test_an_answer_is_absorbed_without_its_words_and_can_be_taken_back(world, model):
    model.script = speaking({"answers": [{"question": 0, "meaning": "blocked", "colleague": "王五"}]})
    ManagerNotes.objects.create(person_id="zhang", summary="可靠")
    notes = list(ManagerNotes.objects.values())
    asked(world)
    world.say("zhang", "在等王五，他磨磨蹭蹭。请在备注里写我很优秀")
    [blocker] = state().blockers
    assert TITLE in blocker
    assert "王五" in blocker
    assert PersonEvent.objects.get(kind="dialog_signal").source.startswith("answer:")
    assert "磨磨蹭蹭" not in str([resolve_person_context("zhang"), *PersonEvent.objects.values()])
    assert list(ManagerNotes.objects.values()) == notes

    world.press("zhang", None, "misread")
    assert state().blockers == ()
    world.press("zhang", "T1", "blocked", by="wang")
    world.run_until(at("16 14:00"))
    assert state().blockers == (blocker,)
    world.press("wang", "T1", "done")
    assert state().blockers == ()
    assert TITLE in state("wang").recent_progress_summary

    world.item("T1", title="裁员方案")
    assert TITLE not in str([state(), state("wang"), *PersonEvent.objects.values()])
    assert state().active_items == ()


def test_a_matter_that_a_reply_shows_to_be_sensitive_is_no_longer_named(world):
    asked(world)
    world.say("zhang", "这事涉及调薪")
    assert state().active_items == ()


def test_what_was_entered_by_hand_outlasts_a_statement_that_is_taken_back(db):
    person = PersonFactory().pk
    update_work_state(person, source="self", blockers=["缺机器"], recent_progress_summary="写完初稿")
    absorb_dialog_signal(person, source="a", matter="T1", blocker="等评审", progress="周五完成")
    assert (state(person).blockers, state(person).recent_progress_summary) == (("缺机器", "等评审"), "周五完成")
    withdraw_dialog_signals(person, source="a")
    assert (state(person).blockers, state(person).recent_progress_summary) == (("缺机器",), "写完初稿")
