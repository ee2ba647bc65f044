"""Running things: the pipeline, settings, job store, Celery tasks and monitor."""
