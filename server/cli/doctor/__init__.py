"""turnpost doctor, and its checks."""
