import re
import subprocess
import sys

import pytest


@pytest.mark.slow
def test_the_example_trains_an_agent_near_the_optimum(root, tmp_path):
    script = root / "examples/train_agent.py"
    printed = subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True)
    ratios = dict(re.findall(r"(\w+): .* ([\d.]+) times the optimum", printed))
    assert 1 < float(ratios["agent"]) <= 1.3 < float(ratios["greedy"])
    assert (tmp_path / "learning.png").read_bytes().startswith(b"\x89PNG")
