"""Views whose elements overlap."""

from .._numpy.manipulation import sliding_window_view

__all__ = ["sliding_window_view"]
