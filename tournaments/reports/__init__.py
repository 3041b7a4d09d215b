"""From figures to text, data files and pages."""
