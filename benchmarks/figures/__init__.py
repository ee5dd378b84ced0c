"""Rebuilds the tables and plots of the pages of figures; see docs/measuring.md."""
