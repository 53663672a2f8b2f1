import pytest
from hypothesis import settings

from tests.repos import WorkTree

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def tree(tmp_path):
    return WorkTree(tmp_path / "repository")
