"""Chicago v4.0 measurements, on the unsmoothed signal."""
