"""Text exports: ManoView, Laborie/MMS CSV and ASC, and plain tables."""

from manometry.exports.reader import names_agree, peek_identity, read_export
from manometry.exports.writers import write_laborie, write_manoview

__all__ = ["names_agree", "peek_identity", "read_export", "write_laborie", "write_manoview"]
