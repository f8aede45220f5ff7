"""Records what this checkout gives, after a deliberate change. Read the result with git diff."""

import argparse
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from released.scenarios import SCENARIOS
from released.snapshots import RECORDS, SECTIONS, read_record, take, write_record


def record(name, sections):
    """Rewrites some sections of a record, and prints which changed and which others differ."""
    with tempfile.TemporaryDirectory() as folder:
        now = take(SCENARIOS[name], Path(folder))
    if not (RECORDS / f"{name}.txt").exists():
        write_record(name, now)
        print(f"{name}: new")
        return
    before = read_record(name)
    write_record(name, before | {section: now[section] for section in sections})
    for section in SECTIONS:
        if now[section] != before[section]:
            print(f"{name}: {section}", "recorded" if section in sections else "DIFFER, and were left")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="+", metavar="SCENARIO", help='a name, or a pattern: "match/*"')
    parser.add_argument("--only", action="append", choices=SECTIONS, help="leave the other sections")
    given = parser.parse_args()
    for pattern in given.patterns:
        names = [name for name in SCENARIOS if fnmatch(name, pattern)]
        if not names:
            parser.error(f'no scenario is called "{pattern}"')
        for name in names:
            record(name, given.only or SECTIONS)


if __name__ == "__main__":
    main()
