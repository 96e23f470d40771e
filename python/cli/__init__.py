"""The `calc-agent` command."""
