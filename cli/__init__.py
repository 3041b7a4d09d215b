"""The `maze` command, one module a subcommand."""
