import csv

import pytest


@pytest.fixture(scope="session")
def write_table(tmp_path_factory):
    def write(rows):
        path = tmp_path_factory.mktemp("table") / "studies.csv"
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return path

    return write
