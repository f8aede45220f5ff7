"""These name the two columns that are no measure, and the verdicts."""

CHECK, NOTE = "check", "note"
PASS, FAIL, REVIEW = "PASS", "FAIL", "REVIEW"
