"""Real desktops and applications for tests and benchmarks. Ground truth comes from them."""
