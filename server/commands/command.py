"""A line of a mail that names an action, and how it is performed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from turnpost.games import Game
from turnpost.server.actions.actors import ANONYMOUS, Actor, Proof
from turnpost.server.actions.declaring import GAME, Action
from turnpost.server.actions.fields import ADD_LINES, SEAT, SPEECH, read_userid
from turnpost.server.actions.performing import perform
from turnpost.server.actions.reading import UsageError, WordReader
from turnpost.server.actions.results import Result
from turnpost.server.club.boards.move_numbers import split_number
from turnpost.server.club.boards.seats import find_board
from turnpost.server.club.members import players
from turnpost.server.club.members.speech import Speech
from turnpost.server.club.notifications.post import Answer
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.passwords import normalised
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Board, Player

_SPARE_WORD = (
    "Perhaps the line has a word too many, or an option lacks its dash. Quotation marks around the"
    " name show where it ends."
)


@dataclass(frozen=True, repr=False)  # No repr: it holds a password.
class Command:
    action: Action[Result]
    game: Game | None
    #: What each of the action's fields has read.
    values: dict[str, Any]
    #: The actor's userid and password, if the action needs them.
    login: tuple[str, str] | None
    #: All that the line has of each, wherever they stand.
    passwords: tuple[str, ...]
    userids: tuple[str, ...]
    #: A name of several words has no quotation marks, so a spare word would shift the login.
    is_name_guessed: bool

    @property
    def name(self) -> str:
        return self.action.name.replace(GAME, self.game.name if self.game else GAME)

    @property
    def usage(self) -> str:
        return self.action.usage_for(self.game.name if self.game else None)

    @property
    def takes_text(self) -> bool:
        return SPEECH in self.action.fields

    @property
    def board_number(self) -> int | None:
        """The board at which it would act for its player."""
        return self.values.get(SEAT.name)

    @property
    def has_numbered_move(self) -> bool:
        """As in `Bb5#5`, which may rest on a move that the command before it has named."""
        moves = [self.values.get("move"), *self.values.get("plan", ())]
        return any(split_number(move)[1] is not None for move in moves if move)

    @property
    def fingerprint(self) -> str:
        """The same for the same command, however it was spelt. It holds the password.

        Its digest is stored for good, so that the command does not run again behind `Re:`. So
        neither this form may change, nor the names of the fields, nor what they read.
        """
        values = dict(self.values)
        for field in self.action.fields:
            if field.needs > Proof.NONE:
                own = values[field.name]
                values[field.name] = self.login if own is None else (own, self.login)
            elif field.is_addition and not values[field.name]:
                del values[field.name]
        return f"{self.name} {values}"

    def log_in(self, tx: Transaction) -> Actor:
        """A wrong password is counted, so do not roll its refusal back."""
        if self.login is None:
            return ANONYMOUS
        try:
            player = players.authenticate(tx, *self.login)
        except Refusal as refusal:
            if self.is_name_guessed:
                refusal.tip, refusal.send = _SPARE_WORD, (self.usage,)
            raise
        return Actor(player, Proof.PASSWORD, tx.sender.is_from_own_address(player))

    def run(self, tx: Transaction, speech_of: Callable[[Player], Speech]) -> Answer | None:
        """Do it, or raise Refusal and change nothing but the count of wrong passwords."""
        actor = ANONYMOUS
        board = find_board(tx, self.board_number) if self.board_number else None
        try:
            actor = self.log_in(tx)
            speech = speech_of(actor.player) if actor.player and self.takes_text else None
            return answer_to(tx, self.action, actor, game=self.game, speech=speech, **self.values)
        except Refusal as refusal:
            self._attach_board(tx, actor, board, refusal)
            raise

    def _attach_board(
        self, tx: Transaction, actor: Actor, board: Board | None, refusal: Refusal
    ) -> None:
        """A refusal shows its players the board, so that a reply to it can move."""
        if not (board and self.game and self.login and board.game == self.game.name):
            return
        if actor.player:
            is_theirs = actor.player in board.players
        else:
            is_theirs = any(map(tx.sender.is_from_own_address, board.players))
        if is_theirs:
            refusal.board = board
            refusal.player = next((p for p in board.players if p.userid == self.login[0]), None)


def read_command(action: Action[Result], game: Game | None, words: Sequence[str]) -> Command:
    """Raises UsageError unless all of the words after the action's name fit its fields."""
    reader = WordReader(list(words), game, takes_options="options" in action.parameters)
    values, login = {}, None
    for at, field in enumerate(action.fields, start=1):
        reader.reserved = sum(later.fewest_words for later in action.fields[at:])
        if field not in (SPEECH, ADD_LINES):
            values[field.name] = field.read(reader)
        if field.needs > Proof.NONE:
            login = read_userid(reader), normalised(reader.take_password("password"))
    reader.require_end("There are more words than this command takes.")
    if not set(reader.guessed).isdisjoint(reader.passwords):
        raise UsageError("Your password would be a part of the name. Give it only once.")
    passwords, userids = tuple(reader.passwords), tuple(reader.userids)
    return Command(action, game, values, login, passwords, userids, bool(reader.guessed))


def answer_to(
    tx: Transaction, action: Action[Result], actor: Actor, /, **values: object
) -> Answer | None:
    """Perform the action, and word its result for the sender. None if its events answer them."""
    # One who spells out a command and a password has thought twice, and a question costs a day.
    result = perform(tx, action, actor, values, is_confirmed=True)
    if result.template is None:
        return None
    reader = (result.view and result.view.reader) or result.reader or actor.player
    return Answer(result.notice(), reader)
