"""The detectors of Geiger et al. (arXiv 2405.01126), as the reference that ours is measured against."""
