"""The report on a project: one HTML file to hand on."""
