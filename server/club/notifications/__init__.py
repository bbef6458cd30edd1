"""Who is told what. No other part of the club knows about mail."""
