"""Rebuilds the tables and plots of docs/performance.md; see docs/measuring.md."""
