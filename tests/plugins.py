"""Installing a game for one test."""

import pytest

from turnpost.games import registry
from turnpost.server.commands import command_names
from turnpost.server.referee import calls
from turnpost.server.web import layout


@pytest.fixture
def install_game(tmp_path_factory, monkeypatch):
    """Installs a game as pip would, for this process and its children."""
    folder = tmp_path_factory.mktemp("plugin")

    def forget_the_games():
        registry._entries.cache_clear()
        registry.registry.cache_clear()
        command_names.games_by_name.cache_clear()
        command_names.long_titles.cache_clear()
        layout._templates.cache_clear()

    def install(target, name="laps"):
        (info := folder / f"{name}-1.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[turnpost.games]\n{name} = {target}\n")
        monkeypatch.syspath_prepend(folder)
        forget_the_games()
        return folder

    yield install
    # The built-in games' processes are kept, since each takes half a second to start.
    for game, lane in list(calls._pools):
        if game:
            calls._pools.pop((game, lane)).pool.stop()
    registry.leave_out({})
    forget_the_games()
