"""The array, what can stand for one, and how an op is called on it."""
