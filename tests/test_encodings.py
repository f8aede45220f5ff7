"""The guess is chardet's. These hold the choice of its candidates to what tables are like."""

import io
import zipfile

import pytest

from pctdiff.sources.encodings import guess


def table(names: str, rows: int, header: str = "Item") -> str:
    words = names.split(",")
    lines = (
        f"S-{i};{words[i % len(words)]};{i * 37 % 997},{i % 89};{i * 53 % 991},5\r\n" for i in range(rows)
    )
    return f"ID;{header};First;Second\r\n" + "".join(lines)


def read(data: bytes) -> str:
    encoding = guess(data)
    assert encoding
    return data.decode(encoding)


@pytest.mark.parametrize("rows", [1, 5, 30, 5000])
@pytest.mark.parametrize(
    "names",
    [
        "5 µg/L", "5 °C", "5 €", "1\xa0234", "–5", "Bob’s", "Größe", "Ações", "blåbær", "Données créées",
        "Rent,Travel,Gebühren", "Nómina,Alquiler,Peña,Año,Energía", "Salaries £5,Office supplies £1200",
    ],
)  # fmt: skip
def test_western_tables(names: str, rows: int) -> None:
    text = table(names, rows)
    assert read(text.encode("cp1252")) == text


@pytest.mark.parametrize("rows", [30, 5000])
@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", "Łódź,Śruba,Nakrętka,Sprzedaż,Usługi,Część zamienna"),
        ("cp1250", "Plzeň,Nájemné,Příjmy,Služby,České Budějovice"),
        ("cp1250", "Győr,Bérleti díj,Fűtés,Költség,Szőlő"),
        ("cp1251", "Москва,Аренда,Зарплата,Прочие расходы"),
        ("cp1253", "Δείγμα,Αθήνα,Ενοίκιο,Πωλήσεις"),
        ("cp1254", "İstanbul,Işık,Maaşlar,Satış,Çalışan,Doğalgaz"),
        ("cp932", "東京,売上高,サンプル,その他の費用"),
        ("cp1255", "שכירות,משכורת,תל אביב"),
        ("cp1256", "إيجار,رواتب,القاهرة"),
        ("euc_jp", "東京,売上高,サンプル,その他の費用"),
        ("gbk", "北京,销售额,样品,其他费用,上海分公司"),
        ("cp949", "서울,매출액,임대료,기타 비용"),
    ],
)
def test_other_code_pages(encoding: str, names: str, rows: int) -> None:
    text = table(names, rows)
    assert read(text.encode(encoding)) == text


def test_a_tiny_polish_file() -> None:
    assert guess("Nazwa;Wartość;Ilość\nŚruba;1,5;2\n".encode("cp1250")) == "cp1250"


@pytest.mark.parametrize("rows", [2, 300])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
)
def test_unicode(encoding: str, rows: int) -> None:
    assert guess(table("Müller,Rent", rows, "Größe").encode(encoding)) == encoding


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_far_down(encoding: str) -> None:
    assert guess((table("Rent", 20_000) + "S;Peña;1;2\r\n").encode(encoding)) == encoding


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("tail", [b"\x1a", b"\0", b"\0" * 400], ids=["ctrl-z", "nul", "padding"])
def test_what_follows_the_text_is_ignored(encoding: str, tail: bytes) -> None:
    assert guess(table("Größe", 2).encode(encoding) + tail) == encoding


@pytest.mark.parametrize("header", ["BMI", "MZ", "ID3", "PAR1"])
def test_a_header_is_not_a_file_signature(header: str) -> None:
    assert guess(f"{header},Second\n1,2\n".encode()) == "ascii"


def test_an_empty_file_is_text() -> None:
    assert read(b"") == ""


def test_what_is_not_text() -> None:
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("xl/workbook.xml"), "<workbook/>")
    assert guess(workbook.getvalue()) is None
    assert guess(b"a\0b\0\0c,,,,,,,,,,,,,,,,,,,,") is None
