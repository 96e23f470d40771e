"""The actions of `sheet`. Each takes the transaction and the call, and gives the receipt's text."""
