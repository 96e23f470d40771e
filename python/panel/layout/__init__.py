"""From state, a width and a text measurer to a display list. Nothing here knows UNO.

Lengths are in units of a thirteenth of the interface font's height, so they follow the screen's resolution.
"""
