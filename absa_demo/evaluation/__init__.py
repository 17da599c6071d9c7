"""How good a model is: metrics, calibration, mistakes and the papers' recorded runs."""
