"""The command language: what a mail asks for, and the mail that answers it."""
