"""Charts, widgets, the report and export formats. No statistics are computed here."""
