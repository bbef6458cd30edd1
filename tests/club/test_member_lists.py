"""Reading a list of members, as people save one."""

import pytest

from turnpost.server.club.moving_in import checking, spreadsheet
from turnpost.server.club.moving_in.spreadsheet import read_sheet
from turnpost.server.club.transaction.refusal import Refusal

PLAIN = "carol,carol@example.org,chess,1500\ndave,dave@example.org\n"
HEADED = "User ID,E-mail,Game,Rating,Town\ncarol,carol@example.org,chess,1500,Zürich\n"
HEADED += "dave,dave@example.org,,,Besançon\n"


def read(server, raw):
    with server.club.reading() as tx:
        return checking.check(tx, read_sheet(raw).rows)


def test_a_list_reads_the_same_however_it_is_saved(server):
    files = [
        PLAIN.encode(),
        PLAIN.replace(",", " ; ").replace("\n", "\r").encode(),
        HEADED.replace("\n", "\r\n").encode("utf-8-sig"),
        HEADED.replace(",", "\t").encode("utf-16"),
        HEADED.replace(",", ";").replace("1500", "1500,0").encode("cp1252"),
        HEADED.encode("mac_roman"),
        HEADED.replace("Zürich", "Šťastný\x0bMüller").encode("cp1250"),
        ("sep=|\n" + HEADED.replace(",", "|")).encode(),
        ("Our members,,\n\n" + HEADED.replace("\n", "\n,,,\n")).encode(),
        b'ELO,Name,Address,game,Email,username\n1500.0,C,"1 High St\nYork",Chess,'
        b'"Smith, Carol <Carol@Example.org>", Carol \n,D,,,mailto:dave@example.org,dave',
    ]
    for raw in files:
        entries = [(e.userid, e.address, e.game, e.rating, e.faults) for e in read(server, raw)]
        assert entries == [
            ("carol", "carol@example.org", "chess", 1500, []),
            ("dave", "dave@example.org", "", None, []),
        ], raw


def test_a_row_is_known_by_the_line_on_which_it_starts():
    raw = b'sep=,\nuserid,address,note\n\ncarol,c@example.org,"a\nb"\ndave,d@example.org'
    assert [row.line for row in read_sheet(raw).rows] == [4, 6]


def test_a_rating_is_read_rightly_or_refused(server):
    right = dict.fromkeys(["1,500", "1.500", "1 500", "1\xa0500", "1'500", "1500.000"], 1500)
    right |= {"1,500.5": 1500.5, "1.500,5": 1500.5, "950,25": 950.25}
    wrong = ["1,5", "1.50", "1.5000", "1,500,000", "15000", "0", "-1500", "1500?", "nan", "2e3"]
    rows = "".join(f"carol;carol@example.org;chess;{text}\n" for text in [*right, *wrong])
    ratings = [entry.rating for entry in read(server, rows.encode())]
    assert ratings == [*right.values(), *[None] * len(wrong)]


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"PK\x03\x04\x14\x00", "Save its sheet as CSV"),
        (b"Nr.;Benutzer;Post\n1;carol;c@example.org", "Line 1 .* not known: 'Nr.', 'Benutzer'"),
        (b"", "no mail address"),
        (b"userid,address\n", "no mail address"),
        (b'carol,c@example.org,,,"open\ndave,d@example.org\n', "Line 1 .* quotation mark"),
        (b"x" * (spreadsheet.MOST_BYTES + 1), "2 MB at most"),
        (b"a,b\n" * (spreadsheet.MOST_ROWS + 1), "10000 rows at most"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_such_list_is_refused(raw, cause):
    with pytest.raises(Refusal, match=cause):
        read_sheet(raw)
