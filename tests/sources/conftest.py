import pytest
from databases import postgres_server


@pytest.fixture(scope="session")
def postgres():
    ibis = pytest.importorskip("ibis")
    with postgres_server() as folder:
        backend = ibis.postgres.connect(host=folder, user="test", database="postgres")
        yield backend
        backend.disconnect()
