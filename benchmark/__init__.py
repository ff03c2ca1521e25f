"""Times Galileo beside its peers. Run it with `make bench`, or `python -m benchmark`."""
