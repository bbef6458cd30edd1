"""The server's background jobs, each of which has a worker."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from turnpost.server.club.background import broadcasts, clocks, welcomes
from turnpost.server.club.background.after_restore import RestoreNotifier
from turnpost.server.club.background.inspection import Inspector
from turnpost.server.club.computer.lanes import Computer
from turnpost.server.club.privacy import departures
from turnpost.server.club.privacy.scrubbing import Scrubber
from turnpost.server.club.transaction import Club, Transaction
from turnpost.server.outgoing.delivery import Delivery
from turnpost.server.service.workers import Worker


@asynccontextmanager
async def running_jobs(club: Club, delivery: Delivery) -> AsyncIterator[tuple[Worker, ...]]:
    computer = Computer(club)
    sender = Worker("delivery", delivery.drain, linger=5)
    tick = partial(asyncio.to_thread, clocks.tick, club)
    on_a_timer = (
        Worker("clocks", tick, every=clocks.TICK.total_seconds()),
        Worker("inspection", partial(asyncio.to_thread, Inspector(club).inspect)),
        Worker("erasure", partial(asyncio.to_thread, Scrubber(club).scrub_if_due)),
        Worker("departures", partial(asyncio.to_thread, departures.update_list, club), linger=5),
    )
    on_demand = (
        Worker("broadcast", partial(_queue_bulk_mail, club, RestoreNotifier(club))),
        Worker("computer", computer.answer_moves),
        Worker("analysis", computer.study),
    )

    def wake_workers(tx: Transaction) -> None:
        sender.wake()
        if tx.mails_to_come:
            for worker in on_demand:
                worker.wake()

    club.listeners.append(wake_workers)
    # The sender starts first and so stops last, once the others can queue no more mail.
    workers = (sender, *on_a_timer, *on_demand)
    async with AsyncExitStack() as stack:
        stack.callback(computer.stop)
        for worker in workers:
            await stack.enter_async_context(worker.running())
        yield workers


async def _queue_bulk_mail(club: Club, restore_notifier: RestoreNotifier) -> None:
    for queue_some in (
        restore_notifier.notify_some,
        partial(broadcasts.queue_some, club),
        partial(welcomes.queue_some, club),
    ):
        while await asyncio.to_thread(queue_some):
            pass
