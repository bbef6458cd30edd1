from tests.games.example import example_game_path

__all__ = ["example_game_path"]
