"""Reruns the experiments of both papers. See docs/inside.md."""
