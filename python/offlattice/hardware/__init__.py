"""The cores: their settings and generated folders, their simulation, synthesis and boards."""
