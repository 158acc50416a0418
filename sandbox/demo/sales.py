"""A made-up shop's orders, and a report on them."""

import random
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

from django.utils import timezone

from skills.models.office import DataSource, Report

ORDERS_A_DAY = {"华东": 14, "华南": 10, "华北": 7, "西南": 4}
PRICES = {"智能门锁": 1299.0, "摄像头": 349.5, "网关": 499.0, "传感器套装": 268.8}
WEEKDAYS = (0.9, 1.0, 1.1, 1.2, 1.4, 0.8, 0.6)
DAYS_BACK = 100
SQL = """\
SELECT day AS 日期, region AS 地区, COUNT(*) AS 订单数, SUM(quantity) AS 件数, ROUND(SUM(quantity * price), 2) AS 销售额
FROM orders
WHERE day >= :start AND day < :end
GROUP BY day, region
ORDER BY day, 销售额 DESC"""


def add_sales_report(folder: Path) -> None:
    """Calling it again moves the orders up to date."""
    path, today = folder.resolve() / "sales.sqlite3", timezone.localdate()
    days = [today + timedelta(days=n) for n in range(-DAYS_BACK, 1)]
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DROP TABLE IF EXISTS orders")
        database.execute("CREATE TABLE orders (day TEXT, region TEXT, product TEXT, quantity INTEGER, price REAL)")
        database.executemany("INSERT INTO orders VALUES (?, ?, ?, ?, ?)", (row for day in days for row in _orders(day)))
    source, _ = DataSource.objects.update_or_create(name="销售库", defaults={"kind": "sqlite", "database": str(path)})
    chart = {"value_column": "销售额", "axis_column": "日期", "series_column": "地区"}
    about = {"description": "每天各地区的订单数和销售额", "source": source, "sql": SQL, "is_for_everyone": True}
    Report.objects.get_or_create(name="销售报表", defaults=about | chart)


def _orders(day: date) -> Iterator[tuple[str, str, str, int, float]]:
    chance = random.Random(day.toordinal())
    for region, usual in ORDERS_A_DAY.items():
        for _ in range(round(usual * WEEKDAYS[day.weekday()] * chance.uniform(2.6, 3.4))):
            product = chance.choice(list(PRICES))
            yield str(day), region, product, chance.randint(1, 3), PRICES[product]
