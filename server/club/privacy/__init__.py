"""A player's name and personal data: exporting, changing and erasing them."""
