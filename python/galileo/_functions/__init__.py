"""The functions of the namespace. Each translates the standard's conventions to a C call."""
