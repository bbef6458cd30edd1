"""The commands that set a club up, and keep it safe."""
