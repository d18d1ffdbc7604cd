"""Labels and boxes that a source gives in place of a report, or beside one."""
