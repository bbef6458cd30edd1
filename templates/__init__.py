"""The mails, boards and pages that players read."""
