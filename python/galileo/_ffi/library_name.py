"""What the shared library is called on this system. The wheel's build reads this file too."""

import sys

# The name that cargo gives it, and its name in the package.
BUILT, INSTALLED = {
    "win32": ("galileo.dll", "galileo.dll"),
    "darwin": ("libgalileo.dylib", "libgalileo.1.dylib"),
}.get(sys.platform, ("libgalileo.so", "libgalileo.so.1"))
