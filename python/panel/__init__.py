"""The sidebar and its dialogs."""
