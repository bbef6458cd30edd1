"""The rounds that the server's workers make with no one asking."""
