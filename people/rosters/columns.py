"""The columns of a roster, and the ways that people spell them and their values."""

import re
import unicodedata

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from people.models import Person

# An export is headed by the first spelling, or in Chinese by the second.
HEADERS = {
    "staff_number": "Staff number|工号|员工号|员工编号|staff no|staff id|employee id|employee no|employee number",
    "name": "Name|姓名|名字|员工姓名|full name|display name|employee name",
    "department": "Department|部门|所属部门|部门名称|dept",
    "team": "Team|小组|团队|组别|group",
    "title": "Title|职位|职务|岗位|job title|position",
    "org_level": "Level|层级|级别|组织层级|org level",
    "manager": "Manager|直属上级|上级|直接上级|直属领导|直属主管|汇报对象|汇报给|reports to|report to|supervisor",
    "email": "Email|邮箱|电子邮箱|工作邮箱|企业邮箱|邮件|电子邮件|mail|email address|work email",
    "open_id": "feishu_open_id|feishu_open_id|open_id|飞书 open_id|飞书 ID|feishu id",
    "status": "Status|状态|在职状态|员工状态",
    "person_id": "person_id|person_id|人员 ID",
    "skill_role": "Skills|技能权限|技能|技能角色|skill role",
}
CHOICES: dict[str, dict[str, str]] = {
    "org_level": {
        Person.OrgLevel.EMPLOYEE: "employee|员工|普通员工|staff",
        Person.OrgLevel.TEAM_LEAD: "team_lead|组长|小组长|团队负责人|team leader",
        Person.OrgLevel.DEPARTMENT_HEAD: "department_head|部门负责人|部门主管|部门经理|head of department",
        Person.OrgLevel.BOSS: "boss|老板",
    },
    "status": {Person.Status.ACTIVE: "active|在职", Person.Status.LEFT: "left|离职|已离职|has left"},
    "skill_role": {
        "": "default|随部门|默认",
        Person.SkillRole.USER: "user|可使用|是|yes",
        Person.SkillRole.ADMIN: "admin|管理员",
        Person.SkillRole.NONE: "no|不可使用|否",
    },
}
# Two-character names are often padded to line up with those of three.
PADDING = re.compile(r"(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])")
INVISIBLE = re.compile("[\0-\x08\x0e-\x1f\u200b\u200e\u200f\u2060\ufeff]")


class RosterError(Exception):
    """Why a roster is refused, one problem a line."""

    MOST_SHOWN = 20

    def __init__(self, *problems: str) -> None:
        self.problems = list(problems[: self.MOST_SHOWN])
        if more := len(problems[self.MOST_SHOWN :]):
            self.problems.append(_("And %(count)d more.") % {"count": more})
        super().__init__("\n".join(self.problems))


def on_row(number: int, problem: object) -> str:
    return _("Row %(number)d: %(problem)s") % {"number": number, "problem": problem}


def tidy(text: str) -> str:
    return " ".join(INVISIBLE.sub("", text).split())


def key(text: str) -> str:
    """What two spellings of one name or id share. A spreadsheet makes 3 or 3.0 of the staff number 003."""
    text = PADDING.sub("", unicodedata.normalize("NFKC", tidy(text)).casefold())
    return number[1] if (number := re.fullmatch(r"0*(\d+)(\.0+)?", text)) else text


def _word(text: str) -> str:
    """Without a remark in brackets, as in 姓名（必填）, or any punctuation."""
    return re.sub(r"\(.*\)|[\W_]", "", key(text[:100]))


_COLUMNS = {_word(spelling): column for column, spellings in HEADERS.items() for spelling in spellings.split("|")}
_VALUES = {
    column: {_word(spelling): str(value) for value, spellings in values.items() for spelling in spellings.split("|")}
    for column, values in CHOICES.items()
}


def column_named(header: str) -> str | None:
    return _COLUMNS.get(_word(header))


def choice_named(column: str, text: str) -> str | None:
    return _VALUES[column].get(_word(text))


def spelling(spellings: str) -> str:
    return spellings.split("|")[(get_language() or "").startswith("zh")]
