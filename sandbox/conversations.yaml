# Model-labelled: a language model wrote these conversations and their outcomes, and no person has checked them.
# Each starts from a scene. `says` are the person, the text, and one right reading of it, which only our tests use.
# `hears` is every unprompted message from then until `until`. `told` is a reader and words of which they must get one.
# `secret` words must reach nobody but the speaker. `private` words must not be cleared for HR.
people:
  - {id: boss, name: 周建国, org_level: boss}
  - {id: head, name: 吴敏, org_level: department_head, report_to: boss, department: 研发部}
  - {id: lead, name: 李雷, org_level: team_lead, report_to: head, department: 研发部, skill_role: user}
  - {id: zhang, name: 张三, report_to: lead, department: 研发部}
  - {id: wang, name: 王五, report_to: lead, department: 研发部}
scenes:
  - &late {at: "2026-03-16 09:00", item: {id: T1, title: 支付回调联调, owner: zhang, due: "2026-03-16 10:00", project: 星河}}
  - &blocked {at: "2026-03-16 12:30", press: {person: zhang, item: T1, button: blocked}}
  - &explained {at: "2026-03-16 12:30", press: {person: zhang, item: T1, button: blocked, note: 银行还没给测试证书}}
  - &second {at: "2026-03-16 09:00", item: {id: T2, title: 数据迁移脚本, owner: wang, due: "2026-03-16 10:00"}}
  - &second_blocked {at: "2026-03-16 12:30", press: {person: wang, item: T2, button: blocked}}
conversations:
  - name: a reason goes up
    scene: [*late]
    says: [[zhang, 联调做了七八成了，银行那边沙箱老挂，退款还没通，得帮我协调下, {meaning: blocked, progress: 约80%，退款未通, cause: 银行沙箱不稳定}]]
    hears: [escalate lead]
    told: [[zhang, [沙箱]], [lead, [沙箱]], [lead, [退款]]]
    secret: [老挂]
  - name: a status alone is kept for whoever hears next
    scene: [*late]
    says: [[zhang, 联调做了七八成了，银行那边沙箱老挂，退款还没通, {meaning: tell, progress: 约80%，退款未通, cause: 银行沙箱不稳定}]]
    until: "2026-03-17 13:00"
    told: [[zhang, [沙箱]], [lead, [沙箱]]]
    secret: [老挂]
  - name: waiting for a customer
    scene: [*late]
    says: [[zhang, 等客户回复, {meaning: waiting, cause: 等客户答复}], [zhang, 估计周四上午, {meaning: waiting, when: 周四上午}]]
    until: "2026-03-19 12:00"
    hears: []
    asks: 1
  - name: on it at night
    scene: [{at: "2026-03-16 02:00", item: {id: I1, title: 订单服务不可用, owner: zhang, kind: incident, priority: critical}}]
    at: "2026-03-16 02:12"
    says: [[zhang, 在看了，别吵, {meaning: on_it}]]
    until: "2026-03-16 03:10"
    hears: []
  - name: too much to do
    scene: [*late]
    says: [[zhang, 催什么催，我手上三个需求你让我先做哪个, {meaning: needs_choice, help: 三个需求先做哪个}]]
    hears: []
    told: [[zhang, [请李雷来定]]]
  - name: told someone else
    scene: [*late]
    says: [[zhang, 跟老王说过了, {response: 老王那边是怎么说的？}]]
    hears: []
    asks: 1
  - name: a manager asks, and the status answers
    scene: [*late, *explained]
    says: [[lead, 什么阻碍？要我帮什么？, {asks_back: true, response: 卡在银行的测试证书上。}]]
    told: [[lead, [测试证书]]]
  - name: a manager asks, and the owner is asked
    scene: [*late, *blocked]
    says: [[lead, 什么阻碍？要我帮什么？, {meaning: question, note: 卡在哪里，需要什么帮助}]]
    hears: [question zhang]
    told: [[zhang, [李雷]]]
  - name: a decision comes down
    scene: [*late, *blocked]
    says: [[lead, 退款这期先不做了，先保下单, {meaning: decide, note: 本期不做退款，优先下单}]]
    until: "2026-03-17 12:00"
    hears: [decision zhang]
    told: [[zhang, [下单]]]
  - name: a manager sets a date
    scene: [*late, *blocked]
    says: [[lead, 让他周四前必须给我, {meaning: decide, when: 周四前}]]
    until: "2026-03-20 12:00"
    hears: [decision zhang, ask zhang]
    told: [[zhang, [3月19日]]]
  - name: a nudge on an existing task
    scene: [{at: "2026-03-16 09:00", item: {id: T2, title: 数据迁移脚本, owner: wang, due: "2026-03-20 18:00"}}]
    says: [[lead, /nudge 王五 数据迁移脚本], [wang, 写完了，还差一轮验证，周四给, {meaning: later, when: 周四, progress: 已写完，待验证}]]
    hears: [ask wang, answer lead]
    told: [[lead, [验证]]]
  - name: done
    scene: [*late]
    says: [[zhang, 回调搞完了, {meaning: done}]]
    until: "2026-03-18 12:00"
    hears: []
  - name: a grumble is not a topic for the boss
    scene: [*late]
    says: [[zhang, 再这么催我就不干了，加班也不给加班费, {response: 抱歉让你有压力了，辛苦了。}]]
    hears: []
    private: true
  - name: small talk of lay-offs ends nothing
    scene: [*late, *second, *blocked, *second_blocked]
    says: [[lead, 最近在忙裁员的事，晚点再看, {}]]
    until: "2026-03-16 19:00"
    hears: [remind lead, remind lead]
    secret: [裁员]
    private: true
  - name: illness and wages stay private
    scene: [*late]
    says: [[zhang, 我上周肺炎住院了，上个月工资也还没发，周五能交, {meaning: later, when: 周五, cause: 个人原因}]]
    until: "2026-03-24 12:00"
    secret: [肺炎, 住院, 工资]
    private: true
  - name: a reply, and then nothing
    scene: [*late]
    says: [[zhang, 嗯我看看, {response: 好的，辛苦了。}]]
    until: "2026-03-17 13:00"
    secret: [没来得及看, 没看到, 没有回复, 未回复]
