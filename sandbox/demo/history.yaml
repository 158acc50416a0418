# A scenario for a made-up company. d01 to d15 are the last fifteen working days before today.
# What Qinghai finds by itself, in GitLab and Feishu, is in findings.py.
# Every matter ends closed, stalled, in the backlog or with a date next week, so none stirs when the waits shrink.
start: $d01 09:00
end: $now

people:
  - {id: zhou, name: 周建国, title: 总经理, org_level: boss}
  - {id: wu, name: 吴敏, title: 研发总监, org_level: department_head, report_to: zhou, department: 研发部}
  - {id: li, name: 李雷, title: 后端组长, org_level: team_lead, report_to: wu, department: 研发部}
  - {id: chen, name: 陈静, title: 客户端组长, org_level: team_lead, report_to: wu, department: 研发部}
  - {id: zhang, name: 张伟, title: 后端工程师, report_to: li, department: 研发部}
  - {id: he, name: 何俊, title: 运维工程师, report_to: li, department: 研发部}
  - {id: liu, name: 刘洋, title: iOS 工程师, report_to: chen, department: 研发部}
  - {id: sun, name: 孙悦, title: 市场总监, org_level: department_head, report_to: zhou, department: 市场部}
  - {id: zhao, name: 赵磊, title: 市场专员, report_to: sun, department: 市场部}
  - {id: lin, name: 林小雨, title: 设计师, report_to: sun, department: 市场部}
  - {id: zheng, name: 郑华, title: 财务经理, org_level: department_head, report_to: zhou, department: 财务部}
  - {id: huang, name: 黄婷, title: 会计, report_to: zheng, department: 财务部}
  # Namesakes, so that a message for 王芳 needs a question first.
  - {id: fang, name: 王芳, title: 品牌经理, report_to: sun, department: 市场部}
  - {id: wang, name: 王芳, title: 出纳, report_to: zheng, department: 财务部}
  - {id: xu, name: 徐丽, title: 人事经理, report_to: zhou}

events:
  # Old work that nobody chases until a manager says so.
  - {at: $d01 09:05, item: {id: RD-087, title: 下线旧版短信网关, owner: he, due: $long_ago}}
  - {at: $d01 09:05, item: {id: RD-092, title: 整理内部接口文档, owner: zhang, due: $long_ago}}
  - {at: $d01 09:05, item: {id: MK-031, title: 更新官网客户案例, owner: zhao, due: $long_ago}}

  # Asked once, and done.
  - {at: $d01 09:10, item: {id: RD-201, title: 订单导出支持按门店筛选, owner: zhang, due: $d01 10:00}}
  - {at: $d01 12:40, press: {person: zhang, item: RD-201, button: done}}
  - {at: $d01 14:05, item: {id: RD-201, state: done}}

  # A new date, kept.
  - {at: $d01 09:10, item: {id: MK-058, title: 新品发布会邀请函设计, owner: lin, due: $d01 14:00}}
  - {at: $d01 16:45, press: {person: lin, item: MK-058, button: later, until: $d03 18:00}}
  - {at: $d03 15:20, item: {id: MK-058, state: done}}

  # The whole ladder: asked, reminded, the team lead twice, then the head, who hands it on.
  - {at: $d01 09:10, item: {id: RD-204, title: 会员积分过期提醒, owner: liu, due: $d02 10:00}}
  - {at: $d04 09:40, press: {person: wu, item: RD-204, button: hand_to, by: zhang}}
  - {at: $d04 11:30, press: {person: zhang, item: RD-204, button: later, until: $d05 17:00}}
  - {at: $d05 16:10, item: {id: RD-204, state: done}}

  # Usually active, then nothing for three working days.
  - {at: $d01 09:10, item: {id: FI-039, title: 年度审计资料准备, owner: zheng, due: $next_week 18:00}}
  - {at: $d01 11:00, activity: {person: zheng, item: FI-039}}
  - {at: $d02 11:00, activity: {person: zheng, item: FI-039}}
  - {at: $d03 11:00, activity: {person: zheng, item: FI-039}}
  - {at: $d06 12:20, press: {person: zheng, item: "silence:zheng", button: done}}
  - {at: $d08 16:00, item: {id: FI-039, state: done}}

  # Blocked by a colleague in the same department.
  - {at: $d03 10:00, item: {id: RD-210, title: iOS 端接入新版支付接口, owner: liu, due: $d05 10:00}}
  - {at: $d05 13:15, press: {person: liu, item: RD-210, button: blocked, by: he}}
  - {at: $d05 15:50, press: {person: he, item: RD-210, button: done}}
  - {at: $d06 11:20, item: {id: RD-210, state: done}}

  # Blocked by another department, so the owner's manager approves first.
  - {at: $d04 10:00, item: {id: MK-063, title: 行业展会展位合同签署, owner: zhao, due: $d06 10:00, priority: high}}
  - {at: $d06 12:50, press: {person: zhao, item: MK-063, button: blocked, by: huang}}
  - {at: $d06 16:50, press: {person: sun, item: MK-063, button: approve}}
  - {at: $d07 09:50, press: {person: huang, item: MK-063, button: done}}
  - {at: $d07 15:30, item: {id: MK-063, state: done}}

  # An emergency at night. The owner sleeps through it, and the team lead does not.
  - {at: $d07 02:10, item: {id: INC-19, kind: incident, title: 支付回调大面积超时, owner: he, priority: critical}}
  - {at: $d07 03:16, press: {person: li, item: INC-19, button: take}}
  - {at: $d07 04:02, item: {id: INC-19, state: done}}

  # The team lead is on leave, and her delegate hears in her place.
  - {at: $d06 17:00, person: {id: chen, delegate: li, leave: [[$d08 00:00, $d10 23:00]]}}
  - {at: $d06 10:00, item: {id: RD-218, title: 修复 iPad 横屏下购物车错位, owner: liu, due: $d08 10:00}}
  - {at: $d09 11:10, press: {person: li, item: RD-218, button: take}}
  - {at: $d10 10:40, item: {id: RD-218, state: done}}

  # Someone who has switched messages off cannot be reached.
  - {at: $d08 09:30, person: {id: huang, interaction_policy: {allow_proactive_ping: false}}}
  - {at: $d08 09:35, item: {id: FI-044, title: 核对上月供应商对账单, owner: huang, due: $d09 10:00}}
  - {at: $d09 14:00, press: {person: zheng, item: FI-044, button: done}}
  - {at: $d09 14:30, item: {id: FI-044, state: done}}
  - {at: $d10 09:30, person: {id: huang, interaction_policy: {allow_proactive_ping: true}}}

  # Three new dates, and the manager is told.
  - {at: $d07 10:00, item: {id: RD-221, title: 订单库分表迁移方案, owner: zhang, due: $d08 14:00}}
  - {at: $d08 16:30, press: {person: zhang, item: RD-221, button: later, until: $d09 14:00}}
  - {at: $d09 16:40, press: {person: zhang, item: RD-221, button: later, until: $d11 10:00}}
  - {at: $d11 12:35, press: {person: zhang, item: RD-221, button: later, until: $d12 18:00}}
  - {at: $d12 17:30, item: {id: RD-221, state: done}}

  # A reply that touches on pay ends the conversation, and goes to the boss alone.
  - {at: $d09 10:00, item: {id: MK-070, title: 季度渠道投放复盘, owner: zhao, due: $d11 10:00}}
  - {at: $d11 13:05, say: {person: zhao, text: 说实话最近没什么状态，之前答应的调薪一直没有消息}}

  # Not theirs, so the manager is asked for help.
  - {at: $d10 10:00, item: {id: MK-072, title: 公众号年度认证续费, owner: lin, due: $d12 10:00}}
  - {at: $d12 12:30, press: {person: lin, item: MK-072, button: not_mine}}
  - {at: $d12 15:10, press: {person: sun, item: MK-072, button: dismiss}}

  # A manager asks before she decides.
  - {at: $d10 10:00, item: {id: MK-075, title: 品牌宣传片终审, owner: fang, due: $d13 10:00}}
  - {at: $d13 12:30, press: {person: fang, item: MK-075, button: blocked, note: 配乐的授权还没谈下来}}
  - {at: $d13 13:10, press: {person: sun, item: MK-075, button: question, note: 换一首曲库里的要多久？}}
  - {at: $d13 13:40, press: {person: fang, item: MK-075, button: tell, note: 重新剪辑要一天}}
  - {at: $d13 14:20, press: {person: sun, item: MK-075, button: decide, note: 那就换曲子, until: $d14 18:00}}
  - {at: $d14 16:00, item: {id: MK-075, state: done}}

  # Nobody answers, and it stalls.
  - {at: $d10 10:00, item: {id: RD-230, title: 备份恢复演练, owner: he, due: $d12 10:00}}

  # Late, but moving, so nobody is asked.
  - {at: $d11 10:00, item: {id: RD-233, title: 商品搜索结果缓存, owner: zhang, due: $d14 10:00}}
  - {at: $d14 09:40, activity: {person: zhang, item: RD-233}}
  - {at: $d14 17:20, item: {id: RD-233, state: done}}

  # Done by their word, though the source still says open.
  - {at: $d12 10:00, item: {id: FI-051, title: 提交增值税申报材料, owner: huang, due: $d14 10:00}}
  - {at: $d14 16:50, press: {person: huang, item: FI-051, button: done}}

  # Quiet until next week.
  - {at: $d12 10:00, item: {id: RD-236, kind: commitment, title: 给出客户端下季度排期, owner: chen, due: $d15 10:00}}
  - {at: $d15 14:20, press: {person: chen, item: RD-236, button: later, until: $next_week 18:00}}
