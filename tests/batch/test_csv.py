import pytest

from pctdiff import WorkbookError
from support import findings
from support.books import annotate, column, load, rows

LINES = ["ID|Gebühr|First|Second|Note", "007|1|1234.5|1300|=1+1", "12|2|0.25|0.75|+41 79"]


def write(tmp_path, text, encoding="utf-8", name="q.csv"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    ("delimiter", "mark", "end"), [(",", ".", "\n"), (";", ",", "\r\n"), ("\t", ",", "\r"), ("|", ".", "\n")]
)
def test_any_common_spelling(tmp_path, encoding, delimiter, mark, end):
    text = end.join(LINES).replace("|", delimiter).replace(".", mark)
    output, _ = annotate(write(tmp_path, text, encoding), add="absdiff")
    assert output.endswith("q.annotated.xlsx")
    assert rows(output) == [
        ["ID", "Gebühr", "First", "Second", "Note", "Abs diff"],
        ["007", 1, 1234.5, 1300, "=1+1", 65.5],
        ["12", 2, 0.25, 0.75, "+41 79", 0.5],
    ]
    assert load(output, stored=False)["E2"].data_type == "s"


def test_titles_and_a_declared_delimiter(tmp_path):
    output, report = annotate(write(tmp_path, "sep=;\nResults, March\n\nFirst;Second\n1.234,5;1.300\n"))
    assert (report.header_row, load(output)["C4"].value, report.warnings) == (3, 65.5, ())
    assert not findings(output)


@pytest.mark.parametrize(("encoding", "name"), [("mac_roman", "Größe"), ("cp866", "Первый")])
def test_a_rare_code_page_gives_a_warning_and_is_read_once_it_is_named(tmp_path, encoding, name):
    source = write(tmp_path, f"Name,First,Second\n{name},1,2\n", encoding)
    assert [warning.code for warning in annotate(source)[1].warnings] == ["encoding"]
    assert column(annotate(source, encoding=encoding, force=True)[0], "A") == [name]


def test_an_undecided_mark_follows_the_delimiter_and_is_said(tmp_path):
    output, report = annotate(write(tmp_path, "First;Second\n1,250;1,500\n"))
    assert column(output, "C") == [0.25]
    assert "--decimal '.'" in report.warnings[0]


def test_bare_numbers_decide_the_mark_for_those_with_units(tmp_path):
    output, report = annotate(write(tmp_path, "First\tSecond\n1.300 kg\t1.400 kg\n2,5\t3\n"))
    assert (column(output, "C"), report.warnings) == ([100, 0.5], ())


def test_long_identifiers_keep_their_digits(tmp_path):
    output, _ = annotate(write(tmp_path, "Code,Well,First,Second\n12345678901234567890,1E5,1,2\n"))
    assert rows(output)[1][:2] == ["12345678901234567890", "1E5"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('First,Second\n1,2\n"3,4\n5,6\n', "line 3 opens a quote"),
        ("First,Second\n1,2\n1,234.5,1300\n", "row 3 has more fields"),
        ("", "empty"), ("First,Second\n", "no data"), ("a\0b\0\0c,,,,,,,,,,,,,,,,,,,,", "not text"),
    ],
)  # fmt: skip
def test_a_broken_file_is_refused(tmp_path, text, words):
    with pytest.raises(WorkbookError, match=words):
        annotate(write(tmp_path, text))


def test_in_place_is_refused(tmp_path):
    with pytest.raises(WorkbookError, match="text file cannot hold"):
        annotate(write(tmp_path, "First,Second\n1,2\n"), in_place=True)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Gebühren", "cp1252"), ("Łódź żółć, śruba", "cp1250"), ("5 µg/L at 4 °C", "cp1252")],
)
def test_accents_come_through_unasked(tmp_path, name, encoding):
    output, report = annotate(write(tmp_path, f"Name;First;Second\n{name};1;2\n", encoding))
    assert column(output, "A") == [name]
    assert (
        f"read as {encoding}. If letters look wrong, name its encoding with --encoding" in report.warnings[0]
    )


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_no_mark_and_hardly_a_letter(tmp_path, encoding):
    assert column(annotate(write(tmp_path, "1,2\n90,110\n", encoding), a="A", b="B")[0], "C") == [20]


def test_the_encoding_can_be_named(tmp_path):
    source = write(tmp_path, "Name,First,Second\nş,1,2\n", "cp1254")
    output, report = annotate(source, encoding="Windows-1254")
    assert (column(output, "A"), report.warnings) == (["ş"], ())
    for encoding, words in (("utf-8", "q.csv: it is not utf-8 text"), ("rot13", "no encoding 'rot13'")):
        with pytest.raises(WorkbookError, match=words):
            annotate(source, encoding=encoding, force=True)


def test_leading_spaces_are_kept_but_padding_before_a_quote_is_not(tmp_path):
    text = 'Line, First, Second\n  Rent, 90, "1,110.5"\n"a, ""b""", 1, 2\n'
    assert [row[:3] for row in rows(annotate(write(tmp_path, text))[0])] == [
        ["Line", " First", " Second"],
        ["  Rent", 90, 1110.5],
        ['a, "b"', 1, 2],
    ]


@pytest.mark.parametrize("gap", ["", "   "])
def test_a_line_of_spaces_is_an_empty_row_and_breaks_no_series(tmp_path, gap):
    source = write(tmp_path, f"Month,Sales\nJan,100\n{gap}\nFeb,130\n")
    output, _ = annotate(source, a=None, b="Sales", lag=1, add="absdiff")
    assert column(output, "C") == [None, None, 30]


@pytest.mark.parametrize("length", [40_000, 200_000])
def test_a_field_too_long_for_a_cell_is_called_so(tmp_path, length):
    with pytest.raises(WorkbookError, match=r"(row|line) 2.* holds more than the 32,767 characters"):
        annotate(write(tmp_path, f"Note,First,Second\n{'x' * length},1,2\n"))


def test_a_file_that_only_declares_its_delimiter_is_empty(tmp_path):
    (tmp_path / "q.csv").write_text("sep=;\n")
    with pytest.raises(WorkbookError, match="the file is empty"):
        annotate(tmp_path / "q.csv")


def test_an_unclosed_quote_is_refused_after_a_harmless_one_too(tmp_path):
    lines = ["ID,First,Second", '"Big" bolt,1,2', '"two\nlines",1,2', "S3,3,4", "S4,5,6"]
    (tmp_path / "q.csv").write_text("\n".join(lines))
    assert annotate(tmp_path / "q.csv")[1].rows.computed == 4
    (tmp_path / "q.csv").write_text("\n".join(lines).replace("S3", '"S3'))
    with pytest.raises(WorkbookError, match="line 5 opens a quote"):
        annotate(tmp_path / "q.csv", force=True)
