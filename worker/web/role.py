"""`deglut monitor`"""

import gc
import logging
import os
import tempfile
from importlib import import_module

import uvicorn

from manometry.model.annotations import Annotations
from manometry.model.results.analysis import Analysis
from worker.process.background import stop_on_signals
from worker.process.preflight import check_monitor_certificate, open_port
from worker.store.database import Store
from worker.web.app import create_app, site_of

log = logging.getLogger(__name__)

BEHIND_THE_QUEUES = 5
"""A study that is opened is analysed in this process. On a busy host, the workers go first."""


def _prepare_for_readers() -> None:
    """Or the first one would wait for this, and any might wait while the collector walks the libraries' objects."""
    import_module("reporting.dicom.reports")
    for stored in (Analysis, Annotations):
        stored.model_rebuild()
    gc.freeze()


def monitor(store: Store) -> None:
    own = store.settings.monitor
    check_monitor_certificate(own)
    port = open_port(own.host, own.port, "monitor")
    os.nice(BEHIND_THE_QUEUES)
    tempfile.tempdir = str(store.folder.scratch)  # Where a large upload waits.
    config = uvicorn.Config(
        create_app(store, site_of(store, own.port)),
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=3,
        ssl_certfile=own.certificate,
        ssl_keyfile=own.key,
    )
    _prepare_for_readers()
    log.info("monitor is up", extra={"url": f"{'https' if own.certificate else 'http'}://{own.host}:{own.port}/"})
    stop_on_signals()  # uvicorn raises the signal again when it has stopped, which would make that look a failure.
    uvicorn.Server(config).run([port])
