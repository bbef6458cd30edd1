"""The answers to one mail: those of its command, or one report on several."""

from collections.abc import Sequence
from dataclasses import replace

from turnpost.server.club.notifications.post import Answer
from turnpost.server.commands.running import StepResult
from turnpost.server.commands.steps import MOST_STEPS, Agenda
from turnpost.server.outgoing.notices import Notice, joined, render


def answers_for(agenda: Agenda, results: Sequence[StepResult]) -> list[Answer]:
    answers = [answer for result in results for answer in result.batch.answers]
    if agenda.is_multiple:
        answers = [Answer(_report(results)), *(a for a in answers if a.notice.stands_alone)]
    if not (agenda.unrun or agenda.old):
        return answers
    note = render("unrun", count=agenda.unrun, old=agenda.old, most=MOST_STEPS)
    if not answers:
        return [Answer(note)]
    first, *others = answers
    notice = replace(first.notice, blocks=note.blocks + first.notice.blocks)
    return [replace(first, notice=notice), *others]


def _report(results: Sequence[StepResult]) -> Notice:
    head = render("report", steps=len(results), refused=sum(r.was_refused for r in results))
    sections = (_section(number, result) for number, result in enumerate(results, start=1))
    return head.followed_by(joined("", sections))


def _section(number: int, result: StepResult) -> Notice:
    answers, title = result.batch.answers, f"{number}. {result.step.name}"
    apart = [answer.notice.subject for answer in answers if answer.notice.stands_alone]
    section = render("report_section", title=title, refused=result.was_refused, apart=apart)
    for answer in answers:
        if not answer.notice.stands_alone:
            section = section.followed_by(answer.notice)
    return section
