"""How recordings come in: over DICOM, or through a watched folder and a worklist match."""
