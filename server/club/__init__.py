"""What happens: players, boards, ratings, clocks, and who is told."""
