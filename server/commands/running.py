"""Runs a mail's steps, within what one mail may cost."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from turnpost.server.club.boards import setting_aside
from turnpost.server.club.boards.positions import is_installed
from turnpost.server.club.consequences import end_step
from turnpost.server.club.notifications.post import Answer, MailBatch, answer
from turnpost.server.club.notifications.views import view_for_sender
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.commands.steps import Agenda, Step
from turnpost.server.outgoing.notices import render, size_in_mail
from turnpost.server.referee import GameFault

#: 1 MB, less room for the headers, a picture and the report's own words.
LARGEST_REPLY = 850_000
#: Past either, the other lines are not run. A notice costs far more than one more copy of it.
MOST_MAILS, MOST_NOTICES = 1000, 150


@dataclass(frozen=True)
class StepResult:
    step: Step
    batch: MailBatch
    was_refused: bool
    #: The bytes that its answers take, and whether they were cut to fit.
    size: int = 0
    was_cut: bool = False


def run_queries(tx: Transaction, agenda: Agenda) -> list[StepResult]:
    """The results of the queries that come before any change. `tx` need only read."""
    results: list[StepResult] = []
    for step in agenda.steps:
        if not step.is_query:
            break
        try:
            results.append(_result(tx, agenda, step, results))
        except GameFault:  # Noting the fault needs a transaction, in which it fails at once.
            break
    return results


def run_steps(
    tx: Transaction, agenda: Agenda, query_results: Sequence[StepResult]
) -> list[StepResult]:
    results = list(query_results)
    for step in agenda.steps[len(query_results) :]:
        try:
            results.append(_result(tx, agenda, step, results))
        except GameFault as fault:
            refusal = setting_aside.refusal_for(tx, fault, sets_aside=not step.is_query)
            own = MailBatch([_refusing(tx, step, refusal, with_board=False)])
            results.append(
                StepResult(step, MailBatch.together([own, end_step(tx)]), was_refused=True)
            )
            results += _not_run(agenda.steps[len(results) :], "after_fault")
            break
    return results


def _result(
    tx: Transaction, agenda: Agenda, step: Step, earlier: Sequence[StepResult]
) -> StepResult:
    if step.is_query and any(result.was_cut for result in earlier):
        return _not_run([step], "too_long")[0]
    if _is_too_much([result.batch for result in earlier]):
        return _not_run([step], "too_much_mail")[0]
    if _rests_on_a_refusal(step, earlier):
        return _not_run([step], "after_refusal")[0]
    try:
        own, was_refused = step.run(tx), False
    except Refusal as refusal:
        own, was_refused = _refusing(tx, step, refusal, with_board=not agenda.is_multiple), True
    result = StepResult(
        step, MailBatch.together([MailBatch([own] if own else []), end_step(tx)]), was_refused
    )
    if not (agenda.is_multiple or step.is_query):
        return result  # One board, which is never long.
    return _fitted(tx, result, room=LARGEST_REPLY - sum(r.size for r in earlier))


def _rests_on_a_refusal(step: Step, earlier: Sequence[StepResult]) -> bool:
    """If `Nc6#4` is refused, `Bb5#5` must not become the answer to any move."""
    refused = (result.step.command for result in earlier if result.was_refused)
    boards = {command.board_number for command in refused if command}
    command = step.command
    return command is not None and command.has_numbered_move and command.board_number in boards


def _is_too_much(batch: Sequence[MailBatch]) -> bool:
    whole = MailBatch.together(batch)
    notices = [each.notice for each in whole.answers] + [mail.notice for mail in whole.mails]
    distinct = {id(notice) for notice in notices if not notice.is_bulk}
    return len(notices) >= MOST_MAILS or len(distinct) >= MOST_NOTICES


def _not_run(steps: Sequence[Step], cause: str) -> list[StepResult]:
    batch = MailBatch([answer("not_run", cause=cause)])
    return [StepResult(step, batch, was_refused=True) for step in steps]


def _refusing(tx: Transaction, step: Step, refusal: Refusal, *, with_board: bool) -> Answer:
    board, reason, usages = refusal.board, str(refusal), refusal.send
    if not (refusal.player and tx.sender.is_from_own_address(refusal.player)):
        reason = refusal.in_public
    reason = f"{reason} {refusal.tip}".rstrip()
    if board and with_board and is_installed(board.game):
        view = view_for_sender(tx, board, prefer=refusal.player)
        return view.brief().answer("board/refused", reason=reason, usages=usages)
    notice = render("refused", reason=reason, usages=usages, command=step.command)
    return Answer(replace(notice, token=step.token))


def _fitted(tx: Transaction, result: StepResult, room: int) -> StepResult:
    """The result with its answers cut where the reply is full."""
    answers, size, was_cut = [], 0, False
    for each in result.batch.answers:
        notice = each.notice
        size += sum(map(len, notice.attachment or ()))
        for count, block in enumerate(notice.blocks):
            size += size_in_mail(block, tx.settings.address)
            was_cut |= size > room
            if was_cut and not notice.stands_alone:
                notice = replace(notice, blocks=notice.blocks[:count]).followed_by(render("cut"))
                break
        answers.append(replace(each, notice=notice))
    return replace(result, batch=replace(result.batch, answers=answers), size=size, was_cut=was_cut)
