"""The pages, and what their forms do. `routes` gives each its address."""
