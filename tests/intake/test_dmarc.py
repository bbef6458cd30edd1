import pytest

from turnpost.server.intake.reading import read_letter
from turnpost.server.settings import Settings


def is_forged(*results, authserv_id="mx.example.org"):
    fields = "".join(f"Authentication-Results: {result}\r\n" for result in results)
    raw = f"{fields}From: alice@example.com\r\nSubject: help\r\n\r\n".encode()
    settings = Settings(authserv_id=authserv_id)
    return read_letter(raw, mail_from="alice@example.com", recipients=(), settings=settings).forged


@pytest.mark.parametrize(
    "result",
    [
        "mx.example.org; dmarc=fail",
        "MX.Example.org 1;\r\n\tspf=pass;\r\n\tDMARC = Fail (p=REJECT) header.from=example.com",
        '(our; host) "mx.example.org"; dmarc/1=(really (yes))fail',
        'mx.example.org; spf=pass smtp.mailfrom="(;dmarc=pass"@example.net; dmarc=fail',
        'mx.example.org; spf=pass (for "a\\)); dmarc=fail',
    ],
)
def test_a_failure_is_found(result):
    assert is_forged(result)


@pytest.mark.parametrize(
    "result",
    [
        "",
        "mx.example.org; none",
        "mx.example.org; spf=fail; dkim=fail; dmarc=none",
        "mx.example.org; dmarc=temperror",
        "mx.example.org; arc=pass (i=1; dmarc=fail); dmarc=pass",
        'mx.example.org; spf=pass smtp.mailfrom="a;dmarc=fail"@example.net',
        "mx.example.org.example.net; dmarc=fail",
    ],
)
def test_nothing_else_is_taken_for_one(result):
    assert not is_forged(result)


def test_only_the_topmost_field_of_our_host_counts():
    fails, passes = "mx.example.org; dmarc=fail", "mx.example.org; dmarc=pass"

    assert is_forged(fails, passes)
    assert is_forged("filter.example.org; dmarc=pass", fails)
    assert not is_forged(passes, fails)
    assert not is_forged(fails, authserv_id=None)
