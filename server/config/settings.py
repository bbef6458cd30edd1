"""The admin's settings: config.toml, overridden by TURNPOST_... variables.

config.example.toml explains every key.
"""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from turnpost.server.identity.addresses import read_address

KB = 1024
MB = 1024 * KB


class SetupError(Exception):
    """The admin must mend something. The message is one line that says what."""

    @property
    def cause_and_advice(self) -> tuple[str, str]:
        """The advice is the last sentence."""
        cause, _, advice = str(self).rpartition(". ")
        return (f"{cause}.", advice) if cause else (advice, "Mend that, and try again.")


@contextmanager
def needing_extra(extra: str, feature: str) -> Iterator[None]:
    """Turns a failed import of an optional library into advice."""
    try:
        yield
    except ImportError:
        raise SetupError(
            f"{feature} needs turnpost[{extra}]. Install Turnpost again with that extra,"
            f" as in: pip install '.[{extra}]'"
        ) from None


def is_this_machine(host: str) -> bool:
    """Whether a name or an address is loopback."""
    try:
        address = ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def our_address(text: str) -> str:
    address = read_address(text)
    if address is None or "+" in address or not address.isascii():
        raise ValueError("should be an address with no plus or accent, such as games@example.org")
    return address


def _base_url(text: str) -> str:
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w./~-]*)?", text, re.ASCII | re.IGNORECASE):
        raise ValueError("should be a URL such as https://games.example.org")
    return text.rstrip("/")


def _oauth_url(text: str) -> str:
    url = urlsplit(text)
    schemes = ("https", "http") if is_this_machine(url.hostname or "") else ("https",)
    if not url.hostname or url.scheme not in schemes:
        raise ValueError("should be a URL that starts with https://")
    return text


def _listed(value: object) -> object:
    """One word or a list. A variable may part them with commas."""
    words = value.strip("[] ").split(",") if isinstance(value, str) and value else value or ()
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
        raise ValueError('should be a name or a list of them, as in ["one", "another"]')
    return [word.strip('; \t\u00a0"').lower() for word in words]


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in line):
        raise ValueError("should be one line of text")
    return line


def _not_empty(value: object) -> object:
    if isinstance(value, str) and not value.strip():  # As a Path, that is the file's own folder.
        raise ValueError("should not be empty")
    return value


def _folded(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_folded)
Host = Annotated[str, Field(min_length=1)]
Port = Annotated[int, Field(ge=0, le=65535)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class Smtp(Section):
    enabled: bool = True
    host: Host = "127.0.0.1"
    port: Port = 2525
    certificate: Path | None = None
    key: Path | None = None

    @model_validator(mode="after")
    def _key_has_a_certificate(self) -> Self:
        if self.key and not self.certificate:
            raise ValueError("needs a certificate to go with its key")
        return self


class Lmtp(Section):
    host: Host = "127.0.0.1"
    port: Port | None = None
    socket: Path | None = None

    @model_validator(mode="after")
    def _is_in_one_place(self) -> Self:
        if self.port is not None and self.socket:
            raise ValueError("takes a port or a socket, not both")
        return self

    @property
    def is_on(self) -> bool:
        return self.port is not None or self.socket is not None


class Imap(Section):
    host: Host | None = None
    port: Port = 993
    security: Annotated[Literal["starttls", "tls"], AnyCase] = "tls"
    username: str | None = None
    password: SecretStr | None = None
    folder: Annotated[str, Field(min_length=1)] = "INBOX"
    delete: bool = True
    idle: bool = True
    # RFC 2177 has a client renew IDLE within 29 minutes.
    poll_seconds: Annotated[float, Field(gt=0, le=29 * 60)] = 30


class Delivery(Section):
    method: Annotated[Literal["maildir", "smtp"], AnyCase] = "maildir"
    host: Host = "127.0.0.1"
    port: Port = 25
    security: Annotated[Literal["none", "starttls", "tls"], AnyCase] = "starttls"
    username: str | None = None
    password: SecretStr | None = None
    connections: Annotated[int, Field(ge=1, le=20)] = 3
    daily_limit: PositiveInt | None = None
    pictures: bool = True


class OAuth(Section):
    client_id: str = ""
    device_url: Annotated[str, AfterValidator(_oauth_url)] | None = None
    token_url: Annotated[str, AfterValidator(_oauth_url)] | None = None
    scope: str = ""

    @model_validator(mode="after")
    def _has_both_urls(self) -> Self:
        if (self.client_id or self.device_url or self.token_url) and not (
            self.device_url and self.token_url
        ):
            raise ValueError("needs both device_url and token_url")
        return self


class Dkim(Section):
    key: Path | None = None
    selector: Annotated[str, AnyCase, Field(pattern=r"^[a-z0-9-]+(\.[a-z0-9-]+)*$")] = "turnpost"


class Metrics(Section):
    host: Host = "127.0.0.1"
    port: Port | None = None


class Web(Section):
    enabled: bool = True
    host: Host = "127.0.0.1"
    port: Port = 8025
    base_url: Annotated[str, AfterValidator(_base_url)] | None = None


class Computer(Section):
    seconds: Annotated[float, Field(gt=0, le=60)] = 1.0
    #: By a game's name, the program with which it thinks.
    engines: dict[str, str] = {}


class Limits(Section):
    mail_bytes: PositiveInt = 10 * MB
    mime_depth: PositiveInt = 20
    mime_parts: PositiveInt = 200
    header_bytes: PositiveInt = 256 * KB
    text_bytes: PositiveInt = 256 * KB
    html_tags: PositiveInt = 5000
    chat_characters: PositiveInt = 4000
    connections: PositiveInt = 200
    connections_per_host: PositiveInt = 10
    recipients: PositiveInt = 100
    silence_seconds: PositiveFloat = 300
    transfer_seconds: PositiveFloat = 600
    in_flight_bytes: PositiveInt = 64 * MB


class Budgets(Section):
    no_command_replies_per_hour: PositiveInt = 5
    chat_replies_per_hour: PositiveInt = 30
    stranger_replies_per_hour: PositiveInt = 20
    all_stranger_replies_per_hour: PositiveInt = 200
    all_signups_per_hour: PositiveInt = 200
    commands_per_hour: PositiveInt = 200
    wrong_passwords_per_hour: PositiveInt = 10
    resets_per_hour: PositiveInt = 1
    sign_in_links_per_hour: PositiveInt = 3
    messages_per_day: PositiveInt = 200
    invitations_per_day: PositiveInt = 5


@dataclass(frozen=True)
class Branding:
    """What every template knows as `club`."""

    name: str = "Turnpost"
    contact: str = ""
    #: A line each.
    house_rules: tuple[str, ...] = ()


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TURNPOST_", env_nested_delimiter="__", extra="forbid", frozen=True
    )

    name: Annotated[
        str, Field(max_length=60), BeforeValidator(_not_empty), AfterValidator(_one_line)
    ] = Branding.name
    contact: Annotated[str, Field(max_length=200), AfterValidator(_one_line)] = ""
    house_rules: Annotated[str, Field(max_length=4000)] = ""
    templates_dir: Annotated[Path, BeforeValidator(_not_empty)] | None = None
    address: Annotated[str, AfterValidator(our_address)] = "games@localhost"
    former_addresses: Annotated[
        tuple[Annotated[str, AfterValidator(our_address)], ...], NoDecode, BeforeValidator(_listed)
    ] = ()
    plus_addresses: bool = True
    signup: Annotated[Literal["open", "confirm", "closed"], AnyCase] = "open"
    authserv_id: Annotated[tuple[Host, ...], NoDecode, BeforeValidator(_listed)] = ()
    data_dir: Annotated[Path, BeforeValidator(_not_empty)] = Path("data")
    database: SecretStr | None = None
    smtp: Smtp = Smtp()
    lmtp: Lmtp = Lmtp()
    imap: Imap = Imap()
    delivery: Delivery = Delivery()
    oauth: OAuth = OAuth()
    dkim: Dkim = Dkim()
    web: Web = Web()
    metrics: Metrics = Metrics()
    computer: Computer = Computer()
    limits: Limits = Limits()
    budgets: Budgets = Budgets()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    @model_validator(mode="after")
    def _logins_are_whole(self) -> Self:
        imap, relay, by_oauth = self.imap, self.delivery, self.oauth.token_url is not None
        if (imap.host or imap.username or imap.password) and not (
            imap.host and imap.username and (imap.password is not None or by_oauth)
        ):
            raise ValueError("imap needs all of host, username and password, or [oauth] for that")
        if (relay.username is None) != (relay.password is None) and not (
            relay.username and by_oauth
        ):
            raise ValueError("delivery needs both username and password, or neither")
        return self

    @property
    def logins(self) -> dict[str, Imap | Delivery]:
        """The sections in use that log in somewhere. One with no password does so by OAuth."""
        sections: dict[str, Imap | Delivery] = {"imap": self.imap}
        if self.delivery.method == "smtp":
            sections["delivery"] = self.delivery
        return {name: section for name, section in sections.items() if section.username}

    @property
    def uses_oauth(self) -> bool:
        return any(section.password is None for section in self.logins.values())

    def login_advice(self, section: str) -> str:
        """For a host that refuses the login."""
        if self.logins[section].password is not None:
            if self.oauth.token_url:
                return f"Remove {section}.password, so that the login is by OAuth."
            return f"Check {section}.username, and put an app password into {section}.password."
        protocol = "IMAP" if section == "imap" else "SMTP"
        return f"Turn on {protocol} at the host, and run `turnpost login` as {section}.username."

    def require_filled_in(self) -> None:
        """`turnpost init` leaves empty what it is not told. Raises SetupError."""
        if self.uses_oauth and not self.oauth.client_id:
            raise SetupError("oauth.client_id is empty. Set it to the ID of your registered app.")
        if empty := [
            name for name, login in self.logins.items() if login.password == SecretStr("")
        ]:
            keys = " and ".join(f"{name}.password" for name in empty)
            raise SetupError(f"A password is empty. Set {keys} to the account's app password.")

    @property
    def local_part(self) -> str:
        return self.address.rpartition("@")[0]

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    @property
    def branding(self) -> Branding:
        lines = (
            line.strip().removeprefix("* ").removeprefix("- ")
            for line in self.house_rules.splitlines()
        )
        return Branding(self.name, self.contact, tuple(filter(None, lines)))

    @property
    def addresses(self) -> tuple[str, ...]:
        """All at which we take mail."""
        return (self.address, *self.former_addresses)

    @property
    def domains(self) -> set[str]:
        return {address.rpartition("@")[2] for address in self.addresses}

    @property
    def web_url(self) -> str | None:
        """Where the links in mail lead. A local address is of no use in mail that is relayed."""
        web = self.web
        if web.base_url or not web.enabled:
            return web.base_url if web.enabled else None
        host = f"[{web.host}]" if ":" in web.host else web.host
        return (
            f"http://{host}:{web.port}" if self.delivery.method == "maildir" and web.port else None
        )

    @property
    def maildir(self) -> Path:
        return self.data_dir / "Maildir"

    @property
    def postmaster_maildir(self) -> Path:
        return self.data_dir / "postmaster"

    @property
    def oauth_file(self) -> Path:
        return self.data_dir / "oauth.json"

    @property
    def secret_file(self) -> Path:
        return self.data_dir / "secret"
