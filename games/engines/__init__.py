"""Other programs that the computer can think with: finding them, running them, and UCI."""
