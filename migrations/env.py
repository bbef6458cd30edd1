"""Runs revisions on the connection that turnpost.server.store.schema hands over."""

from alembic import context

from turnpost.server.store import Model

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Model.metadata,
    render_item=context.config.attributes.get("render_item"),
    render_as_batch=True,  # SQLite alters a table by copying it.
)
context.run_migrations()
