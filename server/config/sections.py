"""The sections of config.toml, such as [smtp]. config.example.toml explains every key."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    model_validator,
)

from turnpost.server.config.values import AnyCase, BaseUrl, Host, Port, SecureUrl

KB = 1024
MB = 1024 * KB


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
    device_url: SecureUrl | None = None
    token_url: SecureUrl | None = None
    scope: str = ""

    @model_validator(mode="after")
    def _has_both_urls(self) -> Self:
        urls = (self.device_url, self.token_url)
        if (self.client_id or any(urls)) and not all(urls):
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
    base_url: BaseUrl | None = None


class Computer(Section):
    seconds: Annotated[float, Field(gt=0, le=60)] = 1.0
    #: By a game's name: the program to think with instead of any that is found. "" is none.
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
    lone_words_per_hour: PositiveInt = 5
    resets_per_hour: PositiveInt = 1
    sign_in_links_per_hour: PositiveInt = 3
    messages_per_day: PositiveInt = 200
    invitations_per_day: PositiveInt = 5
