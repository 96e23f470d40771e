"""Calc Agent: an agent for LibreOffice Calc."""
