"""The engine: the loop, the providers and the conversations. Never imports `uno`."""
