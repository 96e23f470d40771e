import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("rig")

from rig.book import Book  # noqa: E402
from rig.endpoint import Endpoint  # noqa: E402
from rig.office import start_office  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def offices():
    """Gives the office for a locale. It starts on first use, and again if a test ended it."""
    running, contexts = {}, []

    def office(locale):
        if locale not in running or running[locale].peer.closed.done():
            contexts.append(start_office(locale))
            running[locale] = contexts[-1].__enter__()
        return running[locale]

    yield office
    for context in contexts:
        context.__exit__(None, None, None)


@pytest.fixture
def office(offices):
    return offices(os.environ.get("CALC_AGENT_TEST_LOCALE", "en-US"))


@pytest.fixture
def book(office):
    """A new workbook with one empty sheet, Sheet1."""
    book = Book(office, office.open())
    yield book
    book.close()


@pytest.fixture(params=["en-US", "de-DE"])
def local_book(offices, request):
    """As `book`, once in an English office and once in a German one."""
    office = offices(request.param)
    book = Book(office, office.open())
    yield book
    book.close()


@pytest.fixture
def endpoint():
    endpoint = Endpoint()
    yield endpoint
    endpoint.close()


@pytest.fixture(scope="session")
def data():
    """The folder of outside test data."""
    if not os.environ.get("CALC_AGENT_TEST_DATA"):
        pytest.skip("CALC_AGENT_TEST_DATA does not name the folder of outside test data")
    return Path(os.environ["CALC_AGENT_TEST_DATA"])
