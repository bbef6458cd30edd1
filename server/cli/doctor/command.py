"""turnpost doctor: runs every check, and prints what each found."""

import textwrap
from dataclasses import asdict
from typing import Annotated

import typer

from turnpost.server.cli.doctor.findings import Health
from turnpost.server.cli.options import Config, Json, print_json
from turnpost.server.config.loading import load_settings
from turnpost.server.config.settings import SetupError

Resolver = Annotated[
    str | None,
    typer.Option(metavar="IP[:PORT]", help="The DNS server to ask; by default, the system's."),
]


def doctor(
    resolver: Resolver = None,
    as_json: Json = False,
    config: Config = None,
) -> None:
    """Check the settings, database, logins, certificates and DNS records. It sends no mail."""
    from turnpost.server.cli.doctor.dns_checks import DnsChecks
    from turnpost.server.cli.doctor.setup_checks import check_setup

    settings = load_settings(config)
    dns_checks = DnsChecks(settings, resolver)
    findings = [*check_setup(settings), *dns_checks.check()]
    if as_json:
        print_json([asdict(finding) for finding in findings])
    else:
        for finding in findings:
            print(f"{finding.health:<8}{finding.check:<12}{finding.found}")
            if finding.mend:
                print(textwrap.indent(finding.mend, " " * 20))
    if failed := [finding.check for finding in findings if finding.health is Health.FAILED]:
        raise SetupError(f"To be mended: {', '.join(dict.fromkeys(failed))}.")
