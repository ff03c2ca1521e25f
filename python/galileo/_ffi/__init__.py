"""The types and values of the C ABI in ctypes, apart from the library itself."""
