"""A letter after a number may be a lab's qualifier or a unit."""

import pytest

from support import cli
from support.judging import PASS, REVIEW, Sheet

DIFFERENT = [
    *[("100 J", unit) for unit in ("cal", "kcal", "kJ", "Wh", "eV", "BTU", "ft-lb", "W", "kg", "kJ/kg", "€")],
    *[("100J", "cal"), ("100 EJ", "TWh"), ("100 B", "KiB"), ("100 B", "bits"), ("100 D", "weeks")],
    *[("100 H", "mH"), ("100 H", "min"), ("100 P", "cP")],
]
COMPARED = [
    *[("100 J", unit) for unit in ("", "J", "B", "mg/L", "µg/kg dry", "ppm", "NTU", "ug", "pCi/L", "BTU/lb")],
    *[("100 J", unit) for unit in ("CFU/100 mL", "mg per kg", "SU", "mM", "°C", "umhos/cm")],
    *[("100 B", "mg/L"), ("100 D", "ppb"), ("100 E", "ng/m3"), ("100 J-", "kg"), ("100 cal J", "cal")],
]


def test_calc_refuses_joules_beside_calories():
    run = cli("calc", "100 J", "120 cal")
    assert (run.returncode, run.stdout) == (2, "")
    assert "different units (J and cal)" in run.stderr
    assert "18.18%" in cli("calc", "100 J", "120").stdout
    assert "18.18%  = 20 mg/L" in cli("calc", "100 J", "120 mg/L").stdout


@pytest.mark.parametrize("name", ["q.xlsx", "q.csv"])
def test_the_partners_unit_decides(tmp_path, name):
    rows = []
    for cases, verdict in ((DIFFERENT, REVIEW), (COMPARED, PASS)):
        for coded, unit in cases:
            rows += [["S", coded, f"101 {unit}", verdict], ["S", f"101 {unit}", coded, verdict]]
    got, expected = Sheet(["ID", "First", "Second", "header"], *rows).judged(tmp_path / name)
    assert got == expected


@pytest.mark.parametrize(("unit", "verdict"), [("kcal", REVIEW), ("J", PASS), ("mg/L", PASS), ("kg", PASS)])
def test_a_header_decides_only_if_its_unit_measures_the_same(tmp_path, unit, verdict):
    a, b = f"First ({unit})", f"Second ({unit})"
    sheet = Sheet(["ID", a, b, "header"], ["S1", "100 J", 101, verdict], ["S2", 100, 101, PASS], a=a, b=b)
    got, expected = sheet.judged(tmp_path / "q.xlsx")
    assert got == expected
