"""The command language: what a letter asks for, and the mail that answers it."""
