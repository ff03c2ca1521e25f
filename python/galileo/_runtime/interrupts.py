"""Lets Ctrl-C, or any signal whose handler raises, end a wait inside the library."""

import atexit
import ctypes
import sys
from ctypes import c_int, c_void_p

from .._native import lib


@atexit.register
def _report_exit() -> None:
    """Python sets `last_value` when an exception ends the program."""
    if isinstance(getattr(sys, "last_value", None), KeyboardInterrupt):
        ctypes.CFUNCTYPE(None)(("galileo_python_exit_on_interrupt", lib))()


# Only the main thread handles signals, and it runs a pending call whichever thread imports this.
_call_on_main_thread = ctypes.PYFUNCTYPE(c_int, c_void_p, c_void_p)(
    ("Py_AddPendingCall", ctypes.pythonapi)
)
_call_on_main_thread(ctypes.cast(lib.galileo_python_watch_signals, c_void_p), None)
