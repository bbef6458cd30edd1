"""A club's own name, rules, templates and former addresses."""

import shutil

import pytest

from tests.games import playing
from tests.harness import Clock
from tests.mails import compose
from tests.program import turnpost_serve
from tests.web.pages import Site
from turnpost.server.cli.doctor.template_checks import check_templates
from turnpost.server.cli.running.send import exchange
from turnpost.server.config.settings import Settings
from turnpost.templates.loading import BUILT_IN, use_club_folder

NAME = 'Café "<b>Go</b>", Köln \U0001f468\u200d\U0001f467'


def test_the_name_contact_and_rules_show_in_mail_and_on_pages(start_server, relay):
    server = start_server(name=NAME, contact="al@example.org", house_rules="- Be kind\n\nhelp\n")

    welcome, help_ = (server.send(line).only for line in ("signup alice secret", "help"))

    assert welcome.message["From"].addresses[0].display_name == NAME
    assert welcome.subject == f"{NAME}: welcome, alice" and "<b>Go" not in welcome.html
    for mail in (welcome, help_):
        assert "* Be kind\n* help\n" in mail.text and "Its admin: al@example.org" in mail.words
        assert "Turnpost" not in mail.text
    page = Site(server.running.web_port).get("/")
    assert page.words(".brand") == NAME and "Turnpost" not in page.text
    assert "Be kind" in page.words() and "al@example.org" in page.words("footer")
    assert "no command" in server.reply(help_, "Thanks").only.subject


@pytest.mark.slow
def test_our_own_words_under_another_name_are_not_passed_on_as_chat(start_server):
    server = start_server(name="Chess Corner")
    server.sign_up("alice", "bob")
    turn = server.send("blobs challenge alice bob").to("alice")

    mails = server.reply(turn, f"a1\n\n{turn.text}", quote=False)

    assert server.board()["moves"] == ["a1"] and "alice:" not in mails.to("bob").text


def test_a_reply_to_a_former_address_plays(open_server):
    clock = Clock()
    with open_server(clock=clock) as server:
        server.sign_up("alice", "bob")
        turn = server.send("blobs challenge alice bob").to("alice")
    moved = {"address": "play@example.net", "former_addresses": ["Games@example.org"]}

    with open_server(clock=clock, **moved) as server:
        to = str(turn.message["Reply-To"])
        mails = server.send_raw(compose("Re: board", "a1", to=to), to=to)

    assert mails[-1].message["Reply-To"].startswith("play+") and "bob" in mails[-1].to


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8-sig", newline="\r\n")


@pytest.mark.slow
def test_any_template_can_be_overridden_and_a_broken_one_costs_nothing(tmp_path, migrated_folder):
    own = {
        "mail/welcome.txt": "Subject: Hello {{ player.userid }}\nWelcome to {{ club.name }}.",
        "mail/board.txt": "Subject: {{ view.gone_in_an_upgrade }}",
        "games/blobs/board.txt": "MY BOARD",
        "web/front.html": "<h1>{{ club.name }} at home</h1>",
        "web/site.css": "body { color: red }",
    }
    write(tmp_path / "own", own)
    (tmp_path / "config.toml").write_text('name = "Ours"\ntemplates_dir = "own"')
    shutil.copytree(migrated_folder, tmp_path / "data")

    with turnpost_serve(tmp_path, {"TURNPOST_DELIVERY__PICTURES": "false"}) as serve:
        (_, [welcome]), (_, [board, *_]) = (
            exchange(Settings(), serve.port, "alice@localhost", None, line, "")
            for line in ("signup alice secret", "blobs challenge alice alice")
        )
        site = Site(serve.web_port)
        assert site.get("/").words("h1") == "Ours at home"
        assert "color: red" in site.get("/static/site.css").text

    assert "Subject: Hello alice\n\nWelcome to Ours." in str(welcome)
    assert "your move" in board.subject and "MY BOARD" in board.text
    assert "The built-in mail/board.txt is used" in serve.log.read_text()


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("mail/welcom.txt", "", "The nearest template is mail/welcome.txt"),
        ("mail/welcome.txt", "Subject: {% if %}", "mistake in line 1"),
        ("mail/welcome.txt", "Subject: {{ 1 | shout }}", "No filter named 'shout'"),
        ("mail/welcome.txt", "Subject: {{ user }}", "uses user"),
        ("mail/welcome.txt", "Hello", "no Subject"),
        ("mail/events.txt", "", "lacks the macro or block adjudicated, agreed"),
    ],
)
def test_doctor_names_a_template_that_does_not_fit(tmp_path, name, text, said):
    write(tmp_path, {name: text, "mail/.swp": "", "web/icon.svg": "{%"})

    (finding,) = check_templates(Settings(templates_dir=tmp_path))

    assert finding.health == "failed" and said in f"{finding.found} {finding.mend}"


@pytest.mark.slow
def test_a_whole_copy_of_the_templates_fits(tmp_path):
    shutil.copytree(BUILT_IN, tmp_path / "own")

    (finding,) = check_templates(Settings(templates_dir=tmp_path / "own"))

    assert finding.health == "ok"


def test_a_template_of_the_kit_can_be_overridden_for_all_its_games_or_for_one(tmp_path):
    write(tmp_path, {"games/kit/board.txt": "Ours", "games/hex/board.txt": "Our Hex"})
    use_club_folder(tmp_path)
    try:
        assert [playing.board(name) for name in ("y", "hex")] == ["Ours", "Our Hex"]
    finally:
        use_club_folder(None)
    assert [each.health for each in check_templates(Settings(templates_dir=tmp_path))] == ["ok"]
