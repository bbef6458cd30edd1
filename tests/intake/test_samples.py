"""The reader on public collections of real mail."""

import re
from pathlib import Path

from tests.intake.mails import MOVE, OLD_MOVE, assert_sound, mail, read, written
from tests.intake.samples import each_sample, needs_samples, sample_files
from turnpost.server.commands.incoming_mail import Author

pytestmark = needs_samples


def without(names: bytes, raw: bytes) -> bytes:
    """The mail less these fields of its own header."""
    head, *rest = re.split(rb"(\r?\n\r?\n)", raw, maxsplit=1)
    return re.sub(rb"(?im)\n(?:%b):.*(?:\n[ \t].*)*" % names, b"", b"\n" + head)[1:] + b"".join(
        rest
    )


@each_sample("replies/*.eml")
def test_a_reply_is_cut_to_its_one_word(path: Path) -> None:
    assert read(path.read_bytes()).lines == ("Hello",)


@each_sample("replies/*.html.txt")
def test_an_html_reply_is_cut_to_its_three_lines(path: Path) -> None:
    lines = written(mail(path.read_bytes(), "Content-Type: text/html"))
    assert lines == ["Hi. I am fine.", "Thanks,", "Alex"]


@each_sample("quoted-text/mail/*")
def test_new_text_is_cut_as_the_collection_cuts_it(path: Path) -> None:
    expected = (path.parents[1] / "new-text" / path.name).read_text("utf-8").strip()
    assert read(mail(path.read_bytes())).lines == tuple(expected.splitlines())


@each_sample("quoted-text/mail/*")
def test_a_command_survives_in_the_new_text_and_nowhere_else(path: Path) -> None:
    new = read(mail(path.read_bytes())).lines
    body = path.read_text("utf-8").replace(new[-1], f"{new[-1]}\n{MOVE}", 1)
    marked, quotes = re.subn(r"(?m)^>$", f"> {OLD_MOVE}", body)
    lines = written(mail(marked if quotes or "\n>" in body else f"{body}\n{OLD_MOVE}\n"))
    assert MOVE in lines
    assert not any(OLD_MOVE in line for line in lines)


@each_sample("quoted-text/mail/*")
def test_real_new_text_is_not_doubted(path: Path) -> None:
    assert read(mail(path.read_bytes(), "Subject: Re: hello")).unmarked_quote_from is None


@each_sample("quoted-text/mail/*")
def test_old_text_is_cut_or_doubted_without_its_marks_and_colons(path: Path) -> None:
    body = re.sub(r"(?m)^(?:> ?)+| ?:$", "", path.read_text("utf-8"))
    letter = read(mail(f"{MOVE}\n\n{body}\n\n{OLD_MOVE}", "Subject: Re: hello"))
    trusted = letter.lines[: letter.unmarked_quote_from]
    assert (MOVE in trusted, OLD_MOVE in trusted) == (True, False)


def test_machine_mail_is_known_without_a_null_sender() -> None:
    paths = sample_files("machine-mail/*.eml")
    letters = {path.name: read(without(b"return-path", path.read_bytes())) for path in paths}
    missed = [name for name, letter in letters.items() if letter.author is not Author.MACHINE]
    assert paths
    assert len(missed) <= len(paths) / 100, missed


@each_sample("odd-mime/*.eml")
def test_odd_mime_keeps_its_subject_and_sender(path: Path) -> None:
    assert_sound(read(path.read_bytes()))
    rest = without(b"from|subject|message-id", path.read_bytes())
    letter = read(f"From: alice@example.net\nSubject: {MOVE}\nMessage-ID: <1@a>\n".encode() + rest)
    is_report = b"multipart/report" in rest
    assert (letter.sender, letter.subject) == ("alice@example.net", MOVE)
    assert letter.author is (Author.MACHINE if is_report else Author.PERSON)
