from mazekit.cli.options import in_project as in_project
