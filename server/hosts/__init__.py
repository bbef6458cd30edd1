"""What is known of the big mail hosts, and logging in to them."""
