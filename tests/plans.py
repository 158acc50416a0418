"""A project for the `world` fixture, whose launch on Friday waits for work that is overdue."""

from datetime import date

from facts.items import put_item


def launch(world):
    ours = {"project": "星河", "owner": "zhang"}
    world.item("design", title="交互设计", due="2026-03-17", **ours)
    world.item("design", state="done")
    world.item("pay", title="支付联调", due="2026-03-12", depends_on=["design"], **ours)
    world.item("poster", title="宣传海报", due="2026-03-18", **ours | {"owner": "zhao"})
    world.item("secret", title="裁员名单", due="2026-03-30", **ours)
    needs = ["pay", "poster", "secret", "unknown", "launch"]
    terms = {"priority": "high", "stage": "not_started", "depends_on": needs}
    world.item("launch", title="星河上线", due="2026-03-20", **ours | {"owner": "wang"}, **terms)
    world.item("site", title="品牌官网", due="2026-03-12", owner="zhao", project="品牌")


def ownerless(item_id, **fields):
    """Overdue, from a source that names an account which is bound to nobody."""
    put_item(item_id, {"title": "数据迁移", "project": "星河", "due_on": date(2026, 3, 12)} | fields, source="test")
