import pytest
from rating import Rating

from vswidget.tasks import TASKS


@pytest.fixture(autouse=True)
def _with_ratings():
    TASKS.append(Rating())
    yield
    TASKS.pop()
