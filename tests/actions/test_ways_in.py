"""Mail and the web offer the same actions, under the same rules."""

import pytest

from tests.harness import FIGURE
from tests.web.conftest import alice, bob, site  # noqa: F401
from turnpost.server.actions.actors import ANONYMOUS, Actor, Proof
from turnpost.server.actions.admin import boards
from turnpost.server.actions.declaring import GAME
from turnpost.server.actions.performing import perform
from turnpost.server.actions.player import ACTIONS, account, challenges, playing, talking
from turnpost.server.club.members.players import find_player
from turnpost.server.club.transaction.budgets import spend_on_costly_action
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.commands.command import Command
from turnpost.server.commands.lines import read_line
from turnpost.server.web import routes
from turnpost.server.web.pages.default_forms import BY_MAIL_ONLY, FORMS, OWN_PAGES

# ruff: noqa: F811  Fixtures are imported.

EXAMPLES = {
    "<board>": "1",
    "<board>[#<n>]...": "1",
    "<address>": "carol@example.com",
    "<name>=<value>...": "mail=off",
    "<days>": "3",
}
#: The forms that are no action, each with the reason.
NO_ACTIONS = {
    "/login": "A session is the web's own.",
    "/login/{token}": "So is the link that starts one.",
    "/logout": "And so is its end.",
    "/boards/{number}/read": "Only a page can tell that chat was seen.",
}


def example_line(action):
    usage = action.usage.replace("[if <move> then]", "").replace(GAME, "blobs")
    words = [word for word in usage.split() if not word.startswith("[")]
    return " ".join(EXAMPLES.get(w, "alice" if w.startswith("<") else w) for w in words)


def test_each_action_is_read_from_a_line_of_mail():
    for action in ACTIONS:
        command = read_line(example_line(action), is_subject=True)
        assert isinstance(command, Command) and command.action is action, action.usage


def test_each_action_has_one_place_on_the_web_or_a_reason():
    on_a_page = [name for names in OWN_PAGES.values() for name in names]
    placed = [*on_a_page, *(action.name for action in FORMS.values()), *BY_MAIL_ONLY]
    assert sorted(placed) == sorted({action.name for action in ACTIONS})
    assert set(OWN_PAGES) <= set(routes.PAGES)


def test_each_form_of_the_web_is_an_action_or_has_a_reason():
    def page_of(path):
        return (routes.FORMS[path].page or path).replace("/play/{token}", "/boards/{number}")

    others = {path for path in routes.FORMS if page_of(path) not in (*OWN_PAGES, "/do/{action}")}
    assert others <= set(NO_ACTIONS) <= set(routes.FORMS)


@pytest.mark.parametrize(
    ("action", "proof", "reason"),
    [
        (talking.chat, Proof.NONE, "Only a player"),
        (talking.mute, Proof.TOKEN, "or your sign-in"),
        (account.signoff, Proof.SESSION, "needs your password"),
        (boards.cancel, Proof.PASSWORD, "Only the admin"),
    ],
)
def test_an_action_is_refused_to_one_who_has_proved_too_little(server, action, proof, reason):
    def attempt(tx):
        actor = Actor(find_player(tx, "alice"), proof) if proof > Proof.NONE else ANONYMOUS
        perform(tx, action, actor, {})

    with pytest.raises(Refusal, match=reason):
        server.club.run(attempt)


def test_an_action_without_a_page_has_a_plain_form(server, site, alice, monkeypatch):
    monkeypatch.setitem(FORMS, "invite", challenges.invite)
    assert "/do" in alice.get("/me").values("main a", "href")
    assert site.get("/do/invite").headers["Location"] == "/login?next=/do/invite"
    inputs = alice.get("/do/invite").values("main form [id]", "name")
    assert inputs == ["game", "email", "options", "speech"]
    fields = {"game": "gobblet", "email": "carol@example.com"}
    answer = alice.submit("/do/invite", options="size=4", **fields)
    assert (answer.status, "does not belong" in answer.words(".refusal")) == (422, True)
    assert answer.values("#invite-email", "value") == ["carol@example.com"]
    alice.submit("/do/invite", options="-size=4", **fields)
    assert "Gobblet" in server.new_mail().to("carol").text


def test_joining_twice_is_harmless_either_way(server, bob):
    server.send("blobs tournament create cup alice secret")
    server.send("blobs challenge alice anyone")
    key = bob.get("/me").values("[name=key]", "value")[0]
    for _ in range(2):
        assert bob.post("/tournaments/cup", key=key, act="join").status == 303
        assert bob.post("/boards/1/join", key=key).status == 303
    server.new_mail()
    table = server.send("blobs tournament join cup bob secret", by="bob").only
    assert "Entrants: alice, bob " in table.words
    assert "alice to move" in server.send("blobs join 1 bob secret", by="bob").only.subject


def test_the_web_asks_before_a_running_tournament_is_left(server, bob):
    server.send("blobs tournament create cup alice secret")
    bob.submit("/tournaments/cup", act="join")
    server.send("blobs tournament start cup alice secret")
    question = bob.submit("/tournaments/cup", act="leave")
    assert "You resign your boards" in question.words()
    assert server.board()["status"] == "active"
    hidden = {n.attributes["name"]: n.attributes["value"] for n in question.tree.css("[name]")[2:]}
    bob.post(question.values("main form", "action")[0], **hidden)
    assert "bob withdrawn" in bob.get("/tournaments/cup").words()


def test_a_rematch_is_one_board_by_command_reply_or_form(server, blobs, bob):
    assert "only a game that has ended" in server.refusal("blobs rematch 1 alice secret").words
    last = server.play(FIGURE).to("bob")
    assert "your move" in server.send("blobs rematch 1 alice secret").to("bob").subject
    assert "begun already" in server.reply(last, "rematch").only.words
    key = bob.get("/me").values("[name=key]", "value")[0]
    assert bob.post("/boards/1/rematch", key=key).headers["Location"] == "/boards/2"
    assert (server.board(2)["players"], server.board(3)) == (["bob", "alice"], None)


@pytest.mark.slow
def test_boards_and_analyses_share_one_budget_on_either_way(server, blobs, alice):
    server.play(FIGURE)
    server.club.run(lambda tx: spend_on_costly_action(tx, find_player(tx, "alice"), 198))
    assert alice.submit("/challenge", opponent="bob").status == 303
    assert alice.submit("/boards/1", "#analysis form").status == 303
    server.new_mail()
    reason = "may ask for 200 boards, hints and analyses"
    assert reason in alice.submit("/challenge", opponent="bob").words(".refusal")
    assert reason in server.refusal("blobs rematch 1 alice secret").words


def test_a_token_is_good_only_at_its_own_board(server, blobs):
    server.act("blobs challenge alice bob")

    def move_at_board_2(tx):
        actor = Actor(find_player(tx, "alice"), Proof.TOKEN, only_board=1)
        perform(tx, playing.move, actor, {"seat": 2, "move": "a1"})

    with pytest.raises(Refusal, match="only for board 1"):
        server.club.run(move_at_board_2)
