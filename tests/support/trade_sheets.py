"""Sheets drawn at random for the rules of labs and of finance teams, to be edited like the live sheets."""

from support.live_sheets import limit, sheet_of_values, value

TRADES = ["control", "spike", "bounds", "costs", "table", "bounds", "non-detects"]


def trade_sheet(random, trade):
    shape = "pair" if trade in ("control", "spike") else random.choice(["pair", "pair", "across", "lag"])
    sheet = sheet_of_values(random, shape)
    add_rule = {
        "control": _control,
        "spike": _spike,
        "bounds": _bounds,
        "costs": _costs,
        "table": _table,
        "non-detects": _non_detects,
    }[trade]
    sheet.options["missing"] = random.choice(["review", "skip", "zero"])
    sheet.options["nondetect"] = random.choice(["skip", "limit", "half"])
    sheet.options["fraction"] = random.random() < 0.2
    sheet.options["write"] = "functions" if random.random() < 0.15 else "formulas"
    add_rule(random, sheet)
    return sheet


def _add_bounds(random, sheet, low, high):
    kinds = [{"low": low, "high": high}, {"low": "Least", "high": "Most"}, {"low": "Least"}, {"high": high}]
    sheet.options |= random.choice([*kinds, {"limits": "Rules"}])
    sheet.editable["Least"] = limit([low, low + 5, f"{low}%", f"{low} to {high}"])
    sheet.editable["Most"] = limit([high, high - 5])
    sheet.rules = (("Site", "Low", "High"), ("N", low, high), ("S", "none", "Most"))
    sheet.retyped_rules = (low - 10, "none", "Least", None)


def _control(random, sheet):
    sheet.options["preset"] = "recovery"
    _add_bounds(random, sheet, 85, 115)


def _spike(random, sheet):
    sheet.options["added"] = "Spike"
    sheet.editable["Spike"] = lambda random: random.choice([2, 2.5, 3, 4, 4, 5, 0, None, "4", "n/a"])
    sheet.editable["Second"] = _spiked
    _add_bounds(random, sheet, 50, 125)


def _spiked(random):
    cell = value(random)
    return cell + 3 if isinstance(cell, float) else cell


def _add_amounts(random, sheet):
    sheet.editable["Gap"] = limit([0.5, 1, 2])
    sheet.editable["Cap"] = limit([1, 2, 3])
    sheet.options |= random.choice([{}, {"abs_limit": 1}, {"abs_limit": "Gap"}])
    sheet.options |= random.choice([{}, {"fail_over": 2}, {"fail_over": "Cap"}])


def _bounds(random, sheet):
    _add_bounds(random, sheet, random.choice([-10, 5]), 20)
    if "limits" in sheet.options and random.random() < 0.7:
        header, north, south = sheet.rules
        others = ("E", None, None, random.choice([None, 1]), 2)
        sheet.rules = ((*header, "Abs limit", "Fail over"), (*north, 0.5, 3), south, others)
        sheet.options["preset"] = "variance"
        return
    _add_amounts(random, sheet)
    sheet.options |= random.choice([{}, {}, {"limit": 15}, {"below": 10}, {"below": "5*Gap"}])


def _costs(random, sheet):
    sheet.editable["Kind"] = lambda random: random.choice(["Expense", "expense ", "Income", "Income", "Tax"])
    costs = random.choice(
        [["Kind=Expense"], ["Kind=Expense,Tax"], ["Kind!=Income"], ["S3", "S7"], "all", "none"]
    )
    sheet.options |= {"preset": "variance", "limit": 10, "costs": costs}
    sheet.options["fail_on"] = random.choice(["adverse", "adverse", "both"])
    _add_amounts(random, sheet)


def _table(random, sheet):
    sheet.editable["RL"] = limit([0.5, 1, 2])
    sheet.rules = (
        ("Site", "Limit", "Abs limit", "Below", "Fail over"),
        ("N", 10, "RL", "5*RL", "n/a"),
        ("S", random.choice(["none", None, 25]), random.choice([1, None, "2 x RL"]), None, 2),
        ("E", random.choice(["None", "10*RL"]), "none", None, random.choice([None, "3*RL"])),
    )
    sheet.retyped_rules = (30, "none", "20*RL", None)
    sheet.options |= {"limits": "Rules"} | random.choice([{}, {"limit": 15}, {"abs_limit": 0.5}])


def _non_detects(random, sheet):
    sheet.editable["MDL"] = limit([8, 10, 12])
    sheet.options |= {"limit": 15, "detection_limit": "MDL", "nondetect": random.choice(["limit", "half"])}
