"""Whether a text gives the model any ground for calling it delicate.

That word sends a notice to the boss, or holds a matter for a manager's approval, and a weak model gives it at random.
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


def may_be_sensitive(text: str) -> bool:
    return bool(PAY_OR_DISMISSAL.search(text))


def may_need_approval(text: str) -> bool:
    return bool(PEOPLE_OR_BUDGET.search(text))
