"""The thinking that the computer owes, and what comes of it. Jobs are stored, so none is lost."""

from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import select

from turnpost.games import Verdict
from turnpost.server.club.boards import moves, setting_aside
from turnpost.server.club.boards.events import BoardEvent
from turnpost.server.club.transaction import Event, Transaction
from turnpost.server.club.transaction.faults import note_fault
from turnpost.server.store import Board, Job, Player, Task

LONGEST_RETRY = timedelta(hours=1)
_FIRST_RETRY = timedelta(seconds=5)
#: A first failure may be the machine's, such as a process that was killed.
_FAILURES_TO_TELL = 2


@dataclass(frozen=True)
class HintFound(Event):
    board: Board
    verdict: Verdict


@dataclass(frozen=True)
class AnalysisReady(Event):
    board: Board


@dataclass(frozen=True)
class TableStarted(Event):
    """The job must wait while the game builds a table."""

    board: Board


@dataclass(frozen=True)
class JobGivenUp(Event):
    board: Board
    task: Task


def schedule_moves(tx: Transaction) -> None:
    """Set the computer thinking on each board where this step has left it to move."""
    changed = (e.board for e in tx.events if isinstance(e, BoardEvent) and e.changes_board)
    for board in dict.fromkeys(changed):
        if is_to_move(board) and not board.set_aside_at:
            person = next((player for player in board.players if not player.is_computer), None)
            job = add(tx, board, Task.MOVE, person)
            if all(seat.player.is_computer for seat in board.remaining):
                job.email = ""  # The sender is out, and waits for no answer.


def is_to_move(board: Board) -> bool:
    return board.to_move is not None and board.to_move.player.is_computer


def add(tx: Transaction, board: Board, task: Task, for_player: Player | None) -> Job:
    job = Job(
        task=task,
        board=board,
        revision=board.revision,
        email=tx.sender.own_email,
        receipt=tx.receipt,
        player_id=for_player and for_player.id,
        not_before=tx.now,
    )
    tx.session.add(job)
    tx.mails_to_come += 1
    return job


def is_under_way(tx: Transaction, board: Board, task: Task) -> bool:
    """Whether the computer owes this asker that answer already."""
    same = {"task": task, "revision": board.revision, "email": tx.sender.own_email}
    return tx.session.scalar(select(Job.id).filter_by(board_id=board.id, **same)) is not None


def finish(tx: Transaction, job: Job, result: Any) -> None:
    """Use the result, unless the board has changed meanwhile."""
    board = job.board
    tx.session.delete(job)
    if job.revision != board.revision:
        return
    if job.task is Task.ANALYSIS:
        board.analysis = board.analysis or result
        tx.events.append(AnalysisReady(board))
    elif job.task is Task.HINT:
        assert board.to_move
        board.to_move.hint = asdict(result)
        tx.events.append(HintFound(board, result))
    else:
        assert board.to_move
        if len(board.moves) > board.rolls and job.player_id:  # It answers that player's move.
            tx.authenticated = tx.session.get(Player, job.player_id)
        setting_aside.resume(tx, board)
        moves.play(tx, board.to_move, result)


def wait_for_table(tx: Transaction, job: Job) -> None:
    if job.waits_for_table:  # It was built, and still cannot be read.
        fail(tx, job, "its table cannot be read")
    else:
        job.waits_for_table = True
        tx.events.append(TableStarted(job.board))


def fail(tx: Transaction, job: Job, trace: str) -> None:
    """A move is tried for as long as it takes, with its board set aside. Other jobs are dropped."""
    board, job.failures = job.board, job.failures + 1
    job.not_before = tx.now + min(_FIRST_RETRY * 2 ** min(job.failures - 1, 10), LONGEST_RETRY)
    if job.failures < _FAILURES_TO_TELL or job.revision != board.revision:
        return
    if job.task is Task.MOVE:
        setting_aside.set_aside(tx, board, trace)
    else:
        note_fault(tx, f"{job.task} {board.id}", f"{board.game} {job.task}: {trace}", board.id)
        tx.session.delete(job)
        if job.task is Task.HINT and board.to_move:
            board.to_move.hint = {}
        tx.events.append(JobGivenUp(board, job.task))
