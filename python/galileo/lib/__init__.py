"""The part of `numpy.lib` that Galileo has."""

from . import stride_tricks

__all__ = ["stride_tricks"]
