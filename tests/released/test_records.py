"""Each scenario gives what its file in records/ says: what release f2b6b22 gave, or a later correction."""

import difflib

import pytest
from released.scenarios import SCENARIOS
from released.snapshots import RECORDS, SECTIONS, read_record, take


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_gives_what_is_recorded(tmp_path, name):
    recorded, now = read_record(name), take(SCENARIOS[name], tmp_path)
    changed = [section for section in SECTIONS if now[section] != recorded[section]]
    if changed:
        lines = [f"{name} differs in its {', '.join(changed)}"]
        for section in changed:
            labels = f"recorded {section}", f"{section} now"
            lines += difflib.unified_diff(recorded[section], now[section], *labels, n=1, lineterm="")
        lines.append(f"If that is meant: python tests/released/record.py {name}")
        pytest.fail("\n".join(lines), pytrace=False)


def test_each_record_has_a_scenario():
    names = {path.relative_to(RECORDS).with_suffix("").as_posix() for path in RECORDS.rglob("*.txt")}
    assert names == SCENARIOS.keys()
