"""One module per group of commands. Each has `register(app)` and imports heavy libraries inside its commands."""
