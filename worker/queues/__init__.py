"""The Celery side: the app, the two tasks, and the worker process around them."""
