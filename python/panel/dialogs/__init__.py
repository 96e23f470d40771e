"""The dialogs. Their geometry is in `dialogs/*.xdl`; their words are here, where gettext finds them."""
