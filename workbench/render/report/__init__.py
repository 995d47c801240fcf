"""The report: its sections as blocks, which are then set as a web page or as a PDF."""
