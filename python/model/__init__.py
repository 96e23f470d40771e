"""The vocabulary that all three processes share. Standard library only."""
