"""Each kind of design gives its runs, and says what they can and cannot tell apart."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from xlreg import limits
from xlreg.errors import XlregError
from xlreg.numerics.precise import Array
from xlreg.spelling import option_text
from xlreg.tasks.experiment.planning import two_level
from xlreg.tasks.experiment.planning.factors import Factor
from xlreg.wording import capitalized, counted, joined, number

Factors = Sequence[Factor]
BEND = "It cannot show a bend between the low and the high settings."
EVERYTHING = "It finds each factor's effect, and every interaction."
SURFACE = "It finds each factor's effect, each bend and each pair's interaction, and so can find a peak."
# What a fraction can and cannot tell apart, by its resolution
FRACTIONS: dict[float, tuple[str, str]] = {
    3: (
        "It finds the factors that matter, if interactions are small.",
        "It cannot tell a factor's effect from an interaction of two others.",
    ),
    4: (
        "It finds each factor's effect, clear of any pair's interaction.",
        "It cannot tell some pairs' interactions from each other.",
    ),
    5: (
        "It finds each factor's effect and each pair's interaction, clear of each other.",
        "It cannot tell them from interactions of three or more factors, which are seldom large.",
    ),
}


class Plan(NamedTuple):
    """A plan is a design for these factors, with its runs not yet shuffled."""

    factors: Factors
    name: str
    blocks: Sequence[Array]  # each with a row for each run and a column for each factor, where low is -1 and high is 1
    can: tuple[str, ...]
    cannot: tuple[str, ...]
    aliases: tuple[str, ...] = ()  # such as "A = B:C"
    centres: int = 0  # the usual number, with which a prediction is about as good at the centre as further out

    @property
    def runs(self) -> int:
        return sum(map(len, self.blocks))

    @property
    def title(self) -> str:
        blocks = f" in {len(self.blocks)} blocks" if len(self.blocks) > 1 else ""
        return f"{self.name}: {self.runs} runs{blocks}"

    @property
    def description(self) -> str:
        return " ".join([*self.can, *self.cannot])


def make_plan(
    factors: Factors, kind: str, runs: int | None = None, centres: int | None = None, repeats: int = 1, blocks: int = 1
) -> Plan:
    """Blocks hold whole repeats as far as they can, and the design is split for the rest. Each has its own centres."""
    _check_size(repeats * (runs or 1))
    _check_size(blocks * (centres or 1))
    whole = math.gcd(repeats, blocks)
    parts, copies = blocks // whole, repeats // whole
    plan = KINDS[kind](factors, runs, parts)
    if centres is None:
        centres = math.ceil(plan.centres / blocks)
    if centres and not any(factor.is_number for factor in factors):
        raise XlregError(f"Words have no centre, and every factor is a word. Leave out {option_text('centres')}.")
    _check_size(repeats * plan.runs + blocks * centres * 2 ** sum(not factor.is_number for factor in factors))

    middle = _with_words(factors, np.zeros((centres, sum(factor.is_number for factor in factors))))
    filled = [np.vstack([*[block] * copies, middle]) for block in plan.blocks]
    if kind == "central composite":
        plan, filled = _stretched(plan, filled)
    plan = plan._replace(blocks=filled * whole, name=f"{plan.name}, run {repeats} times" if repeats > 1 else plan.name)
    if centres and BEND in plan.cannot:
        bend = f"With {counted(len(middle) * blocks, 'run')} at the centre, it shows a bend, but not whose it is."
        plan = plan._replace(cannot=tuple(bend if each == BEND else each for each in plan.cannot))
    return plan


def _check_size(runs: int) -> None:
    if runs > limits.PLANNED_RUNS:
        raise XlregError(f"A plan has up to {limits.PLANNED_RUNS:,} runs, and this one would have {runs:,} or more.")


def _with_words(factors: Factors, numbers: Array) -> Array:
    """These runs set only the numeric factors, so each is made once for every mix of the words."""
    is_number = np.array([factor.is_number for factor in factors])
    mixes = list(product((-1, 1), repeat=int((~is_number).sum()))) if len(numbers) else []
    runs = np.zeros((len(mixes), len(numbers), len(factors)))
    for own, mix in zip(runs, mixes, strict=True):
        own[:, is_number], own[:, ~is_number] = numbers, mix
    return runs.reshape(-1, len(factors))


def _size(runs: int | None, usual: int, sizes: Sequence[int], design: str) -> int:
    if runs is not None and runs not in sizes:
        allowed = joined(map(str, sizes), len(sizes)).replace(" and ", " or ")
        raise XlregError(f"For {design}, runs may be {allowed}, not {runs:,}. It leaves out centres and repeats.")
    return runs or usual


def _cannot_split(design: str, parts: int, possible: str = "") -> XlregError:
    return XlregError(
        f"{design} cannot be split into {parts} blocks that leave its effects clear{possible}. Give other "
        f"{option_text('blocks')}, or as many {option_text('repeats')} as blocks."
    )


def factorial(factors: Factors, runs: int | None, parts: int) -> Plan:
    count, sizes = len(factors), two_level.fraction_sizes(len(factors))
    if not (sizes := [size for size in sizes if size <= limits.PLANNED_RUNS]):
        raise XlregError(f'A fraction takes up to 15 factors, not {count}. Use the kind "screening".')
    if runs is None and 2**count not in sizes:
        raise XlregError(f"Every mix of {count} factors makes {2**count:,} runs. Give {option_text('runs', 32)}.")
    runs = _size(runs, 2**count, sizes, f"a factorial design in {count} factors")
    columns = two_level.fraction(count, runs)
    given_up = _block_columns(columns, runs, parts)
    block_signs = two_level.signs(given_up, runs)
    block_of = np.unique(block_signs, axis=0, return_inverse=True)[1] if given_up else np.zeros(runs)
    blocks = [two_level.signs(columns, runs)[block_of == block] for block in range(parts)]

    def named(effects: Sequence[tuple[int, ...]]) -> list[str]:
        return [":".join(factors[at].name for at in effect) for effect in effects]

    pairs = two_level.effects_by_column(columns, 2)
    lost = [name for column in given_up for name in named(pairs.get(column, []))]
    aliases = [" = ".join(named(each)) for column, each in pairs.items() if len(each) > 1 and column not in given_up]
    aliases += [" = ".join(["Block", *named(pairs[column])]) for column in given_up if column in pairs]
    can, *cannot = FRACTIONS[min(two_level.resolution(columns), 5)] if runs < 2**count else [EVERYTHING]
    if lost:
        cannot.append(f"It cannot tell {joined(lost, 3)} from the differences between blocks.")
    elif given_up:
        cannot.append("The blocks hide only interactions of three or more factors.")
    name = two_level.fraction_name(columns, runs)
    return Plan(factors, capitalized(name), blocks, (can,), (*cannot, BEND), (*aliases,))


def _block_columns(columns: Sequence[int], runs: int, parts: int) -> list[int]:
    if parts == 1:
        return []
    is_possible = parts.bit_count() == 1 and parts < runs <= max(two_level.GENERATORS)
    if not (is_possible and (found := two_level.block_columns(columns, runs, parts))):
        raise _cannot_split(f"A design of {runs} corners", parts, ": up to 128 can be halved, and halved again")
    return found


def screening(factors: Factors, runs: int | None, parts: int) -> Plan:
    count = len(factors)
    fractions = [size for size in two_level.fraction_sizes(count) if size <= 16]
    sizes = sorted([*fractions, *(size for size in two_level.FIRST_ROWS if size > count)])
    usual = next((size for size in sizes if size >= count + parts), sizes[-1])
    runs = _size(runs, usual, sizes, f"screening {count} factors")
    if runs in fractions:  # Plackett and Burman's design of that size is a fraction too, and this is the best one
        return factorial(factors, runs, parts)
    if parts > 2 or count + parts > runs:
        raise _cannot_split(f"A screening design of {runs} runs", parts)
    signs = two_level.plackett_burman(runs)
    blocks = [signs[signs[:, -1] == side, :count] for side in (-1, 1)] if parts == 2 else [signs[:, :count]]
    cannot = "It cannot find interactions: each is partly mixed with the other factors' effects."
    return Plan(factors, "Plackett-Burman design of resolution III", blocks, FRACTIONS[3][:1], (cannot, BEND))


def face_centred(factors: Factors, runs: int | None, parts: int) -> Plan:
    """It has the corners, and a run at the middle of each face. With blocks, those have the last to themselves."""
    numbers = _numeric(factors, 2, 10, "central composite")
    count = len(numbers)
    sizes = [
        size for size in two_level.fraction_sizes(count) if two_level.resolution(two_level.fraction(count, size)) > 4
    ]
    runs = _size(runs, sizes[0], sizes, f"the corners of a central composite design in {count} factors")
    corners, axial = factorial(numbers, runs, max(parts - 1, 1)), np.kron(np.eye(count), [[-1], [1]]).astype(float)
    if corners.aliases:
        raise _cannot_split(f"A central composite design in {count} factors", parts)
    blocks = [*corners.blocks, axial] if parts > 1 else [np.vstack([*corners.blocks, axial])]
    within = "It stays within the low and high settings, and so measures the bends less well."
    blocks, centres = [_with_words(factors, block) for block in blocks], 5 if len(factors) == 2 else 6
    return Plan(factors, "Face-centred composite", blocks, (SURFACE,), (within,), centres=centres)


def _stretched(plan: Plan, blocks: list[Array]) -> tuple[Plan, list[Array]]:
    """Move a composite design's axial runs out, so that it is rotatable, or so that its blocks are orthogonal."""
    is_number = np.array([factor.is_number for factor in plan.factors])
    numbers = [block[:, is_number] for block in blocks]
    is_axial = [np.count_nonzero(block, axis=1) == 1 for block in numbers]
    if len(blocks) > 1:
        reach = math.sqrt((numbers[0] ** 2).mean() / (numbers[-1] ** 2).mean())
    else:
        reach = (np.count_nonzero(numbers[0].all(axis=1)) / is_axial[0].sum() * 2 * is_number.sum()) ** 0.25
    blocks = [np.where(own[:, None] & is_number, reach * b, b) for own, b in zip(is_axial, blocks, strict=True)]
    beyond = [f"Some runs lie outside the low and high settings, {number(reach)} times as far from the centre."]
    if negative := [f.name for f in plan.factors if f.is_number and float(f.setting(-reach)) < 0 <= float(f.low)]:
        beyond.append(f"That takes {joined(negative, 3)} below zero, which a face-centred design would not.")
    return plan._replace(name="Central composite", cannot=(*beyond,)), blocks


def box_behnken(factors: Factors, runs: int | None, parts: int) -> Plan:
    """It has small factorials in a few factors at a time, with the others at their centres (Box and Behnken, 1960)."""
    count = len(_numeric(factors, 3, 7, "Box-Behnken"))
    if runs is not None:
        raise XlregError(f"A Box-Behnken design has one size. Leave out {option_text('runs')}.")
    possible = {3: 1, 4: 3}.get(count, 2)
    if parts not in (1, possible):
        raise _cannot_split(f"A Box-Behnken design in {count} factors", parts)
    triples = [(first, (first + 1) % count, (first + 3) % count) for first in range(count)]
    rows: list[list[Array]] = [[] for _ in range(parts)]
    for varied in combinations(range(count), 2) if count < 6 else triples:
        for signs in product((-1, 1), repeat=len(varied)):
            run = np.zeros(count)
            run[list(varied)] = signs
            # Each block must vary every factor equally often.
            block = {4: varied[0] ^ varied[1], 5: varied[1] - varied[0] in (1, 4)}.get(count, math.prod(signs) > 0)
            rows[block % parts].append(run)
    cannot = "No run has every factor at an end, so it knows little of the corners."
    blocks = [_with_words(factors, np.array(each)) for each in rows]
    return Plan(factors, "Box-Behnken", blocks, (SURFACE,), (cannot,), centres=3 if len(factors) < 5 else 6)


def _numeric(factors: Factors, least: int, most: int, design: str) -> Factors:
    numbers = [factor for factor in factors if factor.is_number]
    if not least <= len(numbers) <= most:
        raise XlregError(f"A {design} design takes {least} to {most} factors that are numbers, not {len(numbers)}.")
    _check_size(2 ** (len(factors) - len(numbers)) * 8)
    return numbers


KINDS: dict[str, Callable[[Factors, int | None, int], Plan]] = {
    "factorial": factorial,
    "screening": screening,
    "central composite": face_centred,
    "face-centred": face_centred,
    "box-behnken": box_behnken,
}
