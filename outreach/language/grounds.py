"""Whether a text gives the model any ground for calling it delicate, or the work done.

Such a word sends a notice to the boss, holds a matter for approval or closes it, and a weak model gives it at random.
These lists are far too wide to judge by. They only rule out a text that touches on nothing of the kind.
"""

import re

PAY_OR_DISMISSAL = re.compile(
    r"[薪酬奖钱赔扣涨]|工资|绩效|待遇|收入|补[偿贴助]|期权|股[票权份]|提成|加班费|社保|公积金|年终|[多少]拿|白干|[0-9一二两三四五六七八九十][千万块kw]"
    r"|[辞裁炒赶逼岗]|开[除掉了]|被开|离[职开]|解[雇聘除约]|[劝清]退|优化|毕业|名单|走人|[让叫要请][^，。]{1,4}走|滚|合同|续签|试用|转正"
    r"|仲裁|饭碗|不要我|不用来|别来|不干|淘汰|编制|去留|n\s*\+\s*[0-9]"
    r"|[$€£¥]|(?<![a-z])(?:(?:un|under)?pa(?:y|id|ying)|pay(?:check|cheque|slip)|salar\w+|wages?|bonus\w*|raises?|rise"
    r"|compensat\w+|money|earn\w*|equity|stock|overtime|commission"
    r"|fir(?:e|ed|ing)|sack\w*|la(?:y|id|ying)\W?offs?"
    r"|dismiss\w*|terminat\w+|redundan\w+|severance|let(?:ting)?(?: \w+)? go"
    r"|jobs?|contracts?|probation|resign\w*|quit\w*"
    r"|headcount|(?:push|forc|manag)\w+(?: \w+)? out|downsiz\w+|restructur\w+|offboard\w*|pip)(?![a-z])",
    re.IGNORECASE,
)
PEOPLE_OR_BUDGET = re.compile(
    r"(?<![回联协微])调(?![试用研优查])|[借招岗钱费款万]|预算|资金|拨|采购|成本|人[手员力事]|[个名两三四五]人|编制|支援|绩效|考核|处分|晋升|组织"
    r"|[$€£¥]|(?<![a-z])(?:budget|fund|cost|spend|money|purchas|mov(?:e|ing)|transfer|staff|people|personnel|headcount"
    r"|hir(?:e|ing)|reassign|realloc|borrow|lend|second|promot|reorg)",
    re.IGNORECASE,
)
WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
TO_COME = (
    r"(?<![说证声表注写])明[天日早晚儿]|后天|(?<![一等])下个?(?:周|星期|礼拜|月)"
    r"|(?:[天日时钟周节年][以之]?[后内]|班前|底前)(?![^，。,]*[了的])"
    r"|(?:(?<!上)(?:周|星期|礼拜)[一二三四五六日天末]|今[天晚]|月底|[0-9]+[号点])(?![^，。,]*[了过已的])"
    r"|马上|[待等过]一?会|稍后|晚一?点|回头|再给我|还[得要需]|预计|争取|尽快|打算|即将|我会|就[能要]"
    r"|(?<![很真挺])快要?(?=.?[完好])|过[两几]天"
    r"|['’]ll\b|\b(?:will|shall|going to|gonna|about to|should (?:be|have)|(?:plan|hope|aim)(?:n?ing)? to|expect|eta"
    r"|almost|nearly|in (?:an?|\d+|two|three|a few) (?:minute|hour|day|week)s?"
    r"|(?:(?:done|finished|ready) )?"
    rf"(?:soon|shortly|tomorrow|tonight|next \w+|by (?:{WEEKDAY}|the end|end of|eod|noon)))\b"
)
DENIAL = r"没(?!.{0,2}问题)|未|不[是归]我|找错|\bnot\b|n['’]t\b|\bwrong person\b"
# What follows one of these, to the end of its clause, has not happened.
NOT_YET = re.compile(rf"(?:{TO_COME}|{DENIAL})[^，。！？；,.!?;\n]*", re.IGNORECASE)
ONLY_HEARD = re.compile(
    r"(?:好的|收到|知道了|了解|明白|谢谢|嗯|ok|okay|noted|got it|thanks|thank you|[\s,.!，。！])+", re.IGNORECASE
)
PAST = re.compile(
    r"[了已啦咗]|完[成毕]|搞定|\b(?:(?!need)[a-z]{2,}ed|done|did|sent|went|gave|made|wrote|built|live|complete|already)\b",
    re.IGNORECASE,
)


def may_be_done(text: str) -> bool:
    """Not if it only says that we were heard, nor if it promises, denies or asks and tells of nothing that happened."""
    if ONLY_HEARD.fullmatch(text):
        return False
    rest = NOT_YET.sub("", text)
    return (rest == text and not re.search("[?？]", text)) or bool(PAST.search(rest))


def may_be_sensitive(text: str) -> bool:
    return bool(PAY_OR_DISMISSAL.search(text))


def may_need_approval(text: str) -> bool:
    return bool(PEOPLE_OR_BUDGET.search(text))
