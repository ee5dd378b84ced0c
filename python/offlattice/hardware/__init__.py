"""The cores: their settings, their generated folders and their simulation."""
