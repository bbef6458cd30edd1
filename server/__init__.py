"""The Turnpost server. Its modules are private; docs/architecture.md maps them."""
