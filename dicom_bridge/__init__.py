"""DICOM in and out. It is handed callbacks and knows no jobs."""
