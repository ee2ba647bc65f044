"""The domain, without torch or DICOM."""
