import re

import pytest

from tests.program import REPOSITORY
from turnpost.server.config.loading import known_keys, load_settings
from turnpost.server.config.settings import SetupError

EXAMPLE = (REPOSITORY / "config.example.toml").read_text()


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "config.toml"


def test_the_example_behaves_as_no_config_does(config):
    without = load_settings()
    config.write_text(EXAMPLE)

    assert load_settings().model_dump() == without.model_dump()


def test_the_example_names_every_key():
    named, section = set(), ""
    for heading, key in re.findall(r"^(?:# )?(?:\[(\w+)\]$|(\w+) = )", EXAMPLE, re.M):
        section = heading or section
        named.add(f"{section}.{key}".strip("."))

    assert named == set(known_keys())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_is_read_as_editors_save_it(config, encoding):
    text = 'address = " Games@Example.org "\r\n[delivery]\r\nmethod = "SMTP"\r\nport = "587"\r\n'
    config.write_bytes(text.encode(encoding))

    settings = load_settings()

    assert settings.address == "games@example.org"
    assert (settings.delivery.method, settings.delivery.port) == ("smtp", 587)


def test_another_encoding_is_refused_with_advice(config):
    config.write_text('name = "Köln"', "utf-16")

    with pytest.raises(SetupError, match="Save it as UTF-8"):
        load_settings()


def test_a_variable_overrides_one_key_of_the_file(config, monkeypatch):
    config.write_text('[smtp]\nhost = "::1"\nport = 25')
    monkeypatch.setenv("TURNPOST_SMTP__PORT", "26")

    assert (load_settings().smtp.host, load_settings().smtp.port) == ("::1", 26)


def test_paths_are_relative_to_the_file(tmp_path):
    (tmp_path / "etc").mkdir()
    (file := tmp_path / "etc/club.toml").write_text('data_dir = "club"')

    assert load_settings(file).data_dir == tmp_path / "etc/club"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('adress = "a@b"', "adress is not a setting. The nearest one is address."),
        ("[smtp]\nprot = 1", "smtp.prot is not a setting. The nearest one is smtp.port."),
        ('[smtp]\ndata_dir = "x"', "The nearest one is data_dir."),
        ('data_dir = ""', "data_dir should not be empty"),
        ("[smtp]\nport = 99999", "smtp.port should be less than or equal to 65535"),
        ('address = "games"', "address should be an address"),
        ('[delivery]\nmethod = "pigeon"', "'maildir' or 'smtp'"),
        ('[delivery]\npassword = "hunter2"', "both username and password"),
        ('[imap]\nhost = "a"\nusername = "b"', "imap needs all of host, username and password"),
        ('[oauth]\ntoken_url = "http://example.org"', "should be a URL that starts with https"),
        ('[oauth]\nclient_id = "a"', "oauth needs both device_url and token_url"),
        ("authserv_id = 1", "authserv_id should be a name or a list"),
        ("[delivery]\ndaily_limit = 0", "delivery.daily_limit should be greater than 0"),
        ("\naddress = \u201ca@b\u201d", "line 2"),
        ('name =\u00a0"Go"', "plain spaces"),
    ],
)
def test_a_fault_is_named_in_one_line(config, text, said):
    config.write_text(text)

    with pytest.raises(SetupError, match=re.escape(said)) as error:
        load_settings()

    assert "\n" not in str(error.value)
    assert "hunter2" not in str(error.value)
