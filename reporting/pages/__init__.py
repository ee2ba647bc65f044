"""What each page of the report says."""
