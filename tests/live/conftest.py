import pytest

from tests.cli.conftest import admin  # noqa: F401
from tests.live.certificates import make_certificate
from tests.live.hosts import running_dovecot
from tests.live.resolver import key_file, resolver  # noqa: F401
from tests.live.token_server import running_token_server


@pytest.fixture(autouse=True)
def mail_without_pictures(monkeypatch):
    """Painting them takes longer than all else. The tests that need them turn them on."""
    monkeypatch.setenv("TURNPOST_DELIVERY__PICTURES", "false")


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    """One that this process and its children trust."""
    made = make_certificate(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(made.file))
    return made


@pytest.fixture
def token_server():
    with running_token_server() as server:
        yield server


@pytest.fixture
def dovecot(certificate, token_server):
    with running_dovecot(certificate, token_server) as dovecot:
        yield dovecot
