"""What a workbook holds and what is wrong in it: the parts of the map, of `read`, of `search` and of the audit."""
