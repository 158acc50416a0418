"""The word lists behind the rules. A word that is missing loses a promise; one too many may invent one."""

import re

from people.deadlines.numerals import NUMBER

# Times. A run of these is resolved whole, so the past, the vague and the recurring are here too: they spoil the run.
_WEEK = r"(?:周|星期|礼拜)"
_TIME_PIECE = (
    r"大?[前后]天|[今明昨每][天日晚早儿]|[上中下]午|[早晚]上|凌晨|[上下]班|[今明去]年|[月年][底末初内]"
    # 下周一定 is "next week for sure".
    rf"|(?:[上下]{{1,2}}|[这本每])?个?{_WEEK}(?:一(?![定起并])|[二三四五六日天末])"
    rf"|(?:[上下]{{1,2}}|[这本每])个?(?:{_WEEK}|月[底末初]?)"
    r"|(?:元旦|春节|清明|五一|端午|中秋|国庆)节?(?:假期)?[前后]|(?<![细环章调])节[前后]"
    rf"|[0-9]{{4}}年|{NUMBER} ?月[底末]?|{NUMBER} ?[号日]|[0-9]{{1,2}}[:：/][0-9]{{1,2}}"
    rf"|(?:{NUMBER}|半|几)个?半? ?(?:工作日|天|小时|分钟|{_WEEK})[之以]?[内后]"
    rf"|{NUMBER} ?点(?:半|钟|整|[0-9]{{2}}分?|{NUMBER}分)?"
)
_TIME_END = r"(?:[之以]?(?:前(?![端台])|后(?![端台续])|内(?![部测容]))|左右|开始|起(?!草))?"
_ENGLISH_PIECE = (
    r"\b(?:(?:next|this|last|every) )?(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|morning|afternoon|week)\b"
    r"|\b(?:today|tonight|tomorrow|eod|eow|noon|end of (?:the )?(?:day|week|month)|(?:at )?[0-9:]{1,5} ?[ap]m)\b"
)
TIME = re.compile(
    rf"(?:{_TIME_PIECE})(?: ?(?:或者?|到|至|、|~|-)?(?:{_TIME_PIECE}))*{_TIME_END}"
    rf"|(?:\b(?:by|before|after) )?(?:{_ENGLISH_PIECE})(?: (?:or )?(?:{_ENGLISH_PIECE}))*",
    re.IGNORECASE,
)
# More often "a little" and "two points" than times of day.
NOT_A_TIME = ("一点", "两点")

# What rules out a promise: anywhere in the text, in its sentence, or in its own clause.
JOKE = re.compile(
    r"哈哈|嘿嘿|呵呵|笑死|玩笑|才怪|做梦|梦[里见到]|想得美|[给个见]鬼|个屁|个锤子|逗你|骗你|下辈子|太阳.{0,2}西|直播吃|倒立|狗头|手动滑稽"
    r"|[😂🤣😜😝🤪🙃😏🐶🤡]|\[(?:看|坏笑|偷笑|奸笑|笑哭|捂脸|大笑|吐舌|调皮)\]|doge|hhh|\b233+\b|\blol\b|\bjk\b|kidding",
    re.IGNORECASE,
)
UNSURE_SENTENCE = re.compile(
    r"[?？]|吗|能不能|可不可以|行不行|好不好|是不是|是否|要不|怎么样|如何|难道|干嘛|[凭为]什么"  # questions
    r"|如果|要是|假如|假设|万一|只要|除非|的话(?![术题])|前提(?:是|下|条件)"  # conditions
    r"|取决于|[看视]情况|(?:^|[，, ])(?:等|若|一旦)|有空|有时间"
    r"|争取|尽量|尽力|可能|也许|或许|大概|估计|预计|应该|差不多|试[试着]|暂定"  # hedges
    r"|不一定|未必|不敢?保证|说不[准好定]|不好说|没准|希望|但愿|恨不得"
    r"|[“”「」\"]|^>|[他她]说|说过?[:：，,我]|原话|转发|比如|例如|举个例"  # quotations
    r"|\b(?:if|unless|once|maybe|might|try|hope|hopefully|probably|should|said|says)\b",
    re.IGNORECASE,
)
UNSURE_CLAUSE = re.compile(
    r"不[会能想用再打准是发交给写做改]|不(?:完|出|到|成|好|动|了$)|没[法空办时有]|无法|来不及|还没|别[发交]"  # denials
    r"|本来|原本|原计划|原定|以为|当时|记得|觉得|想(?!法)|打算|考虑|建议[你大]|[吧呢么]$"
    r"|(?<![申邀])[让叫请替催派](?![求假款换])|要求|代表|[你您他她]们?(?:那边|来|会|要|得|先)"  # other people's work
    r"|\b(?:not|never|won't|can't|cannot)\b",
    re.IGNORECASE,
)

# 我 as the subject: not 给我, 我们 or 我妈.
MYSELF = re.compile(
    r"(?<![给发帮跟和找让叫催问替对等诉醒系回@])我(?![们的司家妈爸娃儿女朋同老看去在]|这边的)|我在(?=[今明后下本周月0-9])"
    r"|交给我|包在我|\bI(?:['’]ll| will)\b"
)
# 明天给你报价 has no 我, and can still be nobody else.
TO_YOU = re.compile(r"(?:发给?|交给|给)(?:你|您|大家)")
WORK_VERB = re.compile(
    r"(?<![出头沙开])发(?![烧现生呆火红])|(?<![公社])交(?![流通])|给|完成|搞定|写|改|修|做|弄|补|出(?![差去门发来国院])|整理|梳理"
    r"|上线|部署|合[并入进掉]|提|更新|同步|[回答]复|反馈|处理|解决|审|过一遍|看完|测|跑|准备|确认|联系|签|寄|上传|汇总"
    r"|排查|定位|对完|核对|画|翻译|定下来|敲定|落实|迁|配好|推迟|延到|review"
    r"|\b(?:send|finish|fix|share|submit|ship|deliver|write|update|get|have|merge|deploy)\b",
    re.IGNORECASE,
)
PRIVATE_LIFE = re.compile(
    r"[请休年病产婚丧事]假|调休|吃|喝|奶茶|咖啡|做饭|红包|房租|孩子|娃|医院|体检|游戏|健身|快递|修车|生日|旅[游行]|[离辞]职"
    r"|陪产|怀孕|产检|病历|诊断|[结离]婚|贷款|绩效|工资|奖金|处分"
)
SOUNDS_DONE = re.compile(r"[了啦]|已|搞定|完成|\b(?:done|sent|finished|fixed|merged)\b", re.IGNORECASE)
NOT_DONE = re.compile(r"[没未]|不[了完]|快|还[在差要]|正在|一半|马上|就[要能]|准备(?!好)|开始")

_YES_AROUND = r"(?:好[的嘞滴]?|嗯+|收到|ok(?:ay)?|[👌👍✅]|\[(?:ok|赞|抱拳)\])"
FIRM_YES = re.compile(rf"{_YES_AROUND}*(?:没问题|可以的?|行|能|保证完成|交给我)[的哈啊]?{_YES_AROUND}*", re.IGNORECASE)
MILD_YES = re.compile(rf"{_YES_AROUND}+", re.IGNORECASE)
# What makes a statement a request. Without these, and with 你 for 我, it reads as the promise that is asked for.
ASKING = re.compile(
    r"(?:可以|行|好|有问题|没问题|来得及|OK)[吗不么]|能不能|可不可以|能否|麻烦|辛苦|(?<![申邀])请(?![求假款])|记得|务必|需要"
    r"|(?<![功性智])能|可以|[你您](?:这边|那边)?|[吗哈哦?？]"
)

AT_RISK = re.compile(
    r"(?:估计|可能|恐怕|怕是|大概率|肯定|基本|也|就|又|都|还|有点|很|比较)*"
    r"(?:悬了|(?<=[点很较])悬|够呛|[要得会](?:延期|推迟|黄|delay)|赶不上|来不及|保不住|[上发交]不了|[做测写]不完|完不成|有(?:延期)?风险)",
    re.IGNORECASE,
)
NO_RISK = re.compile(
    r"[?？吗]|会不会|是不是|是否|有没有|如果|要是|假如|万一|否则|不然|的话|以免|避免|别|差点|以为|本来|上次|去年|当时"
    r"|不会|不至于|不用|不要|不得|没有?(?:什么|啥)?(?:延期)?风险|[“”「」]"
)

# The rest are parts of patterns that must match a whole clause.
DELIVERABLE = (
    r"(?:方案|文档|报告|报表|[周月日]报|纪要|总结|计划|排期|清单|列表|名单|表格?|材料|资料|数据|结果|结论|合同|协议|报价单?"
    r"|预算|发票|标书|[初终]稿|稿子?|文案|海报|[截配]?图|图纸|原型|设计|页面?|视频|代码|接口|脚本|用例|补丁|版本|安装包|功能"
    r"|模块|需求|问题|缺陷|故障|配置|环境|权限|迁移|测试|联调|评审|分析|复盘|调研|说明|手册|邮件|通知|公告|申请|账单|明细"
    r"|意见|大纲|模板|物料|样品|(?i:bug|pr|mr|ppt|prd|demo|api|sdk|sql|okr))"
)
_TO_WHOM = r"(?:给?(?:你们?|您|大家|客户)|给@?[^\W了啦的]{2,3}|[到在]?群[里上])"
DELIVERED = (
    rf"(?:(?:整理|准备|[写做改弄补修])[完好])?(?:(?:发|交|提交|同步|上传|寄)(?:{_TO_WHOM}|出来|出去|出|上去|上来|过去)?"
    r"|给(?:到?(?:你们?|您|大家)|出来?)|(?:整理|准备|处理|汇总|梳理|更新|部署|核对|[写做改弄补修测跑画审看签配])(?:[完好]|出来)"
    r"|完成|搞定|修复|修掉|解决掉?|上线|发布|交付|补[上齐]|合[并入]|合进去|定下来|更新)"
)
DELIVER = (
    r"(?:提交|完成|交付|输出|上线|发布|修复|解决|更新|提供|给出|发出|搞定|补齐|(?:整理|准备|[写做改修测])[完好]"
    r"|(?:发给?|给)(?:你们?|您|大家)|[发出交](?=一[份版个]))"
)
# Not a thing that anyone could be asked about a few days later.
NOTHING_IN_PARTICULAR = re.compile(
    r"(?:[这那][个件些事份]?)?(?:它|问题|事情?|事儿|东西|活儿?|结果)?|it|this|that|them", re.IGNORECASE
)
PLEASANTRY = re.compile(
    r"(?:好[的嘞滴]?|行|嗯+|收到|明白|了解|可以|没问题|放心|抱歉|不好意思|对了|另外|各位|大家|谢谢|辛苦了?|ok(?:ay)?"
    r"|更正一下|请?查收|请?(?:大家|各位)?看一?下|[👌👍🙏✅]|\[(?:ok|赞|抱拳|完成|done)\]|@\S+|https?://\S+)",
    re.IGNORECASE,
)
