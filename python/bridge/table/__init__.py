"""The actions of `table`."""
