import json
import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest
import yaml

from sandbox.scenario import BEIJING, ScenarioError, read_scenario
from sandbox.simulator import simulate

SCENARIOS = Path(__file__).parents[2] / "scenarios"
SMALL = """\
start: 2026-03-16 09:00
end: "2026-03-16 13:00"
policy: {work_hours_end: 19:00}
people:
  - {id: zhang, name: 张三, manager_notes: {long_term_observations: [细心, 守时]}}
events:
  - {at: "2026-03-16 09:00", item: {id: 7, title: 对账报表, owner: zhang, due: "2026-03-16 10:00"}}
"""


def moment(text):
    return datetime.fromisoformat(text).replace(tzinfo=BEIJING)


@pytest.mark.parametrize("path", sorted(SCENARIOS.rglob("*.yaml")), ids=lambda path: path.stem)
def test_each_example_scenario_goes_as_it_expects(db, path):
    wanted = yaml.safe_load(path.read_text(encoding="utf-8"))
    played = simulate(read_scenario(path))
    lines = [line for line in played if line.kind not in ("reply", "relay")]

    relays = [line for line in played if line.kind == "relay"]
    for line, (to, words, at) in zip(relays, wanted.get("relays", []), strict=True):
        assert (line.to, line.at, words in line.text) == (to, moment(at), True)
    assert sum(line.kind == "reply" for line in played) == sum("say" in event for event in wanted["events"])
    assert {line.about for line in lines} == set(wanted["expect"])
    for item, steps in wanted["expect"].items():
        got = [line for line in lines if line.about == item]
        assert [[line.kind, line.to] for line in got] == [step[:2] for step in steps]
        assert all(moment(step[2]) <= line.at <= moment(step[3]) for line, step in zip(got, steps, strict=True))
    for person, count in wanted.get("cards", {}).items():
        assert len({line.message for line in lines if line.to == person}) == count
    assert not [word for word in wanted.get("never_says", []) for line in lines if word in line.text]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_a_scenario_reads_the_same_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "small.yaml"
    path.write_bytes(SMALL.replace("\n", "\r\n").encode(encoding))

    scenario = read_scenario(path)

    assert (scenario.people[0].name, scenario.policy) == ("张三", {"work_hours_end": "19:00"})


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("policy:", "polcy:", "polcy: unknown key"),
        ("work_hours_end", "work_hour_end", "work_hour_end"),
        ("owner: zhang", "owner: nobody", "nobody"),
        ("name: 张三", "name: 张三, report_to: zhang", "report_to"),
        ("name: 张三", "name: 张三, timezone: Mars/Base", "Mars/Base"),
        ("03-16 13:00", "03-15 13:00", "`end` must come after `start`"),
        ('at: "2026-03-16', 'at: "2026-03-17', "not between"),
        ("03-16 10:00", "02-30 10:00", "due"),
        (SMALL, "", "not a YAML mapping"),
        ("people:", "people: [", "line"),
    ],
)
def test_a_faulty_scenario_is_refused_with_its_cause(db, tmp_path, old, new, cause):
    path = tmp_path / "faulty.yaml"
    path.write_text(SMALL.replace(old, new), encoding="utf-8")

    with pytest.raises(ScenarioError, match=cause):
        simulate(read_scenario(path))


def test_the_command_plays_what_it_can_and_uses_neither_the_users_data_nor_their_proxy(tmp_path):
    (tmp_path / "small.yaml").write_text(SMALL, encoding="utf-8")
    environment = os.environ | {"QINGHAI_HOME": str(tmp_path / "home"), "DATABASE_URL": ""}
    environment |= {"http_proxy": "http://127.0.0.1:9", "no_proxy": "", "NO_PROXY": ""}
    environment.pop("DJANGO_SETTINGS_MODULE")
    command = [sys.executable, SCENARIOS.parent / "manage.py", "simulate", "missing.yaml", "small.yaml", "--out", "out"]

    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)

    assert run.returncode == 1
    assert "missing.yaml" in run.stderr
    line = json.loads((tmp_path / "out" / "small.jsonl").read_text(encoding="utf-8"))
    assert (line["at"], line["to"], line["kind"], line["about"]) == ("2026-03-16T12:10:00+08:00", "zhang", "ask", "7")
    assert not list((tmp_path / "home").glob("*.sqlite3"))
