"""Reruns the experiments of both papers. See docs/reproduction.md."""
