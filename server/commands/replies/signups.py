"""Replies that may make an account: to an invitation, or to our question about a signup."""

from dataclasses import replace
from functools import partial

from turnpost.server.club.boards import challenges
from turnpost.server.club.members import accounts, invitations, players, questions
from turnpost.server.club.notifications.post import Answer, answer
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.passwords import LONGEST, SHORTEST, Hashed, normalised
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.commands.contents import Contents
from turnpost.server.commands.prose.logins import Login, login_in
from turnpost.server.commands.prose.meaning import Word
from turnpost.server.commands.replies.context import Context
from turnpost.server.commands.replies.members import says, says_no
from turnpost.server.commands.steps import Agenda, MailKind, Step
from turnpost.server.identity.tokens import Token
from turnpost.server.outgoing.notices import render
from turnpost.server.store import Question


def login_of(agenda: Agenda | None) -> Login | None:
    """That of a whole `signup` line."""
    command = agenda.steps[0].command if agenda else None
    if command and command.name == "signup":
        return Login(command.values["userid"], command.values["password"], is_sure=True)
    return None


def to_question(contents: Contents, context: Context) -> Agenda | None:
    word = says(contents, Word.YES, Word.NO)
    if not (context.question and word):
        return None
    invitation = context.invitation
    run = partial(_answer_signup, context.question, invitation, word == Word.YES)
    return Agenda([Step("answer", run, is_anonymous=True, token=invitation)])


def _answer_signup(
    question: Question, invitation: Token | None, is_yes: bool, tx: Transaction
) -> Answer | None:
    userid, password = questions.require_open(question), Hashed(question.password_hash)
    result = _sign_up(userid, password, invitation, tx) if is_yes else answer("no_signup")
    questions.close(question)
    return result


def to_invitation(tx: Transaction, contents: Contents, token: Token, login: Login | None) -> Agenda:
    """`login` is that of a whole `signup` line, if the reply has one."""
    lines = [line.text for line in contents.own_new_lines]
    login = login or login_in(lines, contents.openings, tx.sender.email)
    if login and (login.is_sure or _member_here(tx, login.userid)):
        run = partial(_sign_up, login.userid, login.password, token)
        return Agenda([Step("invitation", run, token=token)])
    if login and _could_be_meant(login) and not says_no(contents):
        return Agenda(
            [Step("question", partial(ask_about_signup, login, token), token=token)],
            MailKind.NOTHING,
        )
    return Agenda(
        [Step("invitation", partial(_explain_invitation, token), token=token)], MailKind.NOTHING
    )


def _could_be_meant(login: Login) -> bool:
    is_userid = players.USERID.fullmatch(login.userid) is not None
    return is_userid and SHORTEST <= len(normalised(login.password)) <= LONGEST


def _explain_invitation(token: Token, tx: Transaction) -> None:
    invitations.standing_invitation(tx, token)
    raise Refusal(
        "To take up the invitation, reply with two words as the first line: a userid of your"
        " choice, and a password. If you would rather not play, there is nothing to do."
    )


def ask_about_signup(login: Login, invitation: Token | None, tx: Transaction) -> Answer:
    if invitation:
        invitations.standing_invitation(tx, invitation)
    accounts.require_open_club(tx)
    players.require_free(tx, login.userid)
    stored = tx.hashes.new(login.userid, login.password)
    token = questions.ask(tx, login.userid, invitation, password_hash=stored)
    notice = render("signup_question", userid=login.userid, is_invited=bool(invitation))
    return Answer(replace(notice, token=token))


def _member_here(tx: Transaction, userid: str) -> bool:
    known = players.find_player(tx, userid) if players.USERID.fullmatch(userid) else None
    return known is not None and tx.sender.is_from_own_address(known)


def _sign_up(userid: str, password: str, token: Token | None, tx: Transaction) -> Answer | None:
    """With an invitation's token, its board starts too, and a member needs no new account."""
    invitation = token and invitations.standing_invitation(tx, token)
    is_member = invitation and not isinstance(password, Hashed) and _member_here(tx, userid)
    member = players.authenticate(tx, userid, password) if is_member else None
    with tx.all_or_nothing():
        guest = member or accounts.sign_up_by_reply(tx, userid, password)
        if invitation:
            challenges.take_up(tx, invitation, guest)
    return None if member else Answer(render("welcome", player=guest), guest)
