"""Mail that has only an HTML part."""

import pytest

from tests.intake.mails import MOVE, OLD_MOVE, mail, read, written

WROTE = "On Mon, May 3, 2027 at 9:15 AM Bob &lt;bob@example.net&gt; wrote:"
QUOTE = f'<blockquote class="gmail_quote">{OLD_MOVE}</blockquote>'
BODIES = {
    "gmail": f'<div>{MOVE}</div><div class="gmail_quote"><div>{WROTE}</div>{QUOTE}</div>',
    "gmail between": f'<div class="gmail_quote">{WROTE}{QUOTE}<div>{MOVE}</div>{QUOTE}</div>',
    "gmail forward": f'{MOVE}<div class="gmail_quote"><div>{OLD_MOVE}{QUOTE}</div></div>',
    "gmail indent": f'<blockquote style="margin:0 0 0 40px;border:none">{MOVE}</blockquote>',
    "gmail signature": f'{MOVE}<div class="gmail_signature">{OLD_MOVE}</div>',
    "apple": f'{MOVE}<br>Sent from my iPhone<blockquote type="cite">{WROTE}</blockquote>',
    "thunderbird": f'<div class="moz-cite-prefix">{WROTE}<br></div>{QUOTE}<p>{MOVE}</p>',
    "yahoo": f'{MOVE}<div class="ydp1a2byahoo_quoted"><div>{OLD_MOVE}</div></div>',
    "outlook web": f'{MOVE}<hr><div id="divRplyFwdMsg">Bob</div><div>{OLD_MOVE}</div>',
    "outlook": f"<p>{MOVE}<o:p></o:p><p><b>From:</b> Bob<br><b>Sent:</b> 3 May 2027<p>{OLD_MOVE}",
    "hidden": f'<div style="display: none">{OLD_MOVE}</div><p hidden>{OLD_MOVE}</p>{MOVE}',
    "code": f"<title>a</title><style>p {{}}</style><script>a<b</script><!-- <p -->{MOVE}",
    "styled": "<b>blobs</b>&nbsp;mo<i>ve</i>\n 12 <a href='a>b'>alice</a> secret&#32;a1",
    "cells": "<table><tr><td>blobs move 12</td><td>alice secret a1</td></tr></table>",
    "preformatted": f"<pre>{MOVE}\n&gt; {OLD_MOVE}</pre>",
    "nested deep": "<div>" * 3000 + MOVE,
    "too many tags": MOVE + "<div>" * 50_000 + OLD_MOVE,
    "huge picture": f'<p>{MOVE}<img src="data:{"A" * 300_000}">',
}


@pytest.mark.parametrize("name", BODIES)
def test_only_what_the_sender_wrote_is_read(name: str) -> None:
    assert written(mail(BODIES[name], "Content-Type: text/html")) == [MOVE]


def test_blank_lines_are_kept() -> None:
    body = "<div>one</div><div><br></div><div>two<br>three</div>"
    assert read(mail(body, "Content-Type: text/html")).lines == ("one", "", "two", "three")


def test_a_meta_tag_names_the_charset() -> None:
    body = '<meta charset="koi8-r">Привет'.encode("koi8-r")
    assert written(mail(body, "Content-Type: text/html")) == ["Привет"]
