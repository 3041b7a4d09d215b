import pytest

import mazekit.optimum.solver  # noqa: F401

# Imported first, so that their kernels are cached in the usual folder and not compiled again.


@pytest.fixture(scope="session")
def session_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@pytest.fixture(autouse=True)
def _tables_of_this_session(session_cache, monkeypatch):
    monkeypatch.setenv("MAZE_CACHE_DIR", str(session_cache))


@pytest.fixture
def empty_cache(_tables_of_this_session, tmp_path, monkeypatch):
    monkeypatch.setenv("MAZE_CACHE_DIR", str(tmp_path))
    return tmp_path / "optimum"
