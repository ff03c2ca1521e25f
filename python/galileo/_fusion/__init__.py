"""`galileo.fuse`: tracing a function once, and running its trace."""

from .fused import Fused, fuse

__all__ = ["Fused", "fuse"]
