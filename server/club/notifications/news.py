"""`tell`, the one function that decides who is told what."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from turnpost.server.club.boards.events import BoardAskedFor, BoardEvent
from turnpost.server.club.boards.options import read_terms, split_options
from turnpost.server.club.boards.positions import is_installed
from turnpost.server.club.competition.ladder_idleness import FoundIdle
from turnpost.server.club.computer.analysis import review_of
from turnpost.server.club.computer.jobs import AnalysisReady, HintFound, JobGivenUp, TableStarted
from turnpost.server.club.members.events import (
    AddressClaimed,
    AddressesReplaced,
    AddressesSetByAdmin,
    Admitted,
    Invited,
    LockedOut,
    MessageWritten,
    MovedIn,
    PasswordChanged,
    Renamed,
    ResetAsked,
    SignInAsked,
)
from turnpost.server.club.members.message_tokens import message_token
from turnpost.server.club.members.mutes import who_mute
from turnpost.server.club.members.sign_ins import WELCOME_LASTS
from turnpost.server.club.notifications import board_news, digests, ladder_news, tournament_news
from turnpost.server.club.notifications.digests import DigestDue
from turnpost.server.club.notifications.post import (
    MailBatch,
    Urgency,
    addresses_for,
    to_player,
    to_players,
    to_stranger,
)
from turnpost.server.club.notifications.views import view_for_sender, view_of
from turnpost.server.club.transaction import Event, Transaction
from turnpost.server.identity.tokens import Purpose, Token
from turnpost.server.outgoing.notices import Notice, render
from turnpost.server.store import Board, MailPriority, Player


def tell(tx: Transaction, events: Sequence[Event]) -> MailBatch:
    """The mail for one step's events, in their order. Each board's events share one notice."""
    by_board: defaultdict[Board, list[BoardEvent]] = defaultdict(list)
    for event in events:
        if isinstance(event, BoardEvent):
            by_board[event.board].append(event)
    parts = []
    for event in events:
        if not isinstance(event, BoardEvent):
            parts.append(_tell_one(tx, event))
        elif story := by_board.pop(event.board, None):
            parts.append(board_news.tell(tx, event.board, story))
    return MailBatch.together(parts)


def _tell_one(tx: Transaction, event: Event) -> MailBatch:
    if isinstance(event, tournament_news.TournamentEvent):
        return tournament_news.tell(tx, event)
    match event:
        case Admitted(player):
            return to_players(tx, [player], render("welcome", player=player), Urgency.NEWS)
        case MovedIn(player, code, link):
            facts = {"address": tx.settings.address, "days": WELCOME_LASTS.days}
            url = _sign_in_url(tx, link)
            notice = render("moved_in", player=player, code=code, link=url, **facts)
            # There may be thousands, which must leave room for the games.
            notice = replace(notice, is_bulk=True, priority=MailPriority.BROADCAST)
            return to_players(tx, [player], notice, Urgency.PERSONAL)
        case AddressClaimed(player, email, link):
            token = tx.signer.sign(Purpose.CONFIRM, player.id, tied_to=(player.first_userid, email))
            notice = render("confirm_request", player=player, link=_sign_in_url(tx, link))
            return to_stranger(tx, email, replace(notice, token=token))
        case AddressesReplaced(player, email, earlier):
            notice = render("address_replaced", player=player, email=email)
            return to_player(tx, player, [a for a in earlier if not a.is_paused], notice)
        case AddressesSetByAdmin(player):
            notice = render("account", player=player, subject="addresses")
            return to_players(tx, [player], notice, Urgency.VITAL)
        case Renamed(player, old):
            notice = render("renamed", player=player, old=old)
            return to_players(tx, [player], notice, Urgency.VITAL)
        case PasswordChanged(player, is_first):
            others = addresses_for(player, Urgency.VITAL, except_at=tx.sender.email)
            notice = render("password_changed", player=player, is_first=is_first)
            return to_player(tx, player, others, notice)
        case ResetAsked(player, code):
            notice = replace(
                render("reset_code", player=player, code=code),
                priority=MailPriority.TURN,
                reset_digest=player.reset_digest,
            )
            return to_players(tx, [player], notice, Urgency.VITAL)
        case SignInAsked(player, link, only_at):
            notice = render("sign_in", player=player, link=_sign_in_url(tx, link))
            addresses = [only_at] if only_at else addresses_for(player, Urgency.VITAL)
            # Anyone can ask for it, so it must not eat the reserve.
            return to_player(tx, player, addresses, replace(notice, priority=MailPriority.NEWCOMER))
        case LockedOut(player, source, tries):
            notice = render("locked", player=player, source=source, tries=tries)
            return to_players(tx, [player], notice, Urgency.VITAL)
        case Invited(invitation, game, note):
            token = tx.signer.sign(Purpose.INVITATION, invitation.id, tied_to=invitation.email)
            terms = read_terms(split_options(game, invitation.options)[1])
            notice = render("invitation", invitation=invitation, game=game, note=note, terms=terms)
            return to_stranger(tx, invitation.email, replace(notice, token=token))
        case MessageWritten(author, recipients, text, to_all):
            notice = render("message", author=author, text=text, to_all=to_all)
            notice = replace(
                notice,
                is_bulk=True,
                priority=MailPriority.BROADCAST if to_all else MailPriority.MEMBER,
            )
            return _from(tx, author, recipients, notice)
        case FoundIdle():
            return ladder_news.tell(tx, event)
        case DigestDue(player, since):
            digest = digests.digest_for(tx, player, since)
            return to_players(tx, [player], digest, Urgency.PERSONAL) if digest else MailBatch()
        case BoardAskedFor(board, player):
            return board_news.show(tx, board, player)
        case HintFound(board, verdict):
            return MailBatch(
                [view_for_sender(tx, board).brief().answer("board/hint", verdict=verdict)]
            )
        case TableStarted(board):
            return MailBatch([view_for_sender(tx, board).brief().answer("board/preparing")])
        case JobGivenUp(board) if not is_installed(board.game):
            return MailBatch()
        case JobGivenUp(board, task):
            return MailBatch(
                [view_for_sender(tx, board).brief().answer("board/given_up", task=task)]
            )
        case AnalysisReady(board):
            review = review_of(tx, board)
            lost = review.losing_move if review else None
            # Before the move, since a game may name its moves anew in each position.
            view = view_of(tx, board).after(lost.number - 1 if lost else None)
            return MailBatch([view.answer("analysis", review=review)])
    raise TypeError(f"No one is told of {type(event).__name__}")


def _sign_in_url(tx: Transaction, link: Token | None) -> str | None:
    url = tx.settings.web_url
    return f"{url}/login/{link}" if url and link else None


def _from(tx: Transaction, author: Player, readers: Sequence[Player], notice: Notice) -> MailBatch:
    muting = who_mute(tx, author, readers)
    return MailBatch.together(
        to_player(tx, p, addresses_for(p, Urgency.PERSONAL), notice, message_token(tx, author, p))
        for p in readers
        if p not in muting
    )
