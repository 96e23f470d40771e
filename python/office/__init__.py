"""What ties the panel, the bridge and the engine into LibreOffice."""
