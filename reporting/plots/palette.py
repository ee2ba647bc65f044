"""The colours that mean something in charts, the same on every page."""

from manometry.findings import SwallowType

TYPE_COLOURS: dict[SwallowType | None, str] = {
    "normal": "#3d9a8b",
    "weak": "#ecc35c",
    "fragmented": "#7fb2e5",
    "failed": "#5b6470",
    "premature": "#d92b21",
    "hypercontractile": "#8b2fa8",
    "inhibited": "#bcc4cc",
    None: "#d9cfc0",
}
PERIOD_COLOURS = {"upright": "#dcebd3", "supine": "#b9cbe6", "sleep": "#56689b", "meal": "#ef8f2f"}
PRESSURIZATION, SPASM, SYMPTOM, PROTOCOL = "#e06c00", "#17212b", "#c2185b", "#14477d"
EXCLUDED = "#9aa3ac"
IRP_BOX = "#ff9ff0"
