"""Memory that Galileo shares with the host and with other libraries."""
