"""What learns: detectors, clustering, training and scoring."""
