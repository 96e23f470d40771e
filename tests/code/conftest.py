import asyncio

import pytest

from calc_agent.sandbox import workers
from calc_agent.sandbox.messages import Task


@pytest.fixture
def run():
    """Runs code in the sandbox alone, and gives its report."""

    async def once(code, inputs, seconds):
        async with workers.fresh_worker() as worker:
            return await worker.run(Task(code, list(inputs), "A1"), seconds)

    return lambda code, inputs=(), seconds=30: asyncio.run(once(code, inputs, seconds))
