"""What a submission finds in place of this toolkit, since an empty folder could be imported."""

raise ModuleNotFoundError("No module named 'mazekit'", name="mazekit")
