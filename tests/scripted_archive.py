"""An archive that misbehaves on cue, which no real one can be made to do."""

from pynetdicom import AE, evt

from dicom_bridge.peers import Peer
from dicom_bridge.sender import TRANSFER_SYNTAXES, VERIFICATION
from tests.peers import HOST, free_port
from worker.intake.role import STORAGE_CLASSES


class ScriptedArchive:
    """`answer` is given each data set and returns its status."""

    def __init__(self, without=(), syntaxes=TRANSFER_SYNTAXES, handlers=()):
        self.answer = lambda dataset: 0
        self.offered, self.stored, self.port = [], [], free_port()
        self.settings = {"ae_title": "PACS", "host": HOST, "port": self.port}
        self.peer, self.entity, self._handlers = Peer(**self.settings), AE("PACS"), handlers
        for sop_class in {VERIFICATION, *STORAGE_CLASSES} - set(without):
            self.entity.add_supported_context(sop_class, list(syntaxes))

    def _store(self, event):
        self.offered.append(event.dataset)
        status = self.answer(event.dataset)
        if status == 0 or status >> 12 == 0xB:
            self.stored.append(event.dataset)
        return status

    def __enter__(self):
        handlers = [(evt.EVT_C_STORE, self._store), *self._handlers]
        self._server = self.entity.start_server((HOST, self.port), block=False, evt_handlers=handlers)
        return self

    def __exit__(self, *_):
        self._server.shutdown()
