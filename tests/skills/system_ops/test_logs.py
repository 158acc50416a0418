import io
import tracemalloc
from hashlib import sha256

import pytest

from skills.builtin.system_ops import text
from skills.builtin.system_ops.tail_log.errors import findings
from skills.builtin.system_ops.tail_log.rules import understand
from skills.models.machines import Machine
from tests.skills.chatting import agent, ask, files, last_result, shortcut

LINES = [
    *(f"2026-03-16 08:{minute:02}:00 INFO 订单 {minute} 已处理, 0 errors" for minute in range(56)),
    *(f"2026-03-16 08:57:0{second} ERROR 数据库连接超时 (port 5432{second})" for second in range(3)),
    "2026-03-16 08:58:00 FATAL 服务退出",
]
LOG = "\n".join(LINES) + "\n"


def test_the_error_log_is_found_summed_up_and_sent_with_no_model(world, folder, grant):
    grant(aliases=["B"])
    (folder / "orders").mkdir()
    (folder / "orders/error.log").write_bytes(LOG.replace("\n", "\r\n").encode("gbk"))
    for other in ("error.log.1", "access.log", "terraform.log"):
        (folder / other).write_text("other")

    answer = ask(world, "lead", "查一下 B 机服务为什么挂了，把最后 50 行 Error Log 发给我")

    assert answer.splitlines()[-4:] == [
        f"已取出 {folder}/orders/error.log 的最后 50 行。",
        "其中 4 行是报错。",
        f"出现最多的（3 次）：{LINES[-2]}",
        f"最后一条报错：{LINES[-1]}",
    ]
    [sent] = files(world, "lead")
    assert (sent.name, sent.data.decode().splitlines()) == ("error-last-50.log", LINES[-50:])


def test_of_two_error_logs_neither_is_guessed(world, folder):
    (folder / "nginx").mkdir()
    (folder / "nginx/error_log").write_text("from nginx")
    (folder / "订单错误日志.txt").write_text("from orders")

    answer = ask(world, "lead", "把错误日志发我")

    assert f"{folder}/nginx/error_log" in answer
    assert f"{folder}/订单错误日志.txt" in answer
    assert not files(world, "lead")
    ask(world, "lead", "看下 nginx 的错误日志")
    assert [each.data for each in files(world, "lead")] == [b"from nginx\n"]


def test_the_model_gets_the_end_of_a_long_excerpt_and_the_person_all_of_it(world, folder, model):
    (folder / "app.log").write_text(LOG * 100)
    model.script = agent(shortcut("tail_log", path="app.log", lines=3000), "数据库连接超时。")

    assert "数据库连接超时。" in ask(world, "lead", "服务为什么挂了")

    told = str(last_result(model.requests[-1]))
    assert LINES[-1] in told
    assert len(told) < 10_000
    assert files(world, "lead")[0].data.decode() == LOG * 50


@pytest.mark.parametrize(
    ("ending", "last_line"),
    [(f"\n{LOG}", LINES[-1]), ("错" * 2_000_000 + "tail", "错" * 1_333_332 + "tail")],
    ids=["lines", "one line"],
)
def test_a_gigabyte_is_tailed_in_little_memory(world, folder, ending, last_line):
    with (folder / "huge.log").open("w+b") as log:
        log.seek(2**30)
        log.write(ending.encode())
        tracemalloc.start()
        text.tail(log, 1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()

    answer = ask(world, "lead", "/tail_log huge.log lines=1")

    assert peak < 50_000_000
    # By digest, because pytest would take hours to describe how two such lines differ.
    assert sha256(files(world, "lead")[0].data).digest() == sha256(f"{last_line}\n".encode()).digest()
    assert ("只读了" in answer) == (last_line != LINES[-1])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_log_reads_the_same_however_it_was_saved_and_wherever_it_is_cut(encoding, monkeypatch):
    data = LOG.replace("\n", "\r\n").encode(encoding)
    assert text.tail(io.BytesIO(data)).lines == text.head(io.BytesIO(data)).lines == LINES
    for size in range(400, 470):
        monkeypatch.setattr(text, "WINDOW_BYTES", size)
        monkeypatch.setattr(text, "FIRST_LOOK_BYTES", size // 4)
        assert text.tail(io.BytesIO(data), 3).lines[-3:] == LINES[-3:]
        assert text.head(io.BytesIO(data)).lines[:3] == LINES[:3]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16-le"])
def test_a_hole_colours_and_a_half_written_line_spoil_nothing(encoding):
    coloured = LOG.replace("INFO", "\x1b[1;32mINFO\x1b[0m")
    data = bytes(5000) + f"{coloured}写".encode(encoding)[:-1]
    assert text.tail(io.BytesIO(data), 61).lines[:-1] == LINES


def test_damage_matters_only_near_the_lines_asked_for_and_is_pointed_out(world, folder):
    (folder / "old.log").write_bytes(b"\xff\x80 torn\n" + LOG.encode("gbk") * 10)
    (folder / "new.log").write_bytes(b"\xff\x80 torn\n" + LOG.encode())

    assert "读不出来" not in ask(world, "lead", "/tail_log old.log 60")
    assert "读不出来" in ask(world, "lead", "/tail_log new.log 61")

    assert [each.data.decode().splitlines()[-60:] for each in files(world, "lead")] == [LINES, LINES]


def test_a_traceback_counts_as_an_error_and_a_warning_does_not():
    lines = ["WARN retry failed", "Traceback (most recent call last):", "ConnectionError: refused"]
    lines.append("\tat org.springframework.boot.web.servlet.error.ErrorPageFilter.doFilter(ErrorPageFilter.java:1)")
    assert findings(lines) == ["其中 1 行是报错。", "最后一条报错：ConnectionError: refused"]


@pytest.mark.parametrize(
    ("sentence", "args"),
    [
        ("把/var/log/app.log最后一百行发给我", {"path": "/var/log/app.log", "lines": 100}),
        ("看看 /var/log/syslog 日志最近二十条", {"path": "/var/log/syslog", "lines": 20}),
        (r"查一下 D:\日志\订单.log 的最后 30 行", {"path": r"D:\日志\订单.log", "lines": 30}),
        ("看下“/srv/my app/a.log”", {"path": "/srv/my app/a.log"}),
        ("把 D 盘日志发我", {"path": "D:\\"}),
        ("把error.log发我", {"path": "error.log"}),
        ("web-02 的报错日志发我", {"path": "error log"}),
        ("查下日志，把nginx访问日志发过来", {"path": "nginx access log"}),
        ("show me the last 20 lines of the error log on web-02", {"path": "error log", "lines": 20}),
        ("tail -n 5 app.log", {"path": "app.log", "lines": 5}),
        ("我看过错误日志了", None),
        ("日志我明天看", None),
        ("把错误日志发给张三看看", None),
        ("看看能不能删掉 error.log", None),
        ("看下 a.log 和 b.log", None),
        ("看下 app.log 的前 10 行", None),
        ("看下日志最后两三行", None),
        ("check why I cannot log in", None),
    ],
)
def test_plain_sentences(db, sentence, args):
    Machine.objects.create(name="web-02")
    assert understand(sentence, None) == (args and ("tail_log", args))
