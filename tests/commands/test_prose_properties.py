"""Seeded prose, sent as replies: what it may not change, and what it may not give away."""

import random
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache, partial

import pytest

from tests.commands.effects import chat_in, userids
from tests.commands.reading import meaning_in, situation_at
from turnpost import games
from turnpost.server import languages
from turnpost.server.actions.player import ACTIONS
from turnpost.server.commands.prose.meaning import Word
from turnpost.server.commands.prose.moves import Notation
from turnpost.server.commands.prose.sentences import sentences_of
from turnpost.server.commands.prose.situation import Situation
from turnpost.server.referee import operations

PASSWORD = "Zq7wombat"
# Our commands' words, among those of any sentence.
WORDS = sorted(
    {word for command in ACTIONS for word in command.name.split()[1:]}
    - {"password", "resign", "undo", "unqueue"}
    | set("a the my is was not no yes for and me you now please easy next time".split())
    | {"blobs", "gobblet", "signup", "vacation", "broadcast", "reset", "set", "Monday", "12", "é"}
)
MARKS = ["", "", ".", "!", "?", ",", " \U0001f642", "...", ":"]


@pytest.fixture
def lavish(start_server):
    limits = ("commands_per_hour", "messages_per_day", "chat_replies_per_hour")
    server = start_server(budgets=dict.fromkeys(limits, 10_000))
    server.send(f"signup alice {PASSWORD}")
    server.sign_up("bob")
    return server


def sentence(chance):
    words = [
        chance.choice(["Signup", "Blobs", "Gobblet", "Message", "Vacation", "Set", "I", "The"])
    ]
    words += [*chance.choices(WORDS, k=chance.randint(1, 4)), chance.choice(["weather", "garden"])]
    return " ".join(words) + chance.choice(MARKS)


@pytest.mark.slow
def test_prose_changes_nothing_and_arrives_whole(lavish):
    board, chance = lavish.send("blobs challenge alice bob").to("alice"), random.Random(1)
    before = lavish.boards()

    for _ in range(40):
        text = "\n".join(sentence(chance) for _ in range(chance.randint(1, 6)))
        assert chat_in(lavish.reply(board, text, quote=False)) == text

    assert (lavish.boards(), userids(lavish)) == (before, {"alice", "bob"})


def without(language, phrase, name):
    phrases = language.phrases | {phrase: language.phrases[phrase] - {name}}
    return replace(language, phrases=phrases)


def entries_of(language):
    """The phrases of each list."""
    lists = defaultdict(list)
    for phrase, names in language.phrases.items():
        for name in sorted(names):
            lists[name].append(phrase)
    return lists


def reply_around_a_move(chance, lists):
    """Listed phrases, unknown words and marks in any order. Returns the entries that it used."""
    entries = [(chance.choice(lists[name]), name) for name in chance.choices(sorted(lists), k=3)]
    parts = [" ".join(phrase) for phrase, _ in entries[: chance.randint(1, 3)]]
    parts += ["Nf3", *chance.choices(["zork", "Plugh", "Nc6 Bb5", "Bc4"], k=chance.randint(0, 1))]
    chance.shuffle(parts)
    return "".join(part + chance.choice([" ", " ", ", ", ". ", "\n"]) for part in parts), entries


@pytest.fixture
def knights_turn(server):
    """Chess after e4 e5. The game is asked in this process, since it is asked so often."""
    server.act("chess challenge alice bob")
    server.play("e4 e5")
    game, moves = games.find("chess"), ("e4", "e5")
    with situation_at(server) as situation:
        legal_among = partial(operations.legal_among, game, (), moves)
        legal_moves = partial(operations.legal_moves, game, (), moves)
        notation = replace(
            situation.notation, legal_among=legal_among, legal_moves=cache(legal_moves)
        )
        return replace(situation, notation=notation)


@pytest.mark.slow
@pytest.mark.parametrize("code", languages.CODES)
def test_no_move_is_played_for_want_of_an_entry(knights_turn, code):
    language, chance, played = languages.language(code), random.Random(code), 0
    lists, situation = entries_of(language), replace(knights_turn, languages=(language,))

    for _ in range(25):
        text, entries = reply_around_a_move(chance, lists)
        before = meaning_in(text, situation)
        played += before.act == "Nf3"
        for phrase, name in entries:
            lacking = replace(situation, languages=(without(language, phrase, name),))
            after = meaning_in(text, lacking)
            # Two lines of unknown words are one sentence, whose last word is then no abbreviation.
            if len(sentences_of(text, lacking)) < len(sentences_of(text, situation)):
                continue
            # A request beside the move is a second act, which only its own entry can make known.
            was_rival = name in set(Word) and any(isinstance(c, Word) for c in before.choices)
            was_rival |= before.offers_draw
            assert after.act != "Nf3" or before.act == "Nf3" or was_rival, (text, phrase, name)

    assert played


@pytest.mark.slow
@pytest.mark.parametrize("code", languages.CODES)
def test_an_unknown_word_in_the_sentence_of_a_move_always_costs_a_question(knights_turn, code):
    lists, chance = entries_of(languages.language(code)), random.Random(code)

    for _ in range(25):
        greeting, frame, courtesy = (
            " ".join(chance.choice(lists[name])) for name in ("greetings", "frames", "courtesies")
        )
        words = f"{greeting}, {frame} Nf3, {courtesy}".split()
        assert meaning_in(" ".join(words), knights_turn).act == "Nf3", words

        words.insert(
            chance.randint(0, len(words)), chance.choice(["zork", "niemals", "\U0001f914"])
        )
        meaning = meaning_in(" ".join(words), knights_turn)
        assert (meaning.act, meaning.choices) == (None, ("Nf3",)), words


@pytest.mark.parametrize("code", languages.CODES)
def test_a_random_game_in_a_languages_letters_never_plays_another_move(code):
    game, chance, moves = games.find("chess"), random.Random(code), ()
    glossaries = {c: languages.language(c).glossaries.get("chess") for c in languages.CODES}
    own = glossaries[code]
    letters = str.maketrans({english: x for x, english in own.letters.items()} if own else {})
    ways = [(tuple(filter(None, [own])), True), (tuple(filter(None, glossaries.values())), False)]

    while len(moves) < 60 and (legal := operations.legal_moves(game, (), moves)):
        move = chance.choice([move for move in legal if "x" in move] or legal)
        typed = move.translate(letters)
        for spoken, is_set in ways:
            legal_among = partial(operations.legal_among, game, (), moves)
            situation = Situation(notation=Notation(legal_among, legal.__iter__, spoken, is_set))
            meaning = meaning_in(typed[0].upper() + typed[1:], situation)  # As a phone has it.
            assert meaning.act in (move, None) and move in meaning.choices, (moves, typed)
        moves += (move,)


@pytest.mark.usefixtures("gobblers_table")
def test_our_own_mail_runs_nothing_in_any_form(lavish):
    server, chance = lavish, random.Random(3)
    server.send("gobblet challenge -swap -unrated bob alice")
    board = server.move("bob", "S1", body="L5\nyes\nI resign").to("alice")
    for text in ("maybe L5", "Resign!", "help", "rules", "hint", "board", "Hello", "L55"):
        server.reply(board, text)
    server.move("bob", "propose")
    server.send(f"gobblet submit 1 alice {PASSWORD} L9")
    server.send("Add me please", by="pete")
    server.send("blobs invite bob secret pete@example.com", by="bob")
    ours, before = list(server.sent), server.boards()

    for mail in ours:
        lines = mail.text.splitlines()
        forms = [
            mail.words,
            "\n".join(lines[:-1]),
            "\n".join(lines[: chance.randint(1, len(lines))]),
        ]
        forms.append(re.sub("<[^>]*>", "", mail.html.partition("<body")[2].partition(">")[2]))
        for body in forms:
            server.reply(mail, body, quote=False)
            assert server.boards() == before, body
            server.skip(hours=1)

    assert userids(server) == {"alice", "bob"}
    assert "unsubscribed" not in " ".join(mail.subject for mail in server.sent)
