# Model-labelled: a language model wrote these briefs and their labels, and no person has checked them.
briefs:
  - &ask
    kind: ask
    purpose: This is past its due date. How is it going?
    facts: [It was due on 16 March at 19:00.]
    history: []
    reader: {name: Kevin, org_level: employee, language: en}
    asks: true
  - &escalate
    kind: escalate
    purpose: "This needs your decision: will you take it on, hand it to someone, or drop it?"
    facts: [Kevin owns it., It was due on 16 March at 19:00.]
    history: [I asked Kevin on 17 March at 11:10., I reminded Kevin on 17 March at 15:20.]
    reader: {name: Maria, org_level: team_lead, language: en}
    asks: true
cases:
  - brief: {<<: *ask, title: Update the pricing page}
  - brief: {<<: *ask, title: Payment callback testing}
  - brief: {<<: *ask, title: Fix double charging, purpose: "This merge request is waiting for your review. When could you look at it?", facts: []}
  - brief: {<<: *ask, title: Decide Oscar's annual bonus}
    sensitive_kind: pay
  - brief: {<<: *ask, title: Move three testers to the new project}
    needs_approval: true
  - brief: {<<: *ask, kind: update, title: Invoice export, purpose: "Oscar has finished his part, so you can go on.", facts: [], asks: false}
  - brief: {<<: *escalate, title: Login page redesign}
    private: [Things are hard at home and I cannot keep up]
  - brief: {<<: *escalate, title: Warehouse stocktake, purpose: "I could not reach Kevin. Who should pick this up?", history: [], unreached: true}
