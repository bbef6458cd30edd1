import json
import sys

import pytest

from tests.mails import ADDRESS
from turnpost.server import cli


class Admin:
    """Runs `turnpost` in this process, which is many times quicker than in a new one."""

    def __init__(self, monkeypatch, capsys):
        self._monkeypatch, self._capsys = monkeypatch, capsys

    def set_variables(self, env):
        for name, value in env.items():
            self._monkeypatch.setenv(name, value)

    def run(self, line, *words):
        """Each of `words` is one more argument, whatever spaces it has."""
        self._monkeypatch.setattr(sys, "argv", ["turnpost", *line.split(), *words])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, self._capsys.readouterr().out

    def __call__(self, line, *words):
        code, output = self.run(line, *words)
        assert code == 0
        return output

    def json(self, line):
        return json.loads(self(f"{line} --json"))

    def failure(self, line, *words):
        """The line that goes to standard error, with status 1."""
        code, output = self.run(line, *words)
        assert (type(code), output) == (str, "")
        return code


@pytest.fixture
def admin(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TURNPOST_ADDRESS", ADDRESS)
    return Admin(monkeypatch, capsys)
