"""What the words of a reply are taken to mean.

A verdict is an act, or `a|b?` for a question with those choices, or None for chat.
"""

import pytest

from tests.commands.reading import meaning_in, situation_at, verdict

CHAT = None


def misread(server, table, **how):
    """The rows that come out otherwise. A row is `text: verdict`, or `text: (verdict, chat)`."""
    wrong, sender = [], server.board()["turn"] or "alice"
    for text, expected in table.items():
        with situation_at(server, text, **how) as situation:
            meaning = meaning_in(text, situation, sender)
        found = (verdict(meaning), meaning.chat) if type(expected) is tuple else verdict(meaning)
        if found != expected:
            wrong.append(f"{text!r} is {found!r}")
    return wrong


def each(expected, texts):
    return dict.fromkeys(texts.split("|"), expected)


def chess(server, moves, language="default"):
    server.act("chess challenge alice bob")
    for player in ("alice", "bob"):
        server.act(f"set {player} secret language={language}", by=player)
    if moves:
        server.play(moves)


def test_frames_and_fillers_leave_a_move_sure_and_are_not_chat(server, blobs):
    server.play("a1")
    table = each(
        ("d3", ""),
        "d3 please|D3, please.|Please play d3|I\u2019ll go d3|Ill go d3|I will go with d3"
        "|Let's go with d3!|My move: d3|Move: d3|Here's my move: d3|I'm going to play d3|OK, d3"
        '|ok d3 then|d3 it is|d3 is my move|Hmm... d3|d3!!|"d3"|\u201cd3\u201d|**d3**|(d3)|[d3]'
        "|- d3|2. d3|d3...|d3 bitte|I'll go\nd3|My move:\n\nd3|d on 3 please|Ich spiele d3",
    )
    table["d3#2 please"] = "d3#2"
    assert misread(server, table) == []


def test_other_sentences_and_courtesies_go_on_as_chat(server, blobs):
    server.play("a1")
    table = {
        "d3 - good luck!": ("d3", "good luck!"),
        "d3 your move": ("d3", "your move"),
        "d3,thanks": ("d3", "thanks"),
        "d3.Good luck": ("d3", "Good luck"),
        "d3\U0001f44d": ("d3", "\U0001f44d"),
        "d3 :)": ("d3", ":)"),
        "Hi Mary Ann, I'll go d3. Cheers, Bob": ("d3", "Hi Mary Ann, Cheers, Bob"),
        "Hey alice d3 thanks": ("d3", "Hey alice thanks"),
        "Nice one. d3": ("d3", "Nice one."),
        "Sorry for the delay, d3": ("d3", "Sorry for the delay,"),
        "Sorry I couldn't write. d3": ("d3", "Sorry I couldn't write."),
        "d3. Hope you are well": ("d3", "Hope you are well"),
        "Hi Robert,\n\nd3\n\nAl": ("d3", "Hi Robert,\n\nAl"),
        "How are you?\nd3": ("d3", "How are you?"),
        "Lovely weather \U0001f60a\nd3": ("d3", "Lovely weather \U0001f60a"),
        "d3\nI mean it": ("d3", "I mean it"),
        "d3\nNot my best game": ("d3", "Not my best game"),
        "d3\nGobblet next time?\nHelp!": ("d3", "Gobblet next time?\nHelp!"),
        "d3\nhttps://example.org/g3": ("d3", "https://example.org/g3"),
        "How is Sam? Maybe d3 is best. Bye!": ("d3?", "How is Sam? Bye!"),
        "I hoped to go for\nyour corner with d3": ("d3?", ""),
        "Nice one!\nd99": ("d99", "Nice one!"),
    }
    assert misread(server, table) == []


def test_a_move_beside_anything_unknown_is_asked_about(server, blobs):
    server.play("a1")
    table = each(
        "d3?",
        "I nearly played d3|d3?|d3!?|d3 ?|d3, I think|What about d3|Not d3!|No d3|d3 no|~~d3~~"
        "|d3 \U0001f914|d3 (not sure)|d3 - just kidding|nice move d3|clever move d3"
        "|d3, good move!|alice: d3"
        "|Hi, not d3|If d3|e.g. d3|Evtl. d3|I won't play 2. d3|* Hint: play d3.|Stop d3"
        # What came before had not ended.
        "|Maybe\nd3|No voy a jugar\nd3|He opened with\n\nd3|I would never\nplay\nd3"
        "|I won't play this:\nd3|Is this legal?\nd3|I wouldn't play... d3"
        # What follows may take it back.
        "|d3\n?|d3. Just kidding|d3\nActually, don't play that|d3. Haha. Or not?"
        "|d3. Just pulling your leg|d3. Sorry, d99"
        "|d3\n\nBob\n\nNo wait, do not play that"
        "|d3\nWait|d3\nNO WAIT|d3\nNo|Hi, Maybe, d3"
        "|d3\nwould be a terrible mistake here|d3. In the end I did not like d3 so much.",
    )
    assert misread(server, table) == []


def test_two_acts_are_listed(server, blobs):
    server.play("a1")
    table = each("d3|g3?", "d3 or g3|d3 g3|d3/g3|d3\ng3|d3... no wait, g3|d3\n\nPS I meant g3")
    table |= {"Undo. d3": "undo|d3?", "d3\nResign!": "d3|resign?"}
    table["d3\n\nCheers,\nBob\n\nSorry, g3!"] = "d3|g3?"
    table["d3\nBob Example\nNo wait, make it g3"] = "d3|g3?"
    assert misread(server, table) == []


def test_text_with_no_legal_move_is_chat_and_stays_whole(server, blobs):
    server.play("a1")
    texts = (
        "Room d99 is free|yes|no|ok|I accept that you are better|You should resign"
        "|Stop being so good|The board is getting full|Help is on its way|Rematch next week?"
        "|Thanks\nI will think  about it.\n\n\nTomorrow, perhaps (if at all)"
    )
    assert misread(server, {text: (CHAT, text) for text in texts.split("|")}) == []


def test_a_games_own_words_and_figures(server):
    server.act("gobblet challenge alice bob")
    server.play("S1 S9")
    table = each("1-2", "Nice one!\n1-2|Hi Bob\n1-2|1-2 please")
    table |= each("1-2?", "Score so far\n1-2|Will think.\n\nAlice\n1-2|How many days?\n1-2")
    table |= each(CHAT, "Call 555-1234|Not bad at all.\n7-8")
    table |= {"L5 (centre)": "L5", "I'll put a large one in the middle, thanks": "L5"}
    assert misread(server, table) == []


def test_requests(server, blobs):
    server.play("a1 d3")
    table = {
        **each("resign", "resign|Resign.|I resign!|OK, I give up|Well played. I resign."),
        **each("resign", "Ouch! I resign, good game Bob|Ich gebe auf.|I resign\n\nAlice"),
        **each("resign?", "Resign!|I resign?|please resign|I resign, if you insist|I resign lol"),
        **each("resign?", 'I resign. Just pulling your leg|"I resign"|I resign \U0001f61c'),
        **each(
            "resign?",
            "I resign\n\nAlice\n\nKidding!"
            "|Say the words:\nI resign|I resign\nAlice\nOr maybe I do not",
        ),
        **each("propose", "draw?|(=)|Shall we call it a draw?|This is going nowhere. Draw?"),
        **each("propose?", "Maybe I offer a draw one day|Remis, was meinst du?"),
        **each("undo", "undo|Undo please|Oops! Can I take back my move?"),
        **each("hint", "Hint please|Can I have a hint?"),
        **each("board", "Show me the board, please|board\n\nBob Example"),
        **each("help", "Help!|Hi,\nhelp"),
        **each("stop", "STOP|Unsubscribe|please stop emailing me"),
        **each("stop?", "Stop!|Oh stop!|Stop\nyou are killing me"),
        "How do I play?": "rules",
        "accept": "accept",
    }
    assert misread(server, table) == []


def test_answers_to_an_offer(server, blobs):
    server.play("a1 d3 b1")
    server.move("alice", "propose")
    table = {
        **each("accept", "yes|Yes please|I accept|Agreed, good game|Hi Alice,\nyes|Draw|Ja"),
        **each("accept?", "OK|Yes, I saw the film|yes?|Yes\nbut only if you buy lunch|draw?"),
        **each("reject", "no|No thanks|Nope, let's play on|I decline|OK, no draw"),
        **each("a1", "no, a1|No thanks. a1|Ok\na1"),
        **each(CHAT, "No idea what to do|I said yes to the job"),
        "Yes\na1": "accept|a1?",
        "Yes. Let's play on": "accept|reject?",
    }
    assert misread(server, table) == []
    assert misread(server, each(CHAT, "yes|no") | {"I withdraw": "withdraw"}, side=0) == []


def test_answers_to_a_question(server, blobs):
    server.play("a1")
    table = {
        **each(("yes", ""), "yes|Yes please!|y|Yes, play it|ok|Oui"),
        **each(("g3", ""), "no, g3|No. I'll go g3|g3|yes g3"),
        **each("yes?", "yes, but not today|Yes?"),
        **each("cancel", "cancel|No, do not send that|Never mind"),
        "yes\nHope you are well": ("yes", "Hope you are well"),
        "No, I meant the other one": "no?",
        "no g3": "g3?",
    }
    assert misread(server, table, asked_about="d3") == []
    final = {"yes\nAl Smith": "yes?", "yes\n\nBob\nThink before you print": "yes"}
    assert misread(server, final, asked_about="resign") == []


def test_after_the_end_there_is_only_a_rematch(server, blobs):
    server.play("a1 d3")
    server.move("alice", "resign")
    table = each("rematch", "Rematch?|Good game! Another one?|Revanche")
    table |= each(CHAT, "Good game|I should have gone b1|I give up, you are too good")
    assert misread(server, table, side=0) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("moves", "language", "table"),
    [
        (
            "e4 c5 Nf3 Nc6 d4",
            "default",
            {"3...Cxd4": "cxd4|Nxd4?", "cxd4": "cxd4", "Sxd4": "Nxd4", "Cf6": "Nf6?"},
        ),
        ("e4 c5 Nf3 Nc6 d4", "en", {"Cxd4": "cxd4", "Sxd4": CHAT, "knight takes pawn": "Nxd4"}),
        (
            "e4 c5 Nf3 Nc6 d4",
            "fr",
            {"Cxd4": "Nxd4|cxd4?", "cxd4": "cxd4", "Cf6": "Nf6", "cf6": "Nf6", "C5-c4": "c4"}
            | {"Cavalier prend d4": "Nxd4", "Je prends en d4": "Nxd4|cxd4?", "D5": "d5"},
        ),
        (
            "e4 e5",
            "default",
            {"Pf3": "f3|Nf3?", "Springer nach f3": "Nf3", "Pferdchen nach f3": "f3|Nf3|Qf3?"}
            | {
                "7163": "Nf3",
                "Time for my bishop. c4": "c4|Bc4?",
                "Time for tea. h4": "h4",
                "I play \u2658f3": "Nf3",
                "Nf3!?": "Nf3",
                "Nice one. Nf3": "Nf3",
                "Re2": "Ke2?",
                "Nf4": "Nf4",
            },
        ),
        ("e4 e5", "nl", {"Pf3": "Nf3", "Pd4": "Nd4", "Lc4": "Bc4", "f3": "f3", "Nf3": "Nf3"}),
        (
            "e4 e5 Nf3 Nc6 Bc4 Bc5",
            "es",
            {"Rf1": "Kf1|Rf1?", "Re2": "Ke2", "Enroque corto": "O-O", "Gracias Bob!\nO-O": "O-O"},
        ),
        ("d4 e6 c4 Bb4 Nc3 a6 Bd2 Bxc3", "en", {"Bxc3": "Bxc3|bxc3?", "bxc3": "bxc3"}),
        (
            "e4 d5",
            "en",
            {"I did not expect d5! Nf3": "Nf3", "I'll recapture on d5 then": "exd5?"},
        ),
        ("e4 d5 exd5 c6 dxc6 a6 cxb7 a5", "de", {"bxa8=D": "bxa8=Q", "bxa8S": "bxa8=N"}),
    ],
)
def test_chess_in_several_languages(server, moves, language, table):
    chess(server, moves, language)
    assert misread(server, table) == []


def test_what_goes_with_a_move(server):
    chess(server, "e4 e5")
    plan = ("if Nc6 then Bb5",)
    for text, expected in {
        "Nf3 (=)": ("Nf3", True, (), ""),
        "Nf3, draw?": ("Nf3", True, (), ""),
        "Nf3. Ich biete Remis an.": ("Nf3", True, (), ""),
        "I guess Nf3 and I offer a draw": ("Nf3?", True, (), ""),
        "Nf3. I will never offer a draw.": ("Nf3", False, (), "I will never offer a draw."),
        "Nf3\nif Nc6 then Bb5\nEnjoy!": ("Nf3", False, plan, "Enjoy!"),
        "Nf3, and if you play Nc6, I'll go Bb5. Bye": ("Nf3", False, plan, "Bye"),
        "Nf3\nWenn Nc6, dann Bb5\nIf d6 then d4": ("Nf3", False, (*plan, "if d6 then d4"), ""),
        "Nf3\nIf you play Nc6,\nI'll play Bb5": ("Nf3", False, plan, ""),
        "Nf3\nSo far: win, draw, loss.": ("Nf3?", True, (), "So far: win, draw, loss."),
        "Nf3. If Nc6 then probably Bb5.": ("Nf3", False, (), ""),
        "Nf3. If Nc6 then Bb5 if a6, Ba4": ("Nf3", False, (f"{plan[0]} if a6, Ba4",), ""),
        "Nf3 if Nc3 is no good, or else Bc4": ("Nf3?", False, (), ""),
    }.items():
        with situation_at(server, text) as situation:
            found = meaning_in(text, situation)
        assert (verdict(found), found.offers_draw, found.conditionals, found.chat) == expected, text


def test_a_double_is_answered_only_by_a_message_of_listed_words(server, load_dice):
    load_dice("52")
    server.act("backgammon challenge -points=5 alice bob")
    table = each("13/11,13/8", "13/8\n13/11|I play 13/11, 13/8. Good luck!")
    assert misread(server, table | {"See you 12/25": CHAT, "13/8 13/12": "13/8 13/12"}) == []
    server.play("13/8,13/11 double")
    table = each("take", "yes|Yes, I take|Ja|I accept|take")
    table |= each("drop", "no|I fold|No thanks|Non|drop")
    table |= each("drop?", "I drop. You must be joking, my friend|No, I was away")
    table |= {"No, I take": "drop|take?", "OK": "take?", "Take care": CHAT}
    table |= {"I resign": "resign?", "I resign the match": "resign", "resign": "resign?"}
    assert misread(server, table) == []


def test_in_a_match_no_way_to_resign_a_game_gives_up_more(server, load_dice):
    load_dice("52")
    server.act("backgammon challenge -points=5 alice bob")
    table = each(
        "resign:game",
        "resign game|Resign Game.|resign\ngame|resign: game|resign (single)|I resign this one"
        "|I give up the game, well played|Ich gebe das Spiel auf|J'abandonne la partie",
    )
    table |= each("resign:gammon", "I resign a gammon|Resign\nGammon|resign, gammon")
    table |= {"I resign this game, haha": "resign:game?", "resign back gammon": "resign:backgammon"}
    table |= each("resign?", "Resign. Gammon.|Resign\n\nGammon") | each(
        CHAT, "resign gamon|resign 1"
    )
    assert misread(server, table | {"resign match": "resign"}) == []


def test_autoroll_goes_with_a_move_and_is_not_chat(server, load_dice):
    load_dice("52")
    server.act("backgammon challenge -points=5 alice bob")
    table = each(
        ("13/11,13/8 autoroll on", ""),
        "13/8 13/11 autoroll|13/8 13/11\nAutoroll|autoroll 13/8 13/11|13/8 13/11, and auto-roll"
        "|13/8 13/11. Turn on autoroll, please.|13/8 13/11\n\nAutoroll",
    )
    table |= each(("autoroll off", ""), "Autoroll off|no autoroll|Stop autoroll!")
    table |= {
        "13/8 13/11 autoroll off": "13/11,13/8 autoroll off",
        "Maybe 13/8 13/11. Autoroll.": "13/11,13/8 autoroll on?",
        "13/8 13/11\nHave you ever tried autoroll here?": "13/11,13/8",
        "I never use autoroll in matches": CHAT,
    }
    assert misread(server, table) == []
