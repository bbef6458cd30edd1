"""Fills a database with a club of any size, far faster than mail could."""

import random
from datetime import timedelta

from sqlalchemy import insert

from turnpost import games
from turnpost.server.club.boards.options import split_options
from turnpost.server.store import AccountState, Address, Board, Player, Rating, Seat, Status

BLOBS = games.find("blobs")


def userid(number):
    return "alice" if number == 1 else f"player{number}"


def random_game(chance):
    position, moves = BLOBS.replay((), ()), []
    while not position.outcome:
        moves.append(move := chance.choice(position.moves()))
        position = position.play(move)
    return tuple(map(str, moves)), position.outcome


def seed_club(club, *, players, boards, alices=None):
    """One board in ten is active. Each password is `secret`.

    alice sits on one board in fifty, or on so many active ones and no others.
    """
    chance, now = random.Random(1), club.clock()
    password_hash = club.run(lambda tx: tx.hashes.new("alice", "secret"))
    played = [random_game(chance) for _ in range(50)]
    options, club_terms = split_options(BLOBS, ())
    rows = {Player: [], Address: [], Rating: [], Board: [], Seat: []}
    for number in range(1, players + 1):
        name = userid(number)
        rows[Player].append(
            {
                "userid": name,
                "state": AccountState.ACTIVE,
                "joined_at": now,
                "password_hash": password_hash,
            }
        )
        rows[Address].append(
            {"player_id": number, "email": f"{name}@example.com", "confirmed": True}
        )
        counts = {key: chance.randint(1, 9) for key in ("wins", "losses", "draws", "rated_boards")}
        figures = {"rating": chance.gauss(1500, 200), "deviation": 90, "volatility": 0.06}
        rows[Rating].append(
            {"player_id": number, "game": "blobs", "variant": "", **figures, **counts}
        )
    for number in range(1, boards + 1):
        moves, outcome = chance.choice(played)
        is_alices = alices is not None and number % (boards // alices) == 0
        is_active = chance.random() < 0.1 or is_alices
        moves = moves[:2] if is_active else moves
        rows[Board].append(
            {
                "game": "blobs",
                "options": options,
                "terms": club_terms,
                "moves": moves,
                "move_times": [int(now.timestamp())] * len(moves),
                "status": Status.ACTIVE if is_active else Status.FINISHED,
                "turn": 0 if is_active else None,
                "winner": None if is_active else outcome.winner,
                "reason": None if is_active else outcome.reason,
                "started_at": now,
                "moved_at": now - timedelta(minutes=boards - number),
                "turn_began": now,
                "ended_at": None if is_active else now - timedelta(minutes=boards - number),
                # Spread as in a living club, where each minute's pass finds a board or two.
                "due_at": now + timedelta(days=7 * chance.random()) if is_active else None,
            }
        )
        pair = chance.sample(range(2, players + 1), 2)
        if chance.random() < 0.02 and alices is None:
            pair[0] = 1
        elif is_alices:
            pair[chance.randrange(2)] = 1
        for side, player in enumerate(pair):
            rows[Seat].append(
                {"board_id": number, "side": side, "player_id": player, "has_moved": True}
            )
    with club.database.writing() as session:
        for model, values in rows.items():
            session.connection().execute(insert(model), values)
