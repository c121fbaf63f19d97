import csv

import pytest


@pytest.fixture
def saved(tmp_path):
    def save(rows):
        with (path := tmp_path / "data.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        return path

    return save
