"""Talking."""

from turnpost.server.club.boards import challenges, talk
from turnpost.server.club.members import mutes
from turnpost.server.club.members import players as club_players
from turnpost.server.club.members.speech import Speech
from turnpost.server.club.telling.post import Answer, answer
from turnpost.server.club.telling.views import view_for_sender, view_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.commands.grammar import command
from turnpost.server.commands.slots import BOARD, OTHER, PLAYER, SEAT, some_players
from turnpost.server.store import Board, Player, Seat


@command("GAME chat", SEAT, is_talk=True)
def chat(tx: Transaction, seat: Seat, speech: Speech) -> Answer:
    """Send the body of the mail to your opponent. Only the board's players can read it."""
    talk.say(tx, seat, speech)
    view = view_for_sender(tx, seat.board, prefer=seat.player)
    return view.answer("board/passed_on", removed=speech.removed, slip=None)


@command("message", PLAYER, some_players("<to>...", least=1, what="recipient"), is_talk=True)
def message(tx: Transaction, player: Player, players: list[Player], speech: Speech) -> Answer:
    """Send the body of the mail to those players. They can reply, and no one sees an address."""
    recipients = [club_players.require_able(recipient) for recipient in dict.fromkeys(players)]
    talk.message(tx, player, recipients, speech)
    return answer("message_sent", count=len(recipients), to=recipients, removed=speech.removed)


@command("broadcast", PLAYER, is_talk=True)
def broadcast(tx: Transaction, player: Player, speech: Speech) -> Answer:
    """Send the body of the mail to all who take broadcasts, if the admin has allowed you to."""
    count = talk.broadcast(tx, player, speech)
    return answer("message_sent", count=count, to=(), removed=speech.removed)


@command("mute", PLAYER, OTHER)
def mute(tx: Transaction, player: Player, other: Player) -> Answer:
    """Get no more messages, chat or challenges from that player, who is not told."""
    mutes.mute(tx, player, other)
    challenges.follow_mute(tx, player, other, is_muted=True)
    return answer("muted", player=player, other=other, muted=mutes.muted_by(tx, player))


@command("unmute", PLAYER, OTHER)
def unmute(tx: Transaction, player: Player, other: Player) -> Answer:
    """Hear from that player again."""
    mutes.unmute(tx, player, other)
    challenges.follow_mute(tx, player, other, is_muted=False)
    return answer("muted", player=player, other=other, muted=mutes.muted_by(tx, player))


@command("GAME watch", BOARD, PLAYER, aliases=("GAME subscribe",))
def watch(tx: Transaction, board: Board, player: Player) -> Answer:
    """Get a mail for each move of someone else's board."""
    talk.watch(board, player)
    return Answer(view_of(tx, board).notice("board/watching", player=player), player)


@command("GAME unwatch", BOARD, PLAYER, aliases=("GAME unsubscribe",))
def unwatch(tx: Transaction, board: Board, player: Player) -> Answer:
    """Stop watching a board."""
    talk.unwatch(board, player)
    return Answer(view_of(tx, board).notice("board/not_watching", player=player), player)
