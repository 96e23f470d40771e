import pytest

from rig.engine import Engine


@pytest.fixture
def start_engine(book, endpoint, tmp_path):
    started = []

    def start(environment=None, **more):
        environment = endpoint.environment if environment is None else environment
        started.append(Engine(book, tmp_path / "profile", environment, **more))
        return started[-1]

    yield start
    for engine in started:
        engine.close()


@pytest.fixture
def engine(start_engine):
    return start_engine()
