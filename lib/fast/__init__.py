"""Kernels that Numba compiles. The paths in `lib.engine` call them."""
