"""A made-up table like the Ames house sales: 80 columns, with gaps, rare levels, IDs, and NA for "none"."""

import numpy as np

DRIVERS = {"Area", "Quality", "Neighbourhood", "Built", "GarageCars"}


def houses(rows, seed=0, in_ratios=False):
    """The columns as text, and each row's price."""
    rng = np.random.default_rng(seed)

    def category(count, fall):
        chances = fall ** np.arange(count)
        return rng.permutation(count)[rng.choice(count, rows, p=chances / chances.sum())]

    def some(share, values, otherwise="NA"):
        return np.where(rng.random(rows) < share, np.asarray(values).astype(str), otherwise)

    size, district, built = rng.normal(size=rows), category(28, 0.85), rng.integers(1900, 2010, rows)
    area, quality = (1500 + 450 * size).round().clip(400), (6 + 0.7 * size + rng.normal(size=rows)).round().clip(1, 10)
    cars = rng.choice(4, rows, p=[0.08, 0.3, 0.4, 0.22])
    columns = {
        "Id": np.arange(1, rows + 1),
        "Parcel": [f"P{number:07d}" for number in rng.permutation(10 * rows)[:rows]],
        "Area": area,
        "Quality": quality,
        "Neighbourhood": [f"N{code}" for code in district],
        "Built": built,
        "GarageCars": cars,
        "GarageType": np.where(cars, rng.choice(["Attached", "Detached"], rows), "NA"),
        "GarageYear": np.where(cars, built.astype(str), "NA"),
        "Pool": some(0.005, rng.choice(["Ex", "Gd"], rows)),
        "Fireplace": some(0.4, rng.choice(["Gd", "TA", "Po"], rows)),
        "Alley": some(0.07, rng.choice(["Gravel", "Paved"], rows), ""),
    }
    for at in range(33):
        values = (100 + 30 * rng.normal(size=rows) + 15 * (at % 3) * size).round(1)
        columns[f"Measure{at}"] = some(1 if at % 3 else 0.92, values)
    for at in range(34):
        columns[f"Feature{at}"] = some(1 if at % 4 else 0.98, [f"L{code}" for code in category(3 + at % 9, 0.35)])
    premium = 60 * (area - 1500) + 18_000 * (quality - 6) + rng.normal(0, 22_000, 28)[district] + 450 * (built - 1955)
    premium += (
        12_000 * (cars - 2) + 6_000 * (columns["Fireplace"] != "NA") + 17_000 * rng.standard_t(5, rows).clip(-4, 4)
    )
    return columns, (180_000 * np.exp(premium / 120_000) if in_ratios else 230_000 + premium).round()


def with_new_rows(columns, y, known):
    """Rows of cells, in which only the first so many have a price."""
    prices = [*y[:known].tolist(), *[""] * (len(y) - known)]
    return [[*columns, "SalePrice"], *map(list, zip(*columns.values(), prices, strict=True))]
