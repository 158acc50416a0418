# Model-labelled: a language model wrote these remarks and their labels, and no person has checked them.
# Times are in Asia/Shanghai, working 09:00-19:00. A case with neither `promises` nor `kept` holds nothing.
# `promised` is what the speaker has open; `kept` names which of those the remark closes.
defaults:
  said_at: 2026-03-18 10:00  # a Wednesday
cases:
  plain:
    - {text: 我周五前把方案发出来, promises: [{what: 方案, when: 周五前, due: 2026-03-20 19:00}]}
    - {text: 好的，我明天下班前提交测试报告。, promises: [{what: 测试报告, when: 明天下班前, due: 2026-03-19 19:00}]}
    - {text: 收到 我今天下午把报价单发给客户, promises: [{what: 报价单, when: 今天下午, due: 2026-03-18 19:00}]}
    - {text: 下周一上午十点前我把排期发到群里, promises: [{what: 排期, when: 下周一上午十点前, due: 2026-03-23 10:00}]}
    - {text: 接口文档我后天补齐, promises: [{what: 接口文档, when: 后天, due: 2026-03-20 19:00}]}
    - {text: "@李雷 我今晚把登录页的 bug 修好", promises: [{what: 登录页的 bug, when: 今晚, due: 2026-03-18 23:59}]}
    - {text: 没问题，我保证月底前完成数据迁移, promises: [{what: 数据迁移, when: 月底前, due: 2026-03-31 19:00}]}
    - {text: 我这边3月25号前给出二季度预算, promises: [{what: 二季度预算, when: 3月25号前, due: 2026-03-25 19:00}]}
    - {text: 我两小时内把会议纪要整理好👌, promises: [{what: 会议纪要, when: 两小时内, due: 2026-03-18 12:00}]}
    - {text: 我最晚下周三出一版首页原型, promises: [{what: 首页原型, when: 下周三, due: 2026-03-25 19:00}]}
    - {text: 那我明天中午前把PPT改完发你, promises: [{what: PPT, when: 明天中午前, due: 2026-03-19 12:00}]}
    - text: 我明天把用例写完，周五前提交压测报告
      promises: [{what: 用例, when: 明天, due: 2026-03-19 19:00}, {what: 压测报告, when: 周五前, due: 2026-03-20 19:00}]
  loose:
    - {text: 供应商合同交给我吧，周五前搞定, promises: [{what: 供应商合同, when: 周五前, due: 2026-03-20 19:00}]}
    - {text: 原因找到了，是缓存没刷新。我今天下班前把补丁发出来, promises: [{what: 补丁, when: 今天下班前, due: 2026-03-18 19:00}]}
    - {text: 明天上午给你竞品分析, promises: [{what: 竞品分析, when: 明天上午, due: 2026-03-19 12:00}]}
    - {text: 退款那块我来跟，下周二前给大家一个结论, promises: [{what: 退款, when: 下周二前, due: 2026-03-24 19:00}]}
    - {text: 我明天联系物业把门禁权限开了, promises: [{what: 门禁权限, when: 明天, due: 2026-03-19 19:00}]}
    - {text: 我周五之前把仓库盘点做完，到时候叫你来复核, promises: [{what: 仓库盘点, when: 周五之前, due: 2026-03-20 19:00}]}
    - {text: 我三个工作日内答复法务的修改意见, promises: [{what: 法务的修改意见, when: 三个工作日内, due: 2026-03-23 19:00}]}
    - {text: 今天太赶，英文版说明书我明天翻译完, promises: [{what: 英文版说明书, when: 明天, due: 2026-03-19 19:00}]}
    - {text: 对账差异我本周内排查清楚, promises: [{what: 对账差异, when: 本周内, due: 2026-03-20 19:00}]}
    - {text: 我负责招标文件，20号前交, promises: [{what: 招标文件, when: 20号前, due: 2026-03-20 19:00}]}
    - {text: 我周五前把方案发出来，你那边数据什么时候给？, promises: [{what: 方案, when: 周五前, due: 2026-03-20 19:00}]}
    - {text: 行，灰度开关包在我身上，明天就有, promises: [{what: 灰度开关, when: 明天, due: 2026-03-19 19:00}]}
    - {text: 客户说"越快越好"，我明天把样品寄出去, promises: [{what: 样品, when: 明天, due: 2026-03-19 19:00}]}
    - {text: I'll send the rollout plan by Friday, promises: [{what: rollout plan, when: by Friday, due: 2026-03-20 19:00}]}
  restated:
    - {text: 抱歉，方案我改到下周一发, promised: [方案], promises: [{what: 方案, when: 下周一, due: 2026-03-23 19:00}]}
    - {text: 周四来不及了，我下周二把报表发出来, promised: [销售报表], promises: [{what: 报表, when: 下周二, due: 2026-03-24 19:00}]}
  action_item:
    - {text: 周五前提交方案, is_action_item: true, promises: [{what: 方案, when: 周五前, due: 2026-03-20 19:00}]}
    - {text: 负责在下周三前完成支付联调, is_action_item: true, promises: [{what: 支付联调, when: 下周三前, due: 2026-03-25 19:00}]}
    - {text: 整理客户名单（3月24日前）, is_action_item: true, promises: [{what: 客户名单, when: 3月24日前, due: 2026-03-24 19:00}]}
    - {text: 持续跟进客户反馈, is_action_item: true}
    - {text: 建议大家周五前提交周报, is_action_item: true}
    - {text: 周五前让王五提交方案, is_action_item: true}
  kept:
    - {text: 方案发出来了, promised: [方案], kept: [方案]}
    - {text: 我已经把测试报告提交了，请查收, promised: [测试报告, 排期], kept: [测试报告]}
    - {text: 报价单已发给客户, promised: [报价单], kept: [报价单]}
    - {text: 方案我刚发群里了，大家看下, promised: [支付方案], kept: [支付方案]}
    - {text: 折腾一上午，数据迁移总算搞定了, promised: [数据迁移], kept: [数据迁移]}
    - {text: 排期在这里 https://example.com/plan, promised: [排期], kept: [排期]}
  not_kept:
    - {text: 方案快写完了, promised: [方案]}
    - {text: 方案还没发, promised: [方案]}
    - {text: 方案发出来了吗, promised: [方案]}
    - {text: 王五的方案发出来了, promised: [方案]}
    - {text: 等方案发出来了再约评审, promised: [方案]}
    - {text: 方案写了一半, promised: [方案]}
    - {text: 周报发了, promised: [方案]}
  joke:
    - {text: 我明天就把全公司的代码重写完哈哈哈}
    - {text: 我周五前把方案发出来。开玩笑的}
    - {text: "我今晚把所有bug修完[狗头]"}
    - {text: 我明天把文档写完，才怪}
    - {text: 行行行，我今晚把三个月的需求都做完，满意了}
    - {text: 我明天把报告交了，然后就去火星定居}
  question:
    - {text: 我周五前把方案发出来可以吗}
    - {text: 我明天把合同发给你？}
    - {text: 要不我今天先把初稿发出来}
    - {text: 谁能周五前把方案发出来}
  hope:
    - {text: 我争取周五前把方案发出来}
    - {text: 希望我明天能把报告写完}
    - {text: 我应该明天能提交代码}
    - {text: 我想周五前把设计稿做完}
    - {text: 我尽量今天给你结果}
    - {text: 我明天把文档写完，悬}
  conditional:
    - {text: 如果数据明天到，我周五前把报表发出来}
    - {text: 顺利的话我明天把版本发出去}
    - {text: 等设计稿定了，我后天把页面做完}
    - {text: 你把账号给我，我明天就把环境配好}
  negation:
    - {text: 我周五前发不了方案}
    - {text: 我明天没法把报告交上去}
    - {text: 我可没说周五前把方案发出来}
    - {text: 我今天不发周报了}
  quotation:
    - {text: 张三说：我周五前把方案发出来}
    - {text: 他的原话是“我明天把合同寄出去”}
    - {text: 回复可以这么写：我明天把材料发给您}
  past:
    - {text: 我上周五把方案发出来了}
    - {text: 我今天把周报发了}
    - {text: 我本来周五前要把方案发出来的}
    - {text: 我今天改了三个页面}
  someone_else:
    - {text: 王五周五前把方案发出来}
    - {text: 我让小赵明天把合同发给你}
    - {text: "@张三 周五前把方案发给我"}
    - {text: 我们下周三上线新版本}
    - {text: 我同事明天把发票寄给你}
    - {text: 小赵明天给你报价}
    - {text: 你明天把数据发我，我来汇总}
  vague:
    - {text: 我尽快把方案发出来}
    - {text: 我下周一定把方案发出来}
    - {text: 我这两天把报告写完}
    - {text: 我周四或周五把排期发出来}
    - {text: 我每周五把周报发出来}
    - {text: 我周五后把文档补齐}
    - {text: 我明天弄一下}
  chatter:
    - {text: 早}
    - {text: 收到}
    - {text: "+1"}
    - {text: 中午吃什么}
    - {text: 我明天请假，有事打电话}
    - {text: 我下周二出差去深圳}
    - {text: 我今天在家办公}
    - {text: 我下午三点有个会}
    - {text: 我晚一点到}
    - {text: 我明天给大家带奶茶}
    - {text: 我周六去修车}
    - {text: 我今晚把这部剧看完}
    - {text: 明天上午十点开周会，别迟到}
    - {text: 今天下午三点发版，大家注意}
    - {text: 周五团建，记得报名}
    - {text: 测试环境又挂了}
    - {text: 我看一下}
    - {text: 我这边复现不了}
    - {text: 我觉得这个方案挺好}
    - {text: 我补充一点，接口要加限流}
    - {text: 我提两点意见}
    - {text: 我今天在写迁移脚本}
    - {text: 我今天有点发烧}
    - {text: 这个需求是谁提的}
    - {text: 链接打不开，给个权限}
    - {text: 辛苦大家，这次上线很顺利}
    - {text: 欢迎新同学加入🎉}
    - {text: 3号会议室的投影坏了}
    - {text: 我的电脑今天更新系统，卡死了}
    - {text: 客户明天下午到公司}
    - {text: 下班前记得关空调}
    - {text: 昨天的日志我看过了，没有异常}
    - {text: 月底前报销单要交到财务}
    - {text: 我把你拉进项目群了}
    - {text: 今天的周报模板换了，我发群里了}
    - {text: 明天降温，多穿点}
    - {text: 我周五下午不在，评审改期吧}
    - {text: 这周转化率涨了两个点}
    - {text: 我同意，就按第二个来}
    - {text: "https://example.com/dashboard"}
