"""Reports for long-term esophageal manometry."""
