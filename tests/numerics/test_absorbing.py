import numpy as np
import pytest

from xlreg.numerics.least_squares import absorbing
from xlreg.numerics.least_squares.absorbing import Absorber, count_sets, is_nested


def codes(values):
    return np.unique(values, return_inverse=True)[1]


def layouts():
    random = np.random.default_rng(1)
    a, b, c = (random.integers(0, size, 200) for size in (30, 7, 4))
    island = np.arange(200) % 3
    return {
        "one": [a],
        "two": [b, a],
        "three": [c, a, b],
        "three islands": [a * 3 + island, b * 3 + island],
        "nested": [a, a // 5, b],
        "the same twice": [a, a],
        "age, period and cohort": [b, c, b - c],
        "a chain": [np.arange(200) // 4, (np.arange(200) + 1) // 4],
    }


@pytest.mark.parametrize("route", ["direct", "in blocks", "iterative"])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", layouts())
def test_it_matches_a_fit_with_every_level_as_a_column(name, weighted, route, monkeypatch):
    monkeypatch.setattr("xlreg.limits.ABSORBED_LEVELS", 0 if route == "iterative" else 2000)
    monkeypatch.setattr(absorbing, "BLOCK_CELLS", 50 if route == "in blocks" else 10**6)
    categories, random = [codes(each) for each in layouts()[name]], np.random.default_rng(2)
    y, weights = random.normal(size=200) + 1000, random.uniform(0.1, 5, 200) if weighted else None
    root = np.sqrt(weights) if weighted else np.ones(200)
    columns = np.hstack([np.eye(each.max() + 1)[each] for each in categories])
    solution, _, rank, _ = np.linalg.lstsq(columns * root[:, None], y * root, rcond=1e-10)

    absorber = Absorber(categories, weights)
    left, effects = absorber.split(y)
    assert left == pytest.approx(y - columns @ solution, abs=1e-9)
    assert sum(effect[each] for effect, each in zip(effects, categories, strict=True)) == pytest.approx(y - left)
    # Iteration knows only of overlaps between two categories, and age is period less cohort.
    assert absorber.rank == rank + (route == "iterative" and name == "age, period and cohort")
    if absorber.direct:
        reach = columns @ np.linalg.pinv(columns * root[:, None], rcond=1e-10)
        assert absorber.leverage == pytest.approx((reach * root[:, None]).diagonal())
        found = absorber.root_at([each[:9] for each in categories], 10**6)
        assert found @ found.T == pytest.approx(reach[:9] @ reach[:9].T, abs=1e-9)


def test_sets_are_counted_along_a_long_shuffled_chain():
    random, rows = np.random.default_rng(3), np.arange(20_000)
    a, b = random.permutation(10_000)[rows // 2], codes(random.permutation(10_001)[(rows + 1) // 2])
    assert count_sets(a, b) == 1
    assert count_sets(np.delete(a, 5_001), np.delete(b, 5_001)) == 2


def test_nesting():
    town = np.array([0, 1, 2, 3, 0])
    assert is_nested(town, town // 2)
    assert not is_nested(town // 2, town)
