"""Everything that a player or the admin can ask of the club, whichever way they ask.

Mail, the web and the command line each read an action's fields, and hand them to `perform`.
"""
