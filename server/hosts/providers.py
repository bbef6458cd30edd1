"""What `turnpost init` knows of each mail provider. docs/going-live.md gives the grounds."""

import re
from dataclasses import dataclass, field, replace

_MICROSOFT = "https://login.microsoftonline.com/{}/oauth2/v2.0"
_MICROSOFT_SCOPE = (
    "https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send"
    " offline_access"
)
_COUNTRY = r"\.(com|(com?\.)?[a-z]{2})"


@dataclass(frozen=True)
class Provider:
    imap_host: str
    smtp_host: str
    #: What the admin must do in the provider's own pages.
    steps: tuple[str, ...]
    #: A pattern for the domains that the provider owns.
    domains: str = ""
    smtp_port: int = 587
    authserv_id: tuple[str, ...] = ()
    daily_limit: int | None = None
    plus_addresses: bool = True
    connections: int = 3
    #: The keys of [oauth], if the provider takes no password.
    oauth: dict[str, str] = field(default_factory=dict)

    def owns(self, domain: str) -> bool:
        return re.fullmatch(self.domains, domain) is not None


def _microsoft_oauth(tenant: str) -> dict[str, str]:
    url = _MICROSOFT.format(tenant)
    return {
        "device_url": f"{url}/devicecode",
        "token_url": f"{url}/token",
        "scope": _MICROSOFT_SCOPE,
    }


_REGISTER_AN_APP = (
    "At entra.microsoft.com, under App registrations, register an app for any directory and for"
    " personal accounts. Under its Authentication, allow public client flows."
)
PROVIDERS = {
    "gmail": Provider(
        "imap.gmail.com",
        "smtp.gmail.com",
        domains=r"gmail\.com|googlemail\.com",
        authserv_id=("mx.google.com",),
        daily_limit=500,
        steps=(
            "Turn on 2-Step Verification, and make an app password at"
            " myaccount.google.com/apppasswords.",
            "In Gmail's settings, under Forwarding and POP/IMAP, turn Auto-Expunge off and have"
            " expunged mail deleted forever. Otherwise Gmail archives it, with players' passwords.",
        ),
    ),
    "microsoft": Provider(
        "outlook.office365.com",
        "smtp-mail.outlook.com",
        domains=rf"(outlook|hotmail|live|msn|windowslive){_COUNTRY}",
        authserv_id=("unnamed", "mx.microsoft.com"),
        daily_limit=300,
        connections=2,
        oauth=_microsoft_oauth("consumers"),
        steps=(
            "An app can only be registered in a tenant, and a personal account has none. Make a"
            " free Azure account at azure.microsoft.com, and use its Default Directory.",
            _REGISTER_AN_APP,
            "In Outlook's settings, under Mail, Forwarding and IMAP, let apps use IMAP.",
        ),
    ),
    "icloud": Provider(
        "imap.mail.me.com",
        "smtp.mail.me.com",
        domains=r"(icloud|me|mac)\.com",
        authserv_id=("*.icloud.com",),
        daily_limit=1000,
        steps=(
            "Turn on two-factor authentication. At account.apple.com, under Sign-In and Security,"
            " make an app-specific password.",
            "Both usernames must be the account's own iCloud address. If IMAP refuses that, make"
            " imap.username the part before the @.",
        ),
    ),
    "yahoo": Provider(
        "imap.mail.yahoo.com",
        "smtp.mail.yahoo.com",
        domains=rf"(?!yahoo\.co\.jp)(yahoo|ymail|rocketmail){_COUNTRY}",
        smtp_port=465,
        authserv_id=("*.yahoo.com",),
        daily_limit=500,
        plus_addresses=False,
        steps=("In Yahoo's account settings, under Security, generate an app password.",),
    ),
    "fastmail": Provider(
        "imap.fastmail.com",
        "smtp.fastmail.com",
        domains=rf"fastmail(\.net|{_COUNTRY})",
        smtp_port=465,
        authserv_id=("*.messagingengine.com",),
        daily_limit=4000,
        steps=(
            "In Fastmail's settings, under Privacy & Security, make an app password for IMAP and"
            " SMTP. The Basic plan has neither.",
        ),
    ),
}
NAMES = (*PROVIDERS, "other")


def owner_of(domain: str) -> str | None:
    return next((name for name, provider in PROVIDERS.items() if provider.owns(domain)), None)


def provider_for(name: str, domain: str) -> Provider:
    if name == "other":
        steps = (
            "Check the hosts and ports against your provider's help. Some want an app password.",
            "Have a mail sent to the mailbox. `turnpost doctor` then names your authserv_id.",
            "If your provider limits the mails of a day, set delivery.daily_limit.",
        )
        return Provider(f"imap.{domain}", f"smtp.{domain}", steps)
    provider = PROVIDERS[name]
    if name == "microsoft" and not provider.owns(domain):  # Microsoft 365
        allow = (
            "In the Microsoft 365 admin center, under the user's Mail, Manage email apps, turn on"
            " IMAP and Authenticated SMTP. Conditional Access must allow the device code flow."
        )
        return replace(
            provider,
            smtp_host="smtp.office365.com",
            daily_limit=10_000,
            oauth=_microsoft_oauth("organizations"),
            steps=(_REGISTER_AN_APP, allow),
        )
    return provider
