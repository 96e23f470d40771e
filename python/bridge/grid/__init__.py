"""The actions of `grid`. Each takes the transaction, the call and its areas, and gives the receipt's text."""
