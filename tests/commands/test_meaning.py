"""What the words of a reply are taken to mean."""

from turnpost.server.club.boards.seats import known_board
from turnpost.server.commands.contents import openings_of
from turnpost.server.commands.replies.reading import Reply, meaning_of

CHAT = None


def misread(server, table, *, asked_about=None, side=None):
    """The rows that come out otherwise. A row is `text: act`, or `text: (act, the chat)`."""
    wrong = {}
    with server.club.reading() as tx:
        board = known_board(tx, 1)
        seat = board.to_move if side is None else board.seats[side]
        for text, expected in table.items():
            lines = text.split("\n")
            meaning = meaning_of(
                Reply(seat, board.revision, asked_about), lines, openings_of(lines)
            )
            act = meaning.act and meaning.act.lower().rstrip(".!") + "?" * (not meaning.is_sure)
            found = (act, meaning.rest) if isinstance(expected, tuple) else act
            if found != expected:
                wrong[text] = found
    return [f"{text!r} is {found!r}" for text, found in wrong.items()]


def each(act, *texts):
    return dict.fromkeys(texts, act)


def test_a_move_among_courtesies_is_sure_and_they_are_not_chat(server, blobs):
    server.play("a1")
    table = each(
        ("d3", ""),
        *(
            "d3 please",
            "D3, please.",
            "please d3",
            "Please play d3",
            "I'll go d3",
            "I\u2019ll go d3",
        ),
        *("I'll play d3.", "I play d3", "I will go with d3", "Let's go with d3!", "lets try d3"),
        *("My move: d3", "my move is d3", "Move: d3", "Here's my move: d3", "Going with d3"),
        *("I'm going to play d3", "I'd like to play d3", "I choose d3", "OK, d3", "ok d3 then"),
        *("d3 it is", "d3 for me", "d3 is my move", "Hmm... d3", "Right, I'll take d3", "d3!!"),
        *('"d3"', "\u201cd3\u201d", "'d3'", "*d3*", "**d3**", "`d3`", "(d3)", "[d3]", "<d3>"),
        *("- d3", "2. d3", "d3...", "d3 :)", "d3 bitte"),
        *("d3 (removed)", "(removed) d3", "d3 bob (removed)", "bob (removed) d3", "I'll go\nd3"),
        *("d3\npassword: (removed)", "My move:\n\nd3"),
    )
    assert misread(server, table) == []


def test_the_words_beside_a_sure_move_are_chat(server, blobs):
    server.play("a1")
    table = {
        "d3 - good luck!": ("d3", "good luck!"),
        "d3 good luck": ("d3", "good luck"),
        "d3, your turn": ("d3", "your turn"),
        "d3 your move": ("d3", "your move"),
        "d3,thanks": ("d3", "thanks"),
        "d3.Good luck": ("d3", "Good luck"),
        "d3 \U0001f44d": ("d3", "\U0001f44d"),
        "d3\U0001f44d": ("d3", "\U0001f44d"),
        "\U0001f600 d3": ("d3", "\U0001f600"),
        "Hi Alice, d3": ("d3", "Hi Alice,"),
        "Hi Mary Ann, I'll go d3. Cheers, Bob": ("d3", "Hi Mary Ann, Cheers, Bob"),
        "Hey alice d3 thanks": ("d3", "Hey alice thanks"),
        "Thanks! d3": ("d3", "Thanks!"),
        "Nice move! d3": ("d3", "Nice move!"),
        "That was sneaky, I'll go d3": ("d3", "That was sneaky,"),
        "d3, and give my love to Sam": ("d3", "and give my love to Sam"),
        "d3. Hope you are not too busy": ("d3", "Hope you are not too busy"),
        "d3 - how was the holiday?": ("d3", "how was the holiday?"),
        "Sorry I couldn't write. d3": ("d3", "Sorry I couldn't write."),
        "Nice one!\nd3": ("d3", "Nice one!"),
        "How are you?\n\nd3\n\nBob": ("d3", "How are you?\n\n\n\nBob"),
        "Sorry, I could not get online\nd3": ("d3", "Sorry, I could not get online"),
        "Here is my answer to your plan:\nd3": ("d3", "Here is my answer to your plan:"),
        "Not bad!\nd3": ("d3", "Not bad!"),
        "Oh no!\nd3": ("d3", "Oh no!"),
        "Good old a1.\nd3": ("d3", "Good old a1."),
        "d3\nI nearly played g3": ("d3", "I nearly played g3"),
        "d3\nResign!": ("d3", "Resign!"),
        "d3\nNot my best game": ("d3", "Not my best game"),
        "Sorry for the delay, d3": ("d3", "Sorry for the delay,"),
        "d3\nSorry for the wait": ("d3", "Sorry for the wait"),
        "d3\nI can't wait to see you": ("d3", "I can't wait to see you"),
        "d3\nBob Example\nAcme Ltd\ng3": ("d3", "Bob Example\nAcme Ltd\ng3"),
        "How is Sam? Maybe d3 is best. Bye!": ("d3?", "How is Sam? Bye!"),
        "d3#2 please": ("d3#2", ""),
        "d on 3 please": ("d on 3", ""),
        "Nice one!\nd99": ("d99", "Nice one!"),
    }
    assert misread(server, table) == []


def test_doubt_denial_and_other_prose_are_asked_about(server, blobs):
    server.play("a1")
    table = each(
        "d3?",
        *("Hmm, maybe d3 is best here", "I nearly played d3", "d3?", "d3!?", "d3 ?", "maybe d3"),
        *("d3 maybe", "d3, I think", "I think d3", "What about d3", "Should I play d3?"),
        *("not d3", "Not d3!", "I won't play d3", "Don't play d3", "never d3", "anything but d3"),
        *("d3 was a mistake", "d3, that was my mistake", "Your next move, d3, is obvious"),
        *("If you insist, I'll go d3", "Next time, I'll go d3", "Tomorrow I'll go d3"),
        *(
            "nice move d3",
            "Great d3!",
            "Sorry about d3",
            "Hi you play d3",
            "you play d3",
            "d3... no wait",
            "d3 (not sure)",
            "d3 - is that legal?",
        ),
        *("d3 \U0001f914", "d3 - just kidding", "Not sure. d3", "What about\nd3", "Maybe\nd3"),
        *("I won't play this:\nd3", "Is this legal?\nd3", "d3\nno wait", "d3\n?", "such as\nd3."),
        *("d3\nActually, don't play that", "Nice!\nd3\nOr maybe not", "* Hint: play d3."),
        *("d3\n\nPS I changed my mind", "d3\n\nHmm no. Let me think again", "Meet at gate:\nd3"),
        *("I'll go d3. Wait, let me think.", "I'll go d3. On second thoughts, hold on."),
        *("Which room? d3", "d3, good move!", "~~d3~~", "The hint says:\nd3"),
        *("alice: d3", "Hi, not d3", "Thanks but not d3", "Hello maybe, d3"),
    )
    assert misread(server, table) == []


def test_two_moves_never_play(server, blobs):
    server.play("a1")
    table = each(CHAT, "Is d3 or g3 the better one?", "d3 or g3", "d3 g3", "d3/g3")
    table |= each(
        "g3?",
        "d3\nno wait, g3",
        "d3\ng3",
        "d3\nSorry, I meant g3",
        "d3\nor g3",
        "d3\nCorrection: g3",
    )
    table |= each("d3?", "d3. Or g3", "Nice!\nd3\ng3", "I like g3 too.\nd3")
    assert misread(server, table) == []


def test_what_only_looks_like_a_move_is_chat(server, blobs):
    server.play("a1")
    table = each(
        CHAT,
        *(
            "I am on a 2 day trip",
            "See you at 2 a.m.",
            "https://example.org/d3",
            "Room d99 is free",
        ),
        *(
            "yes",
            "no",
            "ok",
            "I accept that you are better",
            "You should resign",
            "I will never resign",
        ),
        *(
            "Stop being so good",
            "The board is getting full",
            "Rules are rules",
            "Help is on its way",
        ),
        *("It looks like a draw", "Rematch next week?", "Give me a break", "Stop, thief!"),
    )
    assert misread(server, table) == []


def test_the_opponents_last_move_can_be_remarked_on(server):
    server.act("gobblet challenge alice bob")
    server.play("S5")
    table = {"S5! Bold start.": CHAT, "S5, really?": CHAT, "Call 555-1234": CHAT}
    table |= {"Not bad.\n2-1": CHAT, "S5": "s5", "L5\n\nBob\n555 1234": "l5"}
    table |= each(("l5", ""), "I'll put L5")
    assert misread(server, table) == []


def test_figures_are_a_move_only_where_they_can_be_nothing_else(server):
    server.act("gobblet challenge alice bob")
    server.play("S1 S9")
    table = each("1-2", "Nice one!\n1-2", "Hi Bob\n1-2", "I'll go\n1-2", "1-2 please")
    table |= each("1-2?", "Score so far\n1-2", "Lunch tomorrow? 1 to 2", "How many days?\n1-2")
    table["Thanks\n\nAlice Example\nAcme Ltd\n1-3\nHigh Street"] = CHAT
    table["Will think.\n\nAlice\nAlice\u2019s Garage\n1-3"] = CHAT
    assert misread(server, table) == []


def test_a_games_own_words_are_found_among_others(server):
    server.act("gobblet challenge alice bob")
    table = {
        "L5 (centre)": "l5",
        "5L please": "5l",
        "I'll put a large one in the top left corner, thanks": "a large one in the top left corner",
        "maybe big in the middle": "l5?",
        "large in the top row": "l2?",
        "large on the left": "large on the left",
        **each(CHAT, "I'm 5 minutes away", "A little left", "Big one, right!"),
    }
    assert misread(server, table) == []


def test_words_in_place_of_a_move(server, blobs):
    server.play("a1")
    table = {
        **each("resign", "resign", "Resign.", "I resign", "I resign!", "OK, I give up"),
        **each("resign", "Well played. I resign.", "I concede"),
        **each("resign?", "Resign!", "Resign?", "please resign", "Resign, alice", "Resign now"),
        **each("resign?", "I think I'll resign", "I resign, if you do that"),
        **each("resign?", "You know what to do.\nresign", "resign\U0001f602!"),
        **each(
            "propose", "draw?", "Draw", "propose", "How about a draw?", "Shall we call it a draw?"
        ),
        **each("propose", "I offer a draw", "This is going nowhere. Draw?"),
        **each("undo", "undo", "Undo please", "Oops! Can I take back my move?"),
        **each("hint", "hint", "Hint please", "Can I have a hint?"),
        **each("board", "board", "Show me the board, please", "board\n\nBob Example"),
        **each("rules", "rules", "What are the rules?", "How do I play?"),
        **each("help", "help please", "Help!", "Hi,\nhelp"),
        **each("stop", "stop", "STOP", "Unsubscribe", "please stop emailing me"),
        **each("resign?", "I resign\nJust kidding!", '"I resign"', "Say the words:\nI resign"),
        "I give up. What is the answer to your riddle?": "resign?",
        "I resign\nI can't see any way out": "resign",
        "remove me from this list": "stop",
        **each(
            "stop?", "Stop!", "Oh stop!", "haha stop", "Stop \U0001f602", "Stop\nyou are killing me"
        ),
        "STOP\n\nBob Example": "stop",
        "undo\nd3": "undo",
        "accept": "accept",
        "I resign, good game": ("resign", "good game"),
    }
    assert misread(server, table) == []


def test_answers_to_an_offer(server, blobs):
    server.play("a1")
    server.move("alice", "propose")
    table = {
        **each("accept", "yes", "Yes please", "OK", "Sure!", "I accept", "Agreed, good game"),
        **each("accept", "Hi Alice,\nyes", "Yes, good game!", "yes\n\nBob"),
        **each("accept?", "Yes, I saw the film", "yes?", "Yes, but only if you insist"),
        **each("reject", "no", "No thanks", "Nope, let's play on", "I decline", "No way!"),
        **each("d3", "no, d3", "No thanks. d3", "d3"),
        **each(CHAT, "No idea what to do", "I said yes to the job"),
        **each("accept?", "Yes\nJust kidding", "Yeah, right", "OK\n\nLet me think about it"),
        **each("accept?", "Yes\nbut only if you buy lunch", "draw?"),
        **each("accept?", "Ok, I decline the draw", "Yes, too early for a draw", "OK\nNo draw"),
        **each("accept?", "OK\nLet's play on", "Yes\nLet's play on"),
        "Draw": "accept",
        "accept\nd3": "accept",
        "Ok\nd3": "d3",
        "Yes\nd3": "d3?",
        "No, I am winning": ("reject", "I am winning"),
    }
    assert misread(server, table) == []
    assert misread(server, each(CHAT, "yes", "no"), side=0) == []


def test_answers_to_a_question(server, blobs):
    server.play("a1")
    table = {
        **each(("yes", ""), "yes", "Yes please!", "y", "yep", "Yes, play it", "ok", "Yes, I did"),
        **each(("no", ""), "no", "No, I was just chatting", "No, not d3", "nope"),
        **each("g3", "no, g3", "No. I'll go g3", "g3"),
        "yes\nGood luck!": ("yes", "Good luck!"),
        "yes, but not yet": "yes?",
        "yes d3": "d3",
        "Ok, it was only talk": "yes?",
        "Yes, I mean g3": "g3?",
        "yes, good luck Alice!": ("yes", "good luck Alice!"),
        **each("cancel", "cancel", "No, do not send that", "Never mind"),
    }
    assert misread(server, table, asked_about="d3") == []


def test_after_the_end_there_is_only_a_rematch(server, blobs):
    server.play("a1 d3")
    server.move("alice", "resign")
    table = each(
        "rematch", "rematch", "Rematch?", "Good game! Another one?", "Shall we play again?"
    )
    table |= each(CHAT, "Good game", "b1! That was the one", "I give up, you are too good")
    assert misread(server, table, side=0) == []
