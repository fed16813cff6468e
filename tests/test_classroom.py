import asyncio

from benchmarks.classroom import lesson
from benchmarks.server import serving
from engine.warm_up import warm_up


def test_thirty_visitors_get_no_error_and_only_their_own_data():
    warm_up()
    with serving() as (address, _):
        outcome = asyncio.run(asyncio.wait_for(lesson(address, 28, 2, 3, 0.5), 240))
    assert outcome.errors == []
    assert len(outcome.times) == 84
    assert outcome.fit_states
