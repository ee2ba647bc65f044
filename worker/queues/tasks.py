"""The service's two Celery tasks, and the state of the process that runs them."""

import gc
import logging
import os
import tempfile
import threading
from functools import cache
from pathlib import Path
from typing import Any

from celery import shared_task, signals

from manometry.cores import FORK_SAFE
from manometry.model.errors import Refusal
from worker.process.background import repeat
from worker.process.logs import become_service
from worker.queues.analysis_job import analyse_job
from worker.queues.app import TASK_NAMES
from worker.queues.deliver import deliver
from worker.settings import load_settings
from worker.store.database import Store
from worker.store.leases import BEAT_S, beat

log = logging.getLogger(__name__)

# The pool's child is spawned, so it learns these from the environment.
CONFIG_VARIABLE, NAME_VARIABLE = "DEGLUT_CONFIG", "DEGLUT_WORKER_NAME"
_given: dict[str, Store] = {}


@cache
def process_store() -> Store:
    config = os.environ.get(CONFIG_VARIABLE)
    return _given.get("store") or Store(load_settings(Path(config) if config else None))


def prepare_tasks(store: Store, config: Path | None, worker: str) -> None:
    _given["store"] = store
    os.environ[CONFIG_VARIABLE], os.environ[NAME_VARIABLE] = str(config.absolute()) if config else "", worker


class _Model:
    """A worker whose model does not load takes no jobs: that is no reason to send any patient a notice."""

    device = ""
    loaded = threading.Event()

    @classmethod
    def load_and_beat(cls) -> None:
        store, name = process_store(), os.environ[NAME_VARIABLE]
        try:
            if not cls.device:
                from worker.pipeline.run import warm_up

                cls.device = warm_up(store.settings.analysis)
                gc.freeze()  # The libraries' objects stay, so no collection need walk them.
                cls.loaded.set()
                log.info("the model is loaded", extra={"device": cls.device})
        except Exception as error:
            reason = str(error) if isinstance(error, Refusal | OSError | ImportError) else type(error).__name__
            beat(store, "analysis", name, f"the model does not load: {reason}", ok=False)
            raise
        beat(store, "analysis", name, cls.device, slots=1)


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def _keep_our_logging(**_: Any) -> None:
    """With a receiver here, Celery leaves the loggers alone."""


@signals.worker_process_init.connect  # type: ignore[untyped-decorator]
def _start_analysis_process(**_: Any) -> None:
    become_service("analysis")
    tempfile.tempdir = str(process_store().folder.scratch)  # Readers spool samples, which belong in the data folder.
    repeat(_Model.load_and_beat, BEAT_S, threading.Event(), "heartbeat").name = FORK_SAFE + "heartbeat"


def model_is_loaded() -> bool:
    """Wait for it a while. Meanwhile the work is announced again, and another worker may take it."""
    return _Model.loaded.wait(30)


def renew_process_on_gpu() -> None:
    """End this process, since a CUDA error spoils its context permanently. The pool starts a fresh one."""
    if not _Model.device.startswith("CPU"):
        os._exit(1)


@shared_task(name=TASK_NAMES["analysis"])  # type: ignore[untyped-decorator]
def analyse_task(job_id: int) -> None:
    if not model_is_loaded():
        return
    try:
        sound = analyse_job(process_store(), job_id, os.environ[NAME_VARIABLE])
    except Exception:  # Celery would log the exception's text and publish it as an event.
        log.exception("the task failed", extra={"job": job_id})
        return
    if not sound:
        renew_process_on_gpu()


@shared_task(name=TASK_NAMES["delivery"])  # type: ignore[untyped-decorator]
def deliver_task(delivery_id: int) -> None:
    try:
        deliver(process_store(), delivery_id, os.environ[NAME_VARIABLE])
    except Exception:
        log.exception("the task failed", extra={"delivery": delivery_id})
