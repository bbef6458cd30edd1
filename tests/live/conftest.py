import pytest

from tests.live.certificates import make_certificate
from tests.live.hosts import running_dovecot


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    """One that this process and its children trust."""
    made = make_certificate(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(made.file))
    return made


@pytest.fixture
def dovecot(certificate):
    with running_dovecot(certificate) as dovecot:
        yield dovecot
