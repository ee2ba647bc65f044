"""Finding swallows: the detectors, their training and their scores."""
