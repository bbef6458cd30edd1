"""Moving a club in: from a spreadsheet of its members to players here."""
