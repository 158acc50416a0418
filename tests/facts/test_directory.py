import pytest
from django.utils import timezone

from concerns.models import Concern
from facts.models import Fact, InboxEntry, Source
from facts.sources import directory as source_kind
from people.directory import resolve_person_by_channel
from people.models import Department, Person
from qinghai.intake import receive_feishu_event
from sandbox.feishu.directory import CALL_SCOPE, DEPARTMENT_FIELDS, USER_FIELDS
from sandbox.world import world_at
from tests.factories import DepartmentFactory, PersonFactory
from tests.story import at, cards, concern, overdue


@pytest.fixture
def world(feishu, settings):
    """Nobody is in Qinghai yet."""
    settings.LANGUAGE_CODE = "en"
    with world_at(at("16 09:00"), feishu) as world:
        yield world


@pytest.fixture
def directory(world):
    directory = world.feishu.directory
    directory.put_department("od-rd", "研发部", leader="ou_head")
    directory.put_department("od-pay", "支付组", "od-rd", leader="ou_lead")
    directory.put_department("od-sales", "市场部")
    directory.put_user("ou_zhang", "张三", "od-sales", leader="ou_lead", title="工程师")
    directory.put_user("ou_wang", "王五", "od-sales", "od-pay", leader="ou_lead")
    directory.put_user("ou_lead", "李雷", "od-pay", leader="ou_head")
    directory.put_user("ou_head", "吴敏", "od-rd", leader="ou_boss")
    directory.put_user("ou_boss", "周建国")
    Source.objects.create(name="通讯录", kind="directory", poll_minutes=1440)
    return directory


def sync(world):
    Source.objects.update(due_at=timezone.now())
    world.settle()
    return Source.objects.get()


def deliver(world, *events):
    for event in events:
        receive_feishu_event(event)
        world.settle()


def person(name):
    return resolve_person_by_channel("feishu", f"ou_{name}")


def test_a_sync_builds_the_org_chart(world, directory):
    source = sync(world)
    assert (source.is_fresh, source.last_error) == (True, "")
    assert set(
        Person.objects.values_list("display_name", "department__name", "report_to__display_name", "org_level")
    ) == {
        ("周建国", None, None, "boss"),
        ("吴敏", "研发部", "周建国", "department_head"),
        ("李雷", "支付组", "吴敏", "team_lead"),
        ("张三", "市场部", "李雷", "employee"),
        ("王五", "市场部", "李雷", "employee"),
    }
    assert [str(each) for each in person("lead").department.lineage()] == ["支付组", "研发部"]


def test_from_the_directory_to_a_card_for_the_manager_of_a_leaver(world, directory):
    directory.longest_page, directory.calls_to_throttle = 1, 1
    assert "request rate" in sync(world).last_error
    sync(world)
    world.policy(mode="live")
    overdue(world, owner=person("zhang").pk)
    world.feishu.expire_tokens()
    promotion = directory.put_user("ou_zhang", "张三", "od-rd", leader="ou_head")
    deliver(world, promotion, promotion)
    deliver(world, directory.resign("ou_zhang"))
    world.run_until(at("16 13:00"))
    assert [len(cards(world, name)) for name in ("zhang", "lead", "head")] == [0, 0, 1]
    assert Fact.objects.filter(fact_type="event").count() == 2
    world.item("T1", state="done")
    assert concern().state == Concern.State.CLOSED


def test_what_a_manager_wrote_stays_and_the_rest_follows(world, directory):
    sync(world)
    Person.objects.filter(pk=person("zhang").pk).update(title="架构师", report_to=person("boss"), org_level="team_lead")
    Person.objects.filter(pk=person("wang").pk).update(status="left")
    Department.objects.filter(name="支付组").update(name="收银台")
    directory.put_department("od-pay", "结算组", "od-sales")
    for title in ("高级工程师", "专家"):
        deliver(world, directory.put_user("ou_zhang", "张叁", "od-pay", leader="ou_head", title=title))
        sync(world)
    zhang = person("zhang")
    assert (zhang.title, zhang.report_to, zhang.org_level) == ("架构师", person("boss"), "team_lead")
    assert (zhang.display_name, [str(each) for each in zhang.department.lineage()]) == ("张叁", ["收银台", "市场部"])
    assert person("wang").has_left


def test_people_already_here_are_matched_by_binding_and_only_their_blanks_are_filled(world, directory):
    namesake, department = PersonFactory(display_name="王五"), DepartmentFactory(name="研发部")
    PersonFactory(person_id="lei", display_name="老李", department=department).channel_bindings.create(
        channel_id="ou_lead"
    )
    assert "perhaps here twice: 王五" in sync(world).last_error
    lead = person("lead")
    assert (lead.pk, lead.display_name, lead.department, lead.org_level) == ("lei", "老李", department, "employee")
    assert (lead.report_to, lead.report_to.department) == (person("head"), department)
    assert person("wang") != namesake


def test_departments_that_share_a_name_stay_apart(world, directory):
    directory.put_department("od-a", "测试组", "od-rd")
    directory.put_department("od-b", "测试组", "od-sales")
    directory.put_department("od-c", "测试组", "od-sales")
    for _ in range(2):
        sync(world)
        names = Department.objects.filter(name__contains="测试").values_list("name", flat=True)
        assert set(names) == {"研发部/测试组", "市场部/测试组", "市场部/测试组 2"}


@pytest.mark.parametrize("leader", ["ou_boss", "ou_zhang"])
def test_a_circle_is_cut_and_reported_until_it_is_mended(world, directory, leader):
    sync(world)
    deliver(world, directory.put_user("ou_boss", "周建国", leader=leader))
    source = sync(world)
    assert source.is_fresh
    assert "circle, and was not taken over: 周建国" in source.last_error
    assert person("boss").report_to is None
    directory.put_user("ou_boss", "周建国")
    assert sync(world).last_error == ""


def test_two_who_swap_places_are_no_circle(world, directory):
    sync(world)
    directory.put_user("ou_head", "吴敏", "od-rd", leader="ou_lead")
    directory.put_user("ou_lead", "李雷", "od-pay", leader="ou_boss")
    assert sync(world).last_error == ""
    assert (person("head").report_to, person("lead").report_to) == (person("lead"), person("boss"))


def test_having_no_manager_is_reported_and_makes_nobody_the_boss(world, directory):
    directory.put_user("ou_lead", "李雷", "od-pay")
    directory.put_user("ou_wang", "王五", "od-pay", leader="ou_unknown")
    assert sync(world).last_error == "No manager is known for: 周建国, 李雷, 王五"
    assert not Person.objects.filter(org_level="boss").exists()


def test_a_missing_scope_is_named_and_changes_nothing(world, directory):
    sync(world)
    before = list(Person.objects.values()), list(Department.objects.values())
    for scope in [CALL_SCOPE, *USER_FIELDS, *DEPARTMENT_FIELDS]:
        directory.missing_scopes = {scope}
        deliver(world, directory.put_user("ou_zhang", "张三", "od-sales", leader="ou_lead", title="工程师"))
        source = sync(world)
        assert not source.is_fresh
        assert f"lacks {scope}." in source.last_error
        assert (list(Person.objects.values()), list(Department.objects.values())) == before


def test_someone_unlisted_has_left_only_if_feishu_says_so(world, directory):
    sync(world)
    directory.resign("ou_wang")
    directory.data_range = {"od-rd", "ou_boss"}
    source = sync(world)
    assert source.is_fresh
    assert source.last_error.endswith("nothing was changed for: 张三")
    assert list(Person.objects.filter(status="left")) == [person("wang")]
    directory.data_range = set()
    assert "lists nobody" in sync(world).last_error
    assert Person.objects.filter(status="left").count() == 1


def test_odd_records_and_a_huge_tree_cost_nobody_else(world, directory):
    directory.too_large_to_recurse = {"0"}
    directory.put_user("ou_later", "未入职")
    directory.users["ou_later"]["status"]["is_unjoin"] = True
    directory.users["ou_wang"]["name"] = None
    directory.users["ou_zhang"]["name"] = "张\0" * 80
    assert sync(world).is_fresh
    assert (Person.objects.count(), person("wang"), person("later")) == (4, None, None)
    assert person("lead").department.name == "支付组"


def test_events_out_of_order_do_no_harm(world, directory):
    sync(world)
    moved, left = directory.put_user("ou_zhang", "张三", "od-pay", leader="ou_head"), directory.resign("ou_zhang")
    deliver(world, left, moved)
    assert person("zhang").has_left

    left = directory.resign("ou_wang")
    world.run_until(at("16 09:01"))
    deliver(world, directory.put_user("ou_wang", "王五", "od-pay", leader="ou_head"), left)
    assert (person("wang").has_left, person("wang").report_to) == (False, person("head"))


def test_a_slow_listing_does_not_bring_back_a_leaver(world, directory, monkeypatch):
    source = sync(world)
    listing = source_kind.read_directory()

    def overtaken():
        world.run_until(at("16 09:01"))
        deliver(world, directory.resign("ou_zhang"))
        return listing

    monkeypatch.setattr(source_kind, "read_directory", overtaken)
    source_kind.poll(source)
    assert person("zhang").has_left


def test_a_hire_who_is_heard_of_before_their_team_gets_both(world, directory):
    sync(world)
    team = directory.put_department("od-new", "数据组", "od-rd")
    lead = directory.put_user("ou_chen", "陈静", "od-new", leader="ou_head")
    deliver(world, directory.put_user("ou_new", "新人", "od-new", leader="ou_chen"), lead, team)
    world.run_until(at("16 09:05"))
    assert (person("new").department.name, person("new").report_to.org_level) == ("数据组", "team_lead")


def test_only_the_id_is_stored_and_only_while_the_source_is_on(world, directory):
    sync(world)
    deliver(world, directory.put_user("ou_new", "新人", "od-pay", leader="ou_lead"))
    assert person("new").report_to == person("lead")
    assert Fact.objects.get().content.keys() == {"type", "sent_at", "open_id"}
    Source.objects.update(is_enabled=False)
    deliver(world, directory.resign("ou_new"))
    assert (Fact.objects.count(), person("new").has_left) == (1, False)


def test_a_malformed_event_is_kept_with_its_error_and_an_unknown_one_is_not(world, directory):
    sync(world)
    unknown = {"header": {"event_type": "calendar.calendar.changed_v4"}}
    deliver(world, directory.resign("ou_wang") | {"event": []}, unknown, {}, directory.resign("ou_zhang"))
    assert "open_id is missing" in InboxEntry.objects.get().error
    assert (Fact.objects.count(), person("zhang").has_left) == (2, True)
