"""Charts: what they plot, how they are drawn, and where they lie."""
