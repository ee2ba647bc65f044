"""What people write about a recording: markers, diary, history and corrections."""

from manometry.notes.corrections import read_corrections
from manometry.notes.diary import read_diary
from manometry.notes.entries import diary_from_markers
from manometry.notes.history import read_history
from manometry.notes.protocol import protocol_from_markers

__all__ = ["diary_from_markers", "protocol_from_markers", "read_corrections", "read_diary", "read_history"]
