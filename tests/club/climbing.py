"""Joining a ladder, playing on it, and reading its rungs."""

from turnpost import games
from turnpost.server.club.competition import ladders


def join(server, userids, game="blobs"):
    for userid in userids.split():
        server.act(f"{game} ladder join {userid} secret", by=userid)


def challenge(server, userid, opponent, game="blobs"):
    return server.act(f"{game} ladder challenge {userid} secret {opponent}", by=userid)


def send(server, userid, move, board=1):
    game = server.board(board)["game"]
    return server.act(f"{game} move {board} {userid} secret {move}", by=userid)


def rungs(server, game="blobs"):
    with server.club.reading() as tx:
        return " ".join(p.userid for p in ladders.ladder_of(tx, games.find(game)).players)
