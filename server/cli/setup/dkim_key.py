"""turnpost dkim-key: makes the key that signs mail."""

from turnpost.server.cli.options import Config, Json, print_done
from turnpost.server.config.loading import load_settings
from turnpost.server.outgoing.signing import DkimKey, make_key
from turnpost.server.store.files import using_data_dir

_LONGEST_STRING = 255  # RFC 1035, 3.3


def dkim_key(as_json: Json = False, config: Config = None) -> None:
    """Make the key that signs mail, unless it exists, and print its DNS record."""
    settings = load_settings(config)
    file = settings.dkim.key or settings.data_dir / "dkim.pem"
    with using_data_dir(settings.data_dir, create=file.parent == settings.data_dir):
        if is_new := not file.exists():
            make_key(file)
    key = DkimKey.load(file, settings)
    text = key.dns_text
    strings = [
        f'"{text[at : at + _LONGEST_STRING]}"' for at in range(0, len(text), _LONGEST_STRING)
    ]
    lines = [
        f"{'Made' if is_new else 'Kept'} the key {file}. Publish this DNS record:\n",
        f"{key.dns_name}. IN TXT {' '.join(strings)}",
    ]
    if settings.dkim.key is None:
        lines.append(f'\nThen add this to your settings:\n\n[dkim]\nkey = "{file}"')
    facts = {"key": str(file), "made": is_new, "name": key.dns_name, "text": text}
    print_done("\n".join(lines), facts, as_json=as_json)
