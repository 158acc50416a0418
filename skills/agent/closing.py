"""The model's last words are in people's terms, and may not say that something was done unless a run did it."""

import re

from skills.agent import prompt, tools
from skills.calls.titles import BUILTIN
from skills.models import Request, Run
from skills.trust import conversation

# These change nothing and send nothing but files, so they bear out no other claim.
ONLY_READ = [name for name in BUILTIN if re.match("(?:find|list|my|read|resolve|search|show)_", name)]
ONLY_READ += ["system_status", "tail_log", "team_stuck"]
GIVE_FILES = ["get_file", "run_report", "screen_capture"]
DEED = (
    "发送|发出|发给|发到|发过去|发了|转告|转达|转发|告诉|通知|提醒|催|创建|新建|建好|安排|预约|预[订定]|[约订]好|取消|删除|删掉"
    "|重启|执行|上传|保存|添加|更新|修改|改好|设置|设好|提交|登记|记住|记下|忘掉"
)
CHINESE_CLAIM = (
    r"(?:我|[那您你]?的?(?:消息|邮件|会议|日程|任务|提醒|文件|服务|记录|请假))?"
    rf"(?:都?已经?(?:成功)?(?:[帮为替给][你您])?(?:[把将给向][^，。,\n]{{1,20}}?)?(?:{DEED})(?![^，。,\n]{{0,4}}的)"
    rf"|(?:[帮为替][你您])(?:{DEED})[^，。,\n]{{0,12}}了|(?:{DEED})(?:好了|成功)|记[住下]了|发过去了)"
)
ENGLISH_DEED = (
    "sent|e-?mailed|forwarded|passed|told|notified|messaged|created|booked|scheduled|cancell?ed|deleted|removed"
    "|restarted|uploaded|saved|added|updated|set"
)
ENGLISH_CLAIM = (
    rf"(?:I(?: have|['’]ve)?(?: just| now| already| successfully)?"
    r"|(?:(?:the|your) )?(?:message|e-?mail|meeting|task|reminder|file|service)"
    rf"(?: has been| was)?(?: successfully)?) (?:{ENGLISH_DEED})\b"
)
# At the start of a clause, so that 张三已发送方案 and 还没有发送 are no claims.
CLAIM = re.compile(rf"(?:^|(?<=[，。！；,.!;—]))[ *✅]*({CHINESE_CLAIM}|{ENGLISH_CLAIM})", re.IGNORECASE | re.MULTILINE)
TO_ANOTHER = re.compile(
    r"[^，。！；,.!;\n]*?(?:(?:给|转告|告诉|通知)(?![你您])"
    r"|\b(?:sent|e-?mailed|forwarded|passed)\b[^,.!;\n]* to (?!you))",
    re.IGNORECASE,
)
RULES = [line.removeprefix("- ")[:60] for line in prompt.RULES.splitlines()]
NAMES = ["contact_id", *(each["function"]["name"] for each in tools.TOOLS), *(name for name in BUILTIN if "_" in name)]
OUR_NAMES = re.compile(rf"(?<![/\w])(?:{'|'.join(NAMES)})\b", re.ASCII)
ADMITS_FAILURE = re.compile(r"[没未不]|失败|无法|出错|\bnot\b|n['’]t\b|fail|unable", re.IGNORECASE)
ASKS_WHETHER = re.compile(r"了[吗么没嘛]|有没有|刚才|\b(?:did|have) you\b", re.IGNORECASE)


def require_fit(request: Request, answer: str, read: str) -> None:
    """Raises ValueError, in words for the model."""
    require_plain(request, answer, read)
    require_true(request, answer, read)


def require_plain(request: Request, answer: str, read: str) -> None:
    """A name is fine where a person would type it, or where it comes from what was asked, sent or found."""
    if any(rule in answer for rule in RULES) or '{"now":' in answer:
        raise ValueError("It repeats the instructions. Write just what the person should read.")
    if names := OUR_NAMES.findall(answer):
        given = "\n".join([request.text, read, *request.runs.values_list("result", flat=True)])
        if any(name not in given for name in names):
            raise ValueError("It names a tool, a shortcut or an argument. Say it in everyday words.")


def require_true(request: Request, answer: str, read: str) -> None:
    """Raises ValueError, in words for the model. It may repeat what stands in `read` or in a result."""
    if not (claims := CLAIM.findall(answer)):
        return
    deeds = request.runs.exclude(shortcut__in=ONLY_READ)
    last_tries = dict(deeds.order_by("pk").values_list("shortcut", "status"))
    if Run.Status.FAILED in last_tries.values() and not ADMITS_FAILURE.search(answer):
        raise ValueError("It said that something was done, and left out that a shortcut failed. Say what failed.")
    asked = conversation(request) if ASKS_WHETHER.search(request.text) else [request]
    done = list(Run.objects.filter(request__in=asked, status=Run.Status.DONE))
    quotable = "\n".join([read, *(run.result for run in done)])
    if any(run.shortcut not in ONLY_READ + GIVE_FILES for run in done) or all(each in quotable for each in claims):
        return
    # A file goes to the person who asked, and to nobody else.
    is_for_another = any(TO_ANOTHER.match(answer, claim.start(1)) for claim in CLAIM.finditer(answer))
    if any(run.file_names for run in done) and not is_for_another:
        return
    raise ValueError(
        "It said that something was done, but no shortcut has done it. "
        "Run the shortcut, or say that it has not been done."
    )
