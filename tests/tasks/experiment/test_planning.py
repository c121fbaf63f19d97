"""Each design is judged by its properties, worked out here from the rows that REG.DESIGN gives."""

from itertools import combinations

import numpy as np
import openpyxl
import pytest

import xlreg
from xlreg.errors import XlregError
from xlreg.hosts.cli.main import main
from xlreg.tasks.experiment.planning.factors import read_factors
from xlreg.tasks.experiment.planning.offers import offers
from xlreg.tasks.experiment.planning.two_level import fraction_sizes

NAMES = "ABCDEFGHJKLMNOPQRSTUVWX"

# The words of length 3, 4, 5 and 6 in the fractions of least aberration, by runs, from the fewest factors up.
LEAST_ABERRATION = {
    4: "1,0,0,0",
    8: "0,1,0,0 2,1,0,0 4,3,0,0 7,7,0,0",
    16: "0,0,1,0 0,3,0,0 0,7,0,0 0,14,0,0 4,14,8,0 8,18,16,8 12,26,28,24 16,39,48,48 22,55,72,96 28,77,112,168 "
    "35,105,168,280",
    32: "0,0,0,1 0,1,2,0 0,3,4,0 0,6,8,0 0,10,16,0 0,25,0,27 0,38,0,52 0,55,0,96 0,77,0,168 0,105,0,280",
    64: "0,0,0,0 0,0,2,1 0,1,4,2 0,2,8,4 0,4,14,8 0,6,24,16 0,14,28,24 0,22,40,36 0,30,60,60",
    128: "0,0,0,0 0,0,0,3 0,0,3,3 0,0,6,6 0,1,8,12 0,2,16,18 0,3,24,36 0,7,32,52",
}
FRACTIONS = [
    (runs.bit_length() + more, runs, list(map(int, words.split(","))))
    for runs, patterns in LEAST_ABERRATION.items()
    for more, words in enumerate(patterns.split())
]


def coded_factors(count):
    return [[name, -1, 1] for name in NAMES[:count]]


def design(count, kind, *options):
    """The settings, the block of each run, and the notes."""
    header, *rows = xlreg.call("DESIGN", coded_factors(count), kind, *options)
    assert header[: count + 1] == ["Run", *NAMES[:count]], header
    assert [row[0] for row in rows] == list(range(1, len(rows) + 1))
    blocks = np.array([row[-2] if "Block" in header else 1 for row in rows])
    return np.array([row[1 : count + 1] for row in rows]), blocks, [row[-1] for row in rows if row[-1]]


def products(x, size):
    return np.array([x[:, each].prod(axis=1) for each in combinations(range(x.shape[1]), size)]).reshape(-1, len(x)).T


def quadratic(x):
    return np.column_stack([x, x**2, products(x, 2)])


def assert_orthogonal(x):
    with_ones = np.column_stack([np.ones(len(x)), x])
    assert np.array_equal(with_ones.T @ with_ones, len(x) * np.eye(with_ones.shape[1]))


def assert_blocks_clear_of(columns, blocks):
    for block in set(blocks):
        assert np.allclose(columns[blocks == block].mean(axis=0), columns.mean(axis=0))


@pytest.mark.parametrize(("count", "runs", "words"), FRACTIONS)
def test_a_fraction_has_the_least_aberration_and_says_its_resolution(count, runs, words):
    x, _, notes = design(count, "factorial", "runs", runs)
    assert len({*map(tuple, x)}) == len(x) == runs
    assert_orthogonal(x)
    lengths = [int((np.ptp(products(x, size), axis=0) == 0).sum()) for size in range(3, min(count, 6) + 1)]
    assert lengths == words[: len(lengths)]
    resolution = next((size for size, found in enumerate(words, 3) if found), count)
    assert f"resolution {['III', 'IV', 'V', 'VI', 'VII', 'VIII'][resolution - 3]}:" in notes[0]


def test_every_fraction_up_to_15_factors_and_128_runs_is_covered():
    assert {(count, runs) for count in range(2, 24) for runs in fraction_sizes(count)[:-1]} == {
        (count, runs) for count in range(3, 16) for runs in (4, 8, 16, 32, 64, 128) if count < runs < 2**count
    }


@pytest.mark.parametrize(("count", "runs"), [(3, 4), (5, 8), (7, 8), (6, 16), (15, 16), (9, 32)])
def test_the_notes_name_every_alias_of_a_factor_or_pair(count, runs):
    x, _, notes = design(count, "factorial", "runs", runs)
    effects = {":".join(each): 0 for size in (1, 2) for each in combinations(NAMES[:count], size)}
    signs = dict(zip(effects, np.column_stack([x, products(x, 2)]).T.tolist(), strict=True))
    chains = [note.split(" = ") for note in notes if " = " in note]
    named = {frozenset(pair) for chain in chains for pair in combinations(chain, 2)}
    assert named == {frozenset((a, b)) for a, b in combinations(signs, 2) if signs[a] == signs[b]}


@pytest.mark.parametrize("count", range(2, 24))
def test_a_screening_design_is_the_smallest_that_is_orthogonal(count):
    x, _, _ = design(count, "screening")
    assert len(x) == 4 * (count // 4 + 1)
    assert_orthogonal(x)


@pytest.mark.parametrize(("count", "blocks", "lost"), [(3, 2, 0), (4, 4, 1), (5, 4, 0), (6, 8, 0), (7, 16, 0)])
def test_blocks_hide_no_factor_and_the_fewest_pairs(count, blocks, lost):
    x, block, notes = design(count, "factorial", "blocks", blocks)
    assert np.bincount(block)[1:].tolist() == [2**count // blocks] * blocks
    assert (np.diff(block) >= 0).all()
    assert_blocks_clear_of(x, block)
    assert np.count_nonzero(products(x, 2)[block == 1].sum(axis=0)) == lost == sum("Block = " in n for n in notes)


def test_blocks_hold_whole_repeats_where_they_can_and_each_has_its_centres():
    x, block, _ = design(3, "factorial", "repeats", 3, "blocks", 3, "centres", 2)
    for each in 1, 2, 3:
        assert len({*map(tuple, x[block == each])}) == 9
        assert (~x[block == each].any(axis=1)).sum() == 2


@pytest.mark.parametrize(("count", "runs"), [(2, 13), (3, 20), (4, 30), (5, 32), (6, 50), (8, 86), (10, 154)])
def test_a_composite_design_is_rotatable_and_fits_a_quadratic(count, runs):
    x, _, _ = design(count, "central composite")
    assert len(x) == runs
    assert (x[:, 0] ** 4).sum() == pytest.approx(3 * (x[:, 0] ** 2 * x[:, 1] ** 2).sum())
    assert np.linalg.matrix_rank(np.column_stack([np.ones(runs), quadratic(x)])) == (count + 1) * (count + 2) // 2


@pytest.mark.parametrize(("count", "runs"), [(3, 15), (4, 27), (5, 46), (6, 54), (7, 62)])
def test_a_box_behnken_design_has_the_published_size_and_fits_a_quadratic(count, runs):
    x, _, _ = design(count, "box-behnken")
    assert (len(x), set(x.ravel())) == (runs, {-1, 0, 1})
    assert not x.all(axis=1).any()
    assert np.linalg.matrix_rank(np.column_stack([np.ones(runs), quadratic(x)])) == (count + 1) * (count + 2) // 2


@pytest.mark.parametrize(
    ("kind", "count", "blocks"),
    [
        *(("central composite", count, blocks) for count, blocks in [(2, 2), (3, 2), (3, 3), (4, 3), (5, 2)]),
        *(("box-behnken", count, blocks) for count, blocks in [(4, 3), (5, 2), (6, 2), (7, 2)]),
    ],
)
def test_a_surface_is_blocked_orthogonally(kind, count, blocks):
    x, block, _ = design(count, kind, "blocks", blocks)
    assert len(set(block)) == blocks
    assert_blocks_clear_of(quadratic(x), block)


def test_settings_are_in_the_factors_own_units_and_words():
    factors = [["Factor", "Low", "High"], ["Temp", 0.1, 0.7], ["Catalyst", "Pt", "Pd"], [None, None, None]]
    rows = xlreg.call("DESIGN", factors, "factorial", "centres", 1)
    assert sorted(row[1:3] for row in rows[1:]) == [[temp, word] for temp in (0.1, 0.4, 0.7) for word in ("Pd", "Pt")]
    assert rows == xlreg.call("DESIGN", "Temp: 0.1 to 0.7; Catalyst: Pt or Pd", "factorial", "centres", 1)


def test_the_seed_fixes_the_order():
    first, again, other = (design(4, "factorial", *seed)[0].tolist() for seed in ([], ["seed", 1], ["seed", 2]))
    assert first == again != other
    assert sorted(first) == sorted(other) != first


def test_an_axial_run_below_zero_is_pointed_out():
    notes = [row[-1] for row in xlreg.call("DESIGN", "Salt: 0 to 4; Temp: 60 to 80", "central composite")]
    assert any("takes Salt below zero" in note for note in notes)
    assert np.abs(design(3, "face-centred")[0]).max() == 1


@pytest.mark.parametrize(
    ("factors", "more", "words"),
    [
        ("A: 1 to 2", ["factorial"], "2 to 23 factors"),
        ("A: 1 to 2; a: 3 to 4", ["factorial"], 'two columns called "a"'),
        ("A: 1 to 1.0; B: 3 to 4", ["factorial"], "two different settings"),
        ("A: 0,5 to 2; B: 3 to 4", ["factorial"], "only one is a number"),
        ("A 1 2; B 3 4", ["factorial"], "Write them as"),
        ("A: x or y; B: u or v", ["factorial", "centres", 2], "Words have no centre"),
        (coded_factors(5), ["factorial", "runs", 12], "8, 16 or 32"),
        (coded_factors(15), ["factorial"], "32,768 runs"),
        (coded_factors(16), ["factorial", "runs", 32], "screening"),
        (coded_factors(3), ["factorial", "blocks", 3], "cannot be split into 3 blocks"),
        (coded_factors(7), ["factorial", "runs", 8, "blocks", 2], "cannot be split"),
        (coded_factors(3), ["factorial", "repeats", 1e9], "up to 4,096 runs"),
        (coded_factors(3), ["factorial", "centres", 1e9], "up to 4,096 runs"),
        (coded_factors(2), ["box-behnken"], "3 to 7 factors"),
    ],
)
def test_refusals(factors, more, words):
    assert words in xlreg.call("DESIGN", factors, *more)[0][1]


def test_the_offers_fit_the_runs_and_say_what_each_cannot_do():
    plans = offers(read_factors(coded_factors(5)), 20)
    assert [plan.title for plan in plans] == [
        "Half fraction of resolution V: 19 runs",
        "Quarter fraction of resolution III: 11 runs",
    ]
    assert "cannot tell a factor's effect from an interaction" in plans[1].description
    assert [plan.name for plan in offers(read_factors(coded_factors(3)), 17)] == [
        "Full factorial, run 2 times",
        "Full factorial",
        "Half fraction of resolution III",
        "Central composite",
        "Face-centred composite",
        "Box-Behnken",
    ]
    with pytest.raises(XlregError, match="at least 12 runs"):
        offers(read_factors(coded_factors(9)), 10)


def test_the_command_writes_a_run_sheet_of_values_and_never_over_another(tmp_path, capsys):
    book = tmp_path / "runs.xlsx"
    call = ["plan", "Temp: 150 to 200", "Mix: =1+1 or B", "--runs", "8", "-y", "Yield", "-y", "Cost", "-o", str(book)]
    assert main(call) == 0
    header, *rows = openpyxl.load_workbook(book)["Runs"].iter_rows()
    assert [cell.value for cell in header] == ["Run", "Temp", "Mix", "Yield", "Cost", "Note"]
    assert {(row[2].value, row[2].data_type, row[3].value) for row in rows} == {("=1+1", "s", None), ("B", "s", None)}
    before = book.read_bytes()
    assert main([*call, "--seed", "2"]) == 1
    assert "exists" in capsys.readouterr().err
    assert book.read_bytes() == before
