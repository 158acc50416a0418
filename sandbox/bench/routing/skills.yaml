# Sixty invented company skills for measuring the router; model-written, for the model-labelled cases beside this file.
- name: expense_submit
  description: 提交费用报销单。员工垫付了交通、住宿、餐饮等费用，需要填写金额、上传票据并发起报销时使用。
  routing_hints:
    task_type: expense_submission
    strong_markers: [提交报销, 申请报销, 我要报销, 费用报销, 填报销单]
    strong_ordered_pairs: [[提交, 报销], [发起, 报销], [垫付, 报销]]
    weak_markers: [报销, 垫付, 垫了, 报账, 打车费, 餐费, 住宿费, 小票]
    negative_markers: [进度, 到账, 到哪了, 医保]
- name: expense_status
  description: 查询已提交报销单的审批进度、退回原因和打款时间。员工想知道报销款何时到账时使用。
  routing_hints:
    task_type: expense_status
    strong_markers: [报销进度, 报销状态, 报销到账, 报销被退回, 报销审批]
    strong_ordered_pairs: [[报销, 到哪], [报销, 到账], [报销, 批了], [报销, 驳回]]
    weak_markers: [报销, 到账, 打款, 进度, 驳回, 退回, 没下来]
    negative_markers: [我要报销, 供应商]
- name: invoice_verify
  description: 查验收到的增值税发票的真伪，并检查是否作废、红冲或重复入账。需要确认一张发票是否有效时使用。
  routing_hints:
    task_type: invoice_verification
    strong_markers: [发票查验, 发票验真, 发票真伪, 验发票, 发票查重]
    strong_ordered_pairs: [[发票, 真假], [查验, 发票], [发票, 重复]]
    weak_markers: [发票, 真的, 假票, 作废, 红冲, 校验码, 验一下]
    negative_markers: [开票申请, 抬头]
- name: invoice_issue
  description: 申请向客户开具增值税专用发票或普通发票，也可申请重开。销售或商务需要给客户开票时使用。
  routing_hints:
    task_type: invoice_issuing
    strong_markers: [开票申请, 申请开票, 给客户开票, 开具发票, 重开发票]
    strong_ordered_pairs: [[客户, 开票], [开, 专票], [开, 普票]]
    weak_markers: [开票, 发票, 专票, 普票, 税率, 客户]
    negative_markers: [真伪, 查验, 公司税号]
- name: company_billing_info
  description: 提供本公司的发票抬头、纳税人识别号、注册地址和开户行账号。商家给我们开票或对方需要汇款信息时使用。
  routing_hints:
    task_type: billing_information
    strong_markers: [发票抬头, 公司税号, 开票信息, 纳税人识别号, 开票资料]
    strong_ordered_pairs: [[公司, 税号], [公司, 抬头], [公司, 开户行]]
    weak_markers: [抬头, 税号, 开户行, 对公账户, 公司全称, 信用代码]
    negative_markers: [开票申请]
- name: cash_advance
  description: 申请员工借款或备用金，并登记归还。因公需要事先从公司预支款项时使用。
  routing_hints:
    task_type: cash_advance
    strong_markers: [备用金, 员工借款, 借款申请, 预支, 借支]
    strong_ordered_pairs: [[申请, 借款], [归还, 借款]]
    weak_markers: [借钱, 借款, 先支, 还款, 周转]
    requires_primary_marker: true
- name: budget_query
  description: 查询部门或项目的预算总额、已用金额和剩余额度。安排支出前确认预算是否充足时使用。
  routing_hints:
    task_type: budget_query
    strong_markers: [预算余额, 剩余预算, 部门预算, 预算执行, 项目预算]
    strong_ordered_pairs: [[预算, 还剩], [预算, 用了], [查询, 预算]]
    weak_markers: [预算, 经费, 额度, 超支, 花了多少, 还剩]
- name: vendor_payment
  description: 发起对公付款申请，按合同向供应商支付预付款、货款或尾款。需要公司账户给外部单位付款时使用。
  routing_hints:
    task_type: vendor_payment
    strong_markers: [付款申请, 对公付款, 供应商付款, 支付货款, 请款]
    strong_ordered_pairs: [[供应商, 付款], [付, 尾款], [供应商, 打款]]
    weak_markers: [付款, 打款, 货款, 尾款, 预付款, 结账, 转账]
    negative_markers: [报销, 回款]
- name: receivable_check
  description: 查询客户的某笔款项是否到账，以及未付金额和逾期天数。销售确认回款或准备催款时使用。
  routing_hints:
    task_type: receivable_check
    strong_markers: [客户回款, 应收账款, 回款查询, 客户欠款, 回款认领]
    strong_ordered_pairs: [[客户, 到账], [客户, 打款], [客户, 欠]]
    weak_markers: [回款, 到账, 欠款, 逾期, 催款, 收到钱, 账期]
    negative_markers: [报销, 工资]
- name: exchange_rate
  description: Looks up the company's monthly accounting exchange rates and converts amounts between currencies. Use when a foreign-currency amount has to be expressed in CNY or the other way round.
  routing_hints:
    task_type: currency_conversion
    strong_markers: [exchange rate, currency conversion, 汇率, 外币折算]
    strong_ordered_pairs: [[convert, CNY], [美元, 人民币], [欧元, 人民币]]
    weak_markers: [USD, EUR, RMB, dollars, 美元, 美金, 欧元, 日元, 换算]
- name: leave_request
  description: 提交年假、病假、事假、婚假、产假或调休申请。员工需要休假或撤销已请的假时使用。
  routing_hints:
    task_type: leave_request
    strong_markers: [请假, 休假申请, 申请调休, 请病假, 请年假, 销假]
    strong_ordered_pairs: [[请, 天假], [请, 事假], [申请, 年假]]
    weak_markers: [休假, 调休, 病假, 事假, 休息, 不舒服, 来不了]
    negative_markers: [余额, 还剩, 还有几天]
- name: leave_balance
  description: 查询本人年假、调休和带薪病假的剩余天数及有效期。想知道还有多少假可用时使用。
  routing_hints:
    task_type: leave_balance
    strong_markers: [假期余额, 年假余额, 剩余年假, 调休余额]
    strong_ordered_pairs: [[年假, 还剩], [年假, 几天], [调休, 多少], [年假, 过期]]
    weak_markers: [年假, 调休, 还剩, 几天假, 清零, 余额]
    negative_markers: [我要请假]
- name: attendance_fix
  description: 处理漏打卡、迟到误判等考勤异常，提交补卡申请。打卡记录与实际出勤不符时使用。
  routing_hints:
    task_type: attendance_correction
    strong_markers: [补卡, 漏打卡, 考勤异常, 忘记打卡, 考勤申诉]
    strong_ordered_pairs: [[忘, 打卡], [打卡, 失败]]
    weak_markers: [打卡, 考勤, 缺卡, 迟到, 早退, 旷工, 签到]
    negative_markers: [门禁卡, 饭卡]
- name: overtime_request
  description: 申报工作日、周末或节假日加班，并选择折算调休或加班费。加班前申请或事后补登记时使用。
  routing_hints:
    task_type: overtime_request
    strong_markers: [加班申请, 申请加班, 加班登记, 报加班, 加班单]
    strong_ordered_pairs: [[登记, 加班], [加班, 小时]]
    weak_markers: [加班, 加班费, 通宵, 周末上班, 值班]
    negative_markers: [打车, 报销]
- name: payslip_query
  description: 查询本人每月工资条，解释应发、实发、奖金、个税和各项扣款。对工资金额有疑问时使用。
  routing_hints:
    task_type: payslip_query
    strong_markers: [工资条, 工资单, 薪资明细, 工资明细, 实发工资]
    strong_ordered_pairs: [[工资, 扣], [工资, 少了], [查, 工资]]
    weak_markers: [工资, 薪水, 到手, 个税, 奖金, 扣款, 发薪]
    negative_markers: [收入证明]
- name: social_insurance
  description: 查询社保和住房公积金的缴纳基数与记录，指导办理转移和提取。涉及五险一金的问题时使用。
  routing_hints:
    task_type: social_insurance
    strong_markers: [社保, 公积金, 五险一金, 缴费基数]
    strong_ordered_pairs: [[公积金, 提取], [社保, 转移]]
    weak_markers: [医保, 养老保险, 断缴, 基数, 生育津贴, 参保]
    negative_markers: [商业保险, 补充医疗]
- name: employment_certificate
  description: 开具在职证明或收入证明，支持中英文版本。员工办理签证、贷款、落户等需要单位证明时使用。
  routing_hints:
    task_type: employment_certificate
    strong_markers: [在职证明, 收入证明, 工作证明, employment certificate]
    strong_ordered_pairs: [[开, 证明], [签证, 证明], [贷款, 证明]]
    weak_markers: [证明, 签证, 房贷, 落户, 在职]
- name: referral_submit
  description: 向在招岗位内部推荐候选人，并查询内推进展和奖金。员工想推荐朋友或前同事来公司时使用。
  routing_hints:
    task_type: employee_referral
    strong_markers: [内推, 内部推荐, 推荐候选人, 伯乐奖]
    strong_ordered_pairs: [[推荐, 朋友], [推荐, 简历], [朋友, 岗位]]
    weak_markers: [推荐, 简历, 朋友, 前同事, 同学, 岗位]
    negative_markers: [招聘需求]
- name: headcount_request
  description: 提交招聘需求，申请新增或替补编制。部门负责人需要招正式员工或实习生时使用。
  routing_hints:
    task_type: hiring_request
    strong_markers: [招聘需求, 申请编制, 新增HC, 增员申请, 用人需求]
    strong_ordered_pairs: [[申请, HC], [部门, 招], [招, 实习生]]
    weak_markers: [招人, 招聘, 编制, HC, 缺人, 人手, 补人]
    negative_markers: [内推]
- name: resignation_process
  description: 发起离职申请，说明通知期、工作交接和离职手续。员工决定离开公司时使用。
  routing_hints:
    task_type: resignation
    strong_markers: [离职申请, 辞职, 离职手续, 离职流程, 提离职]
    strong_ordered_pairs: [[办理, 离职], [离职, 交接]]
    weak_markers: [离职, 不干了, 交接, 最后工作日, 跳槽]
    requires_primary_marker: true
- name: training_enroll
  description: 浏览公司内部培训课程并报名，查看必修课和学分完成情况。员工想参加培训或学习某项技能时使用。
- name: medical_claim
  description: 申请公司补充医疗商业保险理赔，说明保障范围和所需材料。员工或子女看病、住院后申请赔付时使用。
  routing_hints:
    task_type: medical_insurance_claim
    strong_markers: [补充医疗, 商业保险, 保险理赔, 商保, 医药费报销]
    strong_ordered_pairs: [[看病, 报销], [住院, 理赔], [门诊, 报销]]
    weak_markers: [理赔, 看病, 医院, 门诊, 住院, 药费, 保险]
    negative_markers: [体检, 请假]
- name: health_checkup
  description: 预约或改期年度员工体检，选择体检机构和套餐，查看体检报告是否已出。家属自费体检也可通过本技能办理。
- name: travel_request
  description: 提交出差申请，填写目的地、起止日期和事由。出差前需要获得审批时使用，不负责订票。
  routing_hints:
    task_type: travel_approval
    strong_markers: [出差申请, 申请出差, 出差单, 出差审批]
    strong_ordered_pairs: [[出差, 申请], [提, 出差], [出差, 延长]]
    weak_markers: [出差, 外地, 差旅, 驻场, 跑一趟]
    negative_markers: [机票, 酒店, 报销, 标准]
- name: travel_booking
  description: 通过公司商旅平台预订、改签或退订机票、火车票和酒店。出差需要安排交通和住宿时使用。
  routing_hints:
    task_type: travel_booking
    strong_markers: [订机票, 订酒店, 订火车票, 改签, 退票, book a flight]
    strong_ordered_pairs: [[订, 机票], [订, 酒店], [买, 高铁]]
    weak_markers: [机票, 航班, 高铁, 酒店, 飞机, 宾馆, 车票, hotel]
    negative_markers: [报销, 标准]
- name: travel_policy
  description: 解答差旅标准，包括各城市住宿上限、舱位等级和每日出差补贴。想确认某项差旅花费是否合规时使用。
  routing_hints:
    task_type: travel_policy
    strong_markers: [差旅标准, 住宿标准, 出差补贴, 差旅政策, 差标]
    strong_ordered_pairs: [[出差, 标准], [酒店, 上限], [出差, 补助]]
    weak_markers: [标准, 超标, 上限, 补贴, 餐补, 一等座, 商务舱]
    negative_markers: [改签, 退票]
- name: office_supplies
  description: 领用笔、本子、打印纸、电池等日常办公用品。需要从行政库存领取文具耗材时使用。
  routing_hints:
    task_type: office_supplies
    strong_markers: [办公用品, 领文具, 文具领用, 耗材领用]
    strong_ordered_pairs: [[领, 笔], [领, 纸], [领, 本子]]
    weak_markers: [文具, 签字笔, 打印纸, 电池, 便利贴, 订书机, 文件夹, 领用]
    negative_markers: [电脑, 采购]
- name: visitor_register
  description: 登记来访人员并生成访客通行码。有客户、面试者或合作方要进入办公楼时使用。
  routing_hints:
    task_type: visitor_registration
    strong_markers: [访客登记, 访客预约, 访客码, 来访登记]
    strong_ordered_pairs: [[客户, 来访], [登记, 访客], [来公司, 登记]]
    weak_markers: [访客, 来访, 客人, 前台, 进楼, 通行码, 参观]
- name: badge_replace
  description: 挂失或补办工牌，处理门禁卡失效和楼层门禁开通。工牌丢失、损坏或刷不开门时使用。
  routing_hints:
    task_type: badge_service
    strong_markers: [补办工牌, 工牌挂失, 门禁卡, 门禁权限, 工卡]
    strong_ordered_pairs: [[工牌, 丢], [门禁, 刷不]]
    weak_markers: [工牌, 门禁, 胸卡, 刷卡, 挂失, 刷不开]
    negative_markers: [考勤, 访客]
- name: facility_repair
  description: 报修办公区的空调、照明、桌椅、门窗和水电设施。办公环境出现损坏或故障、需要物业上门时使用。
  routing_hints:
    task_type: facility_repair
    strong_markers: [物业报修, 设施报修, 空调报修, 办公室维修]
    strong_ordered_pairs: [[空调, 坏], [灯, 不亮], [椅子, 坏]]
    weak_markers: [报修, 空调, 漏水, 灯, 椅子, 厕所, 插座, 饮水机, 坏了]
    negative_markers: [电脑, 打印机]
- name: parking_permit
  description: 申请或续费园区员工停车月卡，变更登记的车牌号。员工开车上班需要车位时使用。
- name: courier_send
  description: 使用公司月结账号寄送公务快递，预约上门取件并查询物流。需要寄合同、样品等物品时使用。
  routing_hints:
    task_type: courier
    strong_markers: [寄快递, 寄件, 发快递, 上门取件, 快递单号]
    strong_ordered_pairs: [[寄, 合同], [寄, 样品], [快递, 到哪]]
    weak_markers: [快递, 顺丰, 邮寄, 包裹, 闪送, 月结, 寄]
- name: canteen_menu
  description: 查看员工食堂的每日菜单和供餐时间，查询饭卡余额。想知道食堂吃什么、几点开饭时使用。
- name: shuttle_bus
  description: 查询公司通勤班车的线路、站点和发车时刻。员工上下班想乘坐班车时使用。
- name: password_reset
  description: 重置公司统一登录账号的密码、解锁账号或重新绑定二次验证。忘记密码或账号被锁时使用。
  routing_hints:
    task_type: account_recovery
    strong_markers: [重置密码, 忘记密码, 账号解锁, 密码过期, reset password]
    strong_ordered_pairs: [[密码, 忘], [账号, 锁], [forgot, password]]
    weak_markers: [密码, 登不上, 登录不了, 验证码, 二次验证, MFA, locked]
    negative_markers: [wifi, 无线]
- name: vpn_access
  description: Sets up and troubleshoots the company VPN. Use when an employee needs to reach the internal network from home or on the road, or the VPN client fails to connect.
  routing_hints:
    task_type: vpn_support
    strong_markers: [VPN, remote access, 远程接入, 连内网]
    strong_ordered_pairs: [[在家, 内网], [home, intranet]]
    weak_markers: [内网, 远程办公, 居家, 连不上, intranet, remote, tunnel]
- name: office_wifi
  description: 提供办公室无线网络和访客 Wi-Fi 的连接方法，受理断网、网速慢等问题。在办公室上不了网时使用。
  routing_hints:
    task_type: office_network
    strong_markers: [wifi, Wi-Fi, 无线网, 办公网络, 网络故障]
    strong_ordered_pairs: [[办公室, 网], [网, 很慢]]
    weak_markers: [断网, 网速, 没网, 上不了网, 信号, 网线, 掉线]
    negative_markers: [VPN, 在家]
- name: device_request
  description: 申领、更换或借用笔记本电脑、显示器、键鼠等 IT 设备。需要新设备或旧设备到期换新时使用。
  routing_hints:
    task_type: device_request
    strong_markers: [申请电脑, 设备申领, 申请显示器, 换电脑, 借用设备]
    strong_ordered_pairs: [[申请, 笔记本], [领, 鼠标], [借, 电脑]]
    weak_markers: [电脑, 显示器, 键盘, 鼠标, 扩展坞, MacBook, 换新]
    negative_markers: [维修, 蓝屏]
- name: device_repair
  description: 为出现故障的办公电脑或打印机创建 IT 维修工单。设备无法开机、蓝屏、进水或卡纸时使用。
  routing_hints:
    task_type: device_repair
    strong_markers: [电脑报修, 电脑维修, 修电脑, 蓝屏, 打印机故障]
    strong_ordered_pairs: [[电脑, 坏], [电脑, 开不了], [打印机, 卡纸]]
    weak_markers: [电脑, 笔记本, 打印机, 黑屏, 死机, 进水, 坏了, 报修]
    negative_markers: [空调, 申领]
- name: software_license
  description: Requests or renews a licence for paid software such as Office, Adobe, Figma or JetBrains. Use when an employee needs a seat or an activation has expired.
  routing_hints:
    task_type: software_license
    strong_markers: [software license, software licence, 软件授权, 正版软件, 激活码]
    strong_ordered_pairs: [[renew, license], [申请, 软件], [授权, 到期]]
    weak_markers: [license, seat, Office, Adobe, Figma, JetBrains, 激活, 许可证, 正版]
- name: system_permission
  description: 申请 ERP、CRM、OA 等业务系统的角色和数据权限。能登录系统但看不到某个模块或无权操作时使用。
  routing_hints:
    task_type: system_permission
    strong_markers: [申请权限, 开通权限, 系统权限, 权限申请]
    strong_ordered_pairs: [[ERP, 权限], [CRM, 权限], [开, 权限]]
    weak_markers: [权限, 无权, 看不到, 角色, ERP, OA, 授权]
    negative_markers: [门禁, 代码仓库, GitLab]
- name: security_report
  description: 向信息安全团队报告钓鱼邮件、病毒、账号被盗或数据泄露。发现可疑情况或误点可疑链接时使用。
  routing_hints:
    task_type: security_incident
    strong_markers: [钓鱼邮件, 安全事件, 数据泄露, 账号被盗, 中病毒, phishing]
    strong_ordered_pairs: [[可疑, 邮件], [点了, 链接]]
    weak_markers: [可疑, 诈骗, 病毒, 木马, 泄密, 异地登录, 勒索]
- name: lead_register
  description: 在 CRM 中报备新的销售线索或客户，并检查是否与其他销售撞单。接触到新的潜在客户时使用。
  routing_hints:
    task_type: lead_registration
    strong_markers: [客户报备, 录入线索, 新建客户, 线索登记, 撞单]
    strong_ordered_pairs: [[录入, 客户], [报备, 客户], [新, 线索]]
    weak_markers: [线索, 商机, 新客户, 意向, 报备, CRM, 潜在客户]
    negative_markers: [权限]
- name: quote_create
  description: 按产品、数量和标准价目表生成客户报价单。客户询价、需要正式报价时使用。
  routing_hints:
    task_type: quotation
    strong_markers: [报价单, 生成报价, 做报价, 客户询价]
    strong_ordered_pairs: [[客户, 报价], [出, 报价]]
    weak_markers: [报价, 价格, 多少钱, 价目表, 单价, quote]
    negative_markers: [折扣审批, 特价, 供应商]
- name: discount_approval
  description: 为低于标准价格的订单申请特价或折扣审批。客户要求的优惠超出销售本人权限时使用。
  routing_hints:
    task_type: discount_approval
    strong_markers: [折扣审批, 特价申请, 申请折扣, 价格特批]
    strong_ordered_pairs: [[申请, 优惠], [客户, 折扣], [折, 审批]]
    weak_markers: [折扣, 打折, 优惠, 降价, 便宜, 砍价, 让利]
- name: customer_complaint
  description: 登记客户对产品质量或服务的投诉，并升级给售后负责人处理。客户表达不满或要求退换、赔偿时使用。
  routing_hints:
    task_type: customer_complaint
    strong_markers: [客户投诉, 客诉, 投诉登记, 售后升级]
    strong_ordered_pairs: [[客户, 不满], [客户, 退货], [客户, 投诉]]
    weak_markers: [投诉, 不满意, 退货, 赔偿, 售后, 抱怨, 质量问题]
- name: contract_review
  description: 将合同或协议提交法务审核，识别条款风险。使用对方版本或修改了标准条款、签署前需要把关时使用。
  routing_hints:
    task_type: contract_review
    strong_markers: [合同审核, 审合同, 法务审核, 合同评审, contract review]
    strong_ordered_pairs: [[法务, 合同], [合同, 风险], [协议, 审]]
    weak_markers: [合同, 条款, 法务, 违约金, 协议, 把关, 风险]
    negative_markers: [模板, 盖章]
- name: contract_template
  description: 提供法务认可的标准合同模板，包括保密协议、销售合同、采购合同和劳务协议。需要起草新合同时使用。
  routing_hints:
    task_type: contract_template
    strong_markers: [合同模板, 协议模板, 合同范本, 标准合同, NDA template]
    strong_ordered_pairs: [[合同, 模板], [协议, 模板], [起草, 合同]]
    weak_markers: [模板, 范本, 保密协议, NDA, 空白合同, 样本]
    negative_markers: [PPT, 盖章]
- name: seal_request
  description: 申请使用公章、合同章或法人章，包括电子签章和印章外借。材料需要加盖公司印章时使用。
  routing_hints:
    task_type: seal_request
    strong_markers: [用印, 盖章, 公章, 合同章, 法人章]
    strong_ordered_pairs: [[盖, 章], [借, 印章]]
    weak_markers: [印章, 电子章, 骑缝章, 签章, 鲜章]
    requires_primary_marker: true
- name: ip_filing
  description: 提交专利、商标或软件著作权的申请需求，并查询办理进度。有技术方案或品牌名称需要知识产权保护时使用。
- name: purchase_request
  description: 提交采购申请，购买公司库存中没有的物资或外部服务。需要采购部门询价下单时使用。
  routing_hints:
    task_type: purchase_request
    strong_markers: [采购申请, 申请采购, 请购, 提采购]
    strong_ordered_pairs: [[需要, 采购], [申请, 购买], [买, 一批]]
    weak_markers: [采购, 购买, 买, 添置, 下单, 物资]
    negative_markers: [到货, 进度, 机票]
- name: purchase_tracking
  description: 查询采购订单的下单、发货和到货情况。已提交采购申请、想知道东西何时送到时使用。
  routing_hints:
    task_type: purchase_tracking
    strong_markers: [采购进度, 采购订单, 到货时间, 采购单状态]
    strong_ordered_pairs: [[采购, 到货], [采购, 到哪], [供应商, 发货]]
    weak_markers: [到货, 发货, 交期, 采购, PO, 还没到, 入库]
    negative_markers: [报销, 寄快递]
- name: supplier_onboarding
  description: 办理新供应商准入，收集营业执照、资质和银行信息并建档。首次与某家供应商合作前使用。
  routing_hints:
    task_type: supplier_onboarding
    strong_markers: [供应商准入, 新增供应商, 供应商入库, 供应商建档]
    strong_ordered_pairs: [[新, 供应商], [供应商, 资质]]
    weak_markers: [供应商, 厂家, 资质, 准入, 建档, 服务商]
    negative_markers: [付款, 发货]
- name: brand_assets
  description: 提供公司标志、标准色、字体、PPT 模板等官方品牌素材及使用规范。制作对外材料需要现成素材时使用。
  routing_hints:
    task_type: brand_assets
    strong_markers: [公司logo, 品牌素材, PPT模板, 品牌规范, VI手册]
    strong_ordered_pairs: [[公司, logo], [品牌, 色]]
    weak_markers: [logo, 标志, 色值, 字体, 矢量图, 素材, 母版]
    negative_markers: [合同, 设计需求]
- name: design_request
  description: 向市场部设计组提交海报、横幅、宣传册等物料的设计需求。需要设计师制作新的视觉物料时使用。
  routing_hints:
    task_type: design_request
    strong_markers: [设计需求, 设计海报, 做海报, 物料设计, 设计排期]
    strong_ordered_pairs: [[做, 海报], [设计, 宣传册], [做, banner]]
    weak_markers: [海报, 设计师, 易拉宝, banner, 做图, 封面, 美工, 展板]
- name: gift_request
  description: 申领公司定制礼品和周边，用于客户拜访、节日馈赠或市场活动。可查看礼品库存和每人限额。
- name: repo_access
  description: Grants access to a GitLab repository or group, or creates a new repository. Use when an engineer cannot clone, push or merge because of missing rights.
  routing_hints:
    task_type: repository_access
    strong_markers: [repo access, GitLab, 代码仓库, 仓库权限, new repository]
    strong_ordered_pairs: [[access, repo], [代码, 权限], [新建, 仓库]]
    weak_markers: [repo, git, clone, push, maintainer, 代码库, 拉代码]
- name: release_request
  description: Files a production release or rollback request for change approval and checks release windows and freezes. Use before shipping a version to production.
  routing_hints:
    task_type: release_approval
    strong_markers: [release request, change request, 上线申请, 发布申请, 发版, 封网]
    strong_ordered_pairs: [[deploy, production], [申请, 上线], [发布, 生产]]
    weak_markers: [release, rollback, hotfix, freeze, 上线, 回滚, 灰度, 发布窗口]
- name: bug_report
  description: 向研发团队提交公司产品的缺陷，记录复现步骤、版本和严重程度。发现产品功能异常时使用。
  routing_hints:
    task_type: bug_report
    strong_markers: [提bug, 提交缺陷, 缺陷单, 报bug, report a bug]
    strong_ordered_pairs: [[提, bug], [发现, bug], [页面, 报错]]
    weak_markers: [bug, 缺陷, 闪退, 报错, 白屏, 复现, 没反应, 崩溃]
    negative_markers: [电脑, 投诉]
- name: test_environment
  description: Reserves, extends or releases a staging or test environment. Use when a team needs an isolated place for integration testing, load testing or a demo.
