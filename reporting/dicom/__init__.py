"""The report as DICOM objects."""
