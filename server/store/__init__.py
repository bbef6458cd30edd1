"""The models, the engine and the transaction."""
