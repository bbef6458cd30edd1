"""Signing in on the web: a browser's session, and the mailed link that can start one."""

from datetime import timedelta

from sqlalchemy import delete, select, update

from turnpost.server.club.members import accounts, players
from turnpost.server.club.members.events import AddressClaimed, Admitted, MovedIn, SignInAsked
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.budgets import DAY, Budget
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.club.transaction.seen import has_seen, record_if_new
from turnpost.server.identity.addresses import mailbox_of
from turnpost.server.identity.tokens import Purpose, Token, whole_token
from turnpost.server.store import AccountState, Address, Player, SignIn, SignInState
from turnpost.server.store.columns import random_id

SESSION_LASTS = timedelta(days=90)
WELCOME_LASTS = timedelta(days=30)
#: For so long, a session that a mailed link has started may set a password without the old one.
LINK_PROVES_FOR_MINUTES = 15
_BY_LINK = "signed in by link"
_DOUBLE_CLICK = timedelta(seconds=30)
#: A player's oldest sign-ins beyond so many are erased when a new session starts.
_MOST_KEPT = 50
# Anyone can ask for these, so they share no budget with what is asked by mail.
_LINKS, _SIGNUPS = "sign-in links", "web signups"
_WHY_ENDED = {
    SignInState.SPENT: "has been used already",
    SignInState.SIGNED_OUT: "was ended by signing out",
    SignInState.BLOCKED: "was ended by the admin's block",
}


class AlreadyConfirmed(Refusal):
    """The link of a sign-up came after the account was confirmed in another way."""


def open_session(tx: Transaction, player: Player, *, by_link: bool) -> Token:
    """For a player who has just been proven."""
    theirs = select(SignIn.id).filter_by(player_id=player.id).order_by(SignIn.lapses_at.desc())
    tx.session.execute(delete(SignIn).where(SignIn.id.in_(theirs.offset(_MOST_KEPT))))
    token = _new(tx, player, Purpose.SESSION, SignInState.OPEN, SESSION_LASTS)
    if by_link:
        record_if_new(tx, _BY_LINK, token, remember=timedelta(minutes=LINK_PROVES_FOR_MINUTES))
    return token


def came_by_link(tx: Transaction, cookie: str) -> bool:
    """Whether a mailed link started this very session, a moment ago."""
    return has_seen(tx, _BY_LINK, cookie)


def session_for(tx: Transaction, cookie: str) -> SignIn:
    """Refuses one that has ended, with the reason."""
    unknown = (
        f"has ended. That happens after {SESSION_LASTS.days} days, when the club is restored from"
        " a backup, and when its player signs off"
    )
    session = _require_valid(tx, cookie, Purpose.SESSION, "Your sign-in", unknown)
    players.require_can_play(session.player)
    return session


def sign_out(tx: Transaction, cookie: str) -> None:
    session = _find(tx, cookie, Purpose.SESSION)
    if session and session.state is SignInState.OPEN:
        session.state = SignInState.SIGNED_OUT


def end_for_block(tx: Transaction, player: Player) -> None:
    """They stay ended when the block is lifted."""
    theirs = update(SignIn).filter_by(player_id=player.id)
    tx.session.execute(theirs.values(state=SignInState.BLOCKED))


def require_member(tx: Transaction, userid: str) -> Player:
    """One who can sign in."""
    player = players.known_player(tx, userid)
    if player.state is AccountState.PENDING:
        raise Refusal(
            f"The address of {userid} is not confirmed yet: our mail says how. To get that mail"
            " again, sign up again with the same userid and password."
        )
    if players.require_can_play(player).is_computer:
        raise Refusal("The computer does not sign in. Give your own userid.")
    return player


def mail_link(tx: Transaction, player: Player, goal: str) -> None:
    """`goal` is the path of the page that the link leads on to."""
    if not _may_send(tx, is_first=_count_request(tx, _LINKS, player.userid)):
        raise Refusal("A link has gone out within the last hour. Use it, or try again later.")
    tx.events.append(SignInAsked(player, _new_link(tx, player, DAY, goal)))


def mail_links_to(tx: Transaction, email: str, goal: str) -> None:
    """One for each player there. Whether there is any, the asker does not learn."""
    is_first = _count_request(tx, _LINKS, mailbox_of(email))
    for address in players.confirmed_addresses_at(tx, email)[: accounts.MOST_ADDRESSES]:
        if address.player.is_active and _may_send(tx, is_first=is_first):
            link = _new_link(tx, address.player, DAY, goal)
            tx.events.append(SignInAsked(address.player, link, only_at=address))


def mail_way_in(tx: Transaction, player: Player) -> None:
    """Welcome an imported player. Setting a password ends both the code and the link."""
    player.is_owed_welcome = False
    code = accounts.lasting_reset_code(tx, player, WELCOME_LASTS)
    tx.events.append(MovedIn(player, code, _new_link(tx, player, WELCOME_LASTS, "/reset")))


def sign_up(tx: Transaction, userid: str, password: str, email: str, goal: str) -> None:
    """A visitor's signup, which counts once its link is used or its mail is answered.

    One whose mail has not come signs up again, with the same userid and password. The earlier
    link stays good, unless it went to another address.
    """
    accounts.require_open_club(tx)
    accounts.require_usable(tx, [email])
    earlier = players.find_player(tx, userid) if players.USERID.fullmatch(userid) else None
    is_own = (
        earlier is not None
        and earlier.state is AccountState.PENDING
        and players.has_tries_left(tx, earlier)
        and players.try_password(tx, earlier, password)
    )
    with tx.all_or_nothing():
        player = earlier if earlier and is_own else players.new_player(tx, userid, password)
        _count_request(tx, _SIGNUPS, mailbox_of(email))
        if not Budget(tx, "all_stranger_replies_per_hour", _SIGNUPS).spend():
            raise Refusal("Too many have signed up here this hour. Try again later, or by mail.")
        player.joined_at = tx.now
        _wait_only_for(player, email)
        link = _new_link(tx, player, players.CONFIRM_WITHIN, goal)
        tx.events.append(AddressClaimed(player, email, link))


def _wait_only_for(player: Player, email: str) -> None:
    """A link that went to any other address must not confirm this one."""
    kept = [address for address in player.addresses if address.email == email]
    if kept != player.addresses:
        accounts.revoke_tokens(player)
    player.addresses = kept or [Address(email=email, confirmed=False, bounces=0, leaving=False)]


def link_for(tx: Transaction, text: str) -> SignIn:
    """Refuses one that cannot be used, with the reason."""
    if (found := _find(tx, text, Purpose.SIGN_IN)) and _is_spare_confirmation(tx, found):
        raise AlreadyConfirmed(
            f"The account {found.player.userid} is confirmed already, so this link is not needed."
        )
    link = _require_valid(tx, text, Purpose.SIGN_IN, "This link", "is too old, or was cut short")
    if link.player.state is not AccountState.PENDING:
        players.require_can_play(link.player)
    return link


def _is_spare_confirmation(tx: Transaction, link: SignIn) -> bool:
    """Only the link of a sign-up or of an import lasts for more than a day."""
    is_outdated = link.key_generation != link.player.key_generation
    is_unused = link.state is SignInState.MAILED and link.lapses_at > tx.now + DAY
    return is_outdated and is_unused and link.player.is_active


def spend_link(tx: Transaction, text: str, click: str) -> SignIn:
    """`click` is a secret of the page whose button was pressed, if it has one.

    A browser drops the first answer to a double click, so the second must sign it in too.
    """
    link = _find(tx, text, Purpose.SIGN_IN)
    if link and link.player.is_active and has_seen(tx, *_click_on(link, click)):
        return link
    link = link_for(tx, text)
    link.state, player = SignInState.SPENT, link.player
    if player.state is AccountState.PENDING:
        accounts.confirm_address(tx, player.addresses[0])
        tx.events.append(Admitted(player))
    accounts.note_token_used(player)
    if click:
        record_if_new(tx, *_click_on(link, click), remember=_DOUBLE_CLICK)
    return link


def _click_on(link: SignIn, click: str) -> tuple[object, ...]:
    return "click on a link", link.id, link.player.key_generation, click


def _count_request(tx: Transaction, purpose: str, whose: str) -> bool:
    """Refuses one too many for this userid or mailbox. True for the first of its hour."""
    theirs = Budget(tx, "sign_in_links_per_hour", (purpose, whose))
    if not theirs.spend():
        raise Refusal(
            f"That was asked for {theirs.limit} times within the last hour, which is the most."
            " Look for our mail, also among your spam, or try again later."
        )
    return theirs.left == theirs.limit - 1


def _may_send(tx: Transaction, *, is_first: bool) -> bool:
    """A player's first link always goes, so that no stranger can keep them out."""
    return is_first or Budget(tx, "all_stranger_replies_per_hour", _LINKS).spend()


def _new_link(tx: Transaction, player: Player, lasts: timedelta, goal: str) -> Token:
    return _new(tx, player, Purpose.SIGN_IN, SignInState.MAILED, lasts, goal)


def _new(
    tx: Transaction,
    player: Player,
    purpose: Purpose,
    state: SignInState,
    lasts: timedelta,
    goal: str | None = None,
) -> Token:
    row = SignIn(
        id=random_id(tx.session, SignIn),
        player=player,
        state=state,
        key_generation=player.key_generation,
        lapses_at=tx.now + lasts,
        goal=goal,
    )
    tx.session.add(row)
    return tx.signer.sign(purpose, row.id, tied_to=_tie(row))


def _require_valid(
    tx: Transaction, text: str, purpose: Purpose, what: str, if_unknown: str
) -> SignIn:
    row = _find(tx, text, purpose)
    if row is None or row.lapses_at <= tx.now:
        raise Refusal(f"{what} {if_unknown}.")
    if row.state in _WHY_ENDED:
        raise Refusal(f"{what} {_WHY_ENDED[row.state]}.")
    if row.key_generation != row.player.key_generation:
        raise Refusal(
            f"{what} has ended, since a password was changed or an address changed or confirmed."
        )
    return row


def _find(tx: Transaction, text: str, purpose: Purpose) -> SignIn | None:
    token = whole_token(text, purpose)
    row = token and tx.session.get(SignIn, token.numbers[0])
    return row if token and row and tx.signer.verifies(token, _tie(row)) else None


def _tie(row: SignIn) -> str:
    return f"{row.player.first_userid} {row.lapses_at.timestamp()}"
