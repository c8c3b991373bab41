"""A rendered table in place of the camera, for the demo, the harness and the benchmarks."""
