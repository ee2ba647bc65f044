"""Text, tables and pages on a PDF canvas. Nothing here knows manometry."""
