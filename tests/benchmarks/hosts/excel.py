"""Formulas through COM."""

from tests.benchmarks.hosts import com
from tests.benchmarks.timing import shown


def run():
    yield ["What", "Time"]
    yield from ([f"25 new rows, in process: {who}", shown(seconds)] for who, seconds in com.own_share().items())
    yield from ([what, shown(seconds)] for what, seconds in com.through_com().items())
