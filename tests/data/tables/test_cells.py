import csv
import io
import random
import tracemalloc
from itertools import pairwise

import numpy as np
import pytest

from lib.data.tables import Table, TooLarge, cells, splitting
from lib.data.tables.cells import as_text
from lib.data.tables.splitting import Split
from tests.data.tables.samples import read, values


def by_python(text, separator):
    """The rows that `csv` reads, and whether it then fails."""
    rows, lines = [], io.StringIO(text, newline="")
    try:
        for row in csv.reader(lines, delimiter=separator, strict=True):
            rows.append(row or [""])
    except csv.Error:
        return rows, True
    return rows, False


@pytest.mark.parametrize("separator", ",§")
def test_blocks_and_batches_leave_no_trace(separator, monkeypatch):
    rng, n_faults = random.Random(0), 0
    pieces = ['"', '""', separator, f'{separator}"', f'"{separator}', "\n", "\r", "\r\n", "a", "é"]
    for _ in range(400):
        monkeypatch.setattr(splitting, "BLOCK", rng.choice([1, 5, 100]))
        monkeypatch.setattr(splitting, "BATCH", rng.choice([1, 3, 100]))
        text = "".join(rng.choices(pieces, k=rng.randrange(16)))
        split = Split(text.encode(), separator)
        rows = [split.cells.untidied(*span) for span in pairwise(split.firsts)]
        assert (rows, bool(split.fault)) == by_python(text, separator), text
        n_faults += bool(split.fault)
    assert 100 < n_faults < 300


def test_cells_are_tidied_together_as_they_are_alone(monkeypatch):
    monkeypatch.setattr(cells, "BLOCK", 20)
    rng = random.Random(0)
    texts = ["".join(rng.choices("e1 \t\0\xa0\u0301\u200b\u3000東", k=i % 5)) for i in range(300)]
    every, places = Split(",".join(texts).encode(), ",").cells, rng.choices(range(300), k=500)
    assert list(every.take(np.array(places))) == [as_text(texts[i]) for i in places]


def test_a_cell_of_many_lines_is_read_and_saved_across_blocks(monkeypatch):
    monkeypatch.setattr(splitting, "BLOCK", 4)
    table = read('n,x / "one, / two, / three",1 / b,2')
    assert values(table) == {"n": ["one,\ntwo,\nthree", "b"], "x": [1, 2]}
    assert table.labelled([5, 6])[1] == b'n,x,cluster\n"one,\ntwo,\nthree",1,5\nb,2,6\n'


def test_a_cell_has_a_limit_in_characters():
    longest = "é" * csv.field_size_limit()
    assert values(read(f"n,x / a,1 / {longest},2"))["n"][1] == longest
    with pytest.raises(ValueError, match=r"Row 3 .* \(131072\)"):
        read(f"n,x / a,1 / {longest}e,2")


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(splitting, "LONGEST_LINE", 10**6)
    with pytest.raises(TooLarge, match="longer than 1 MB"):
        read("n,x / a,1 / " + "b," * 10**6)


def test_a_few_numbers_among_many_gaps_are_found():
    column = [i if i % 331 == 5 else None for i in range(1000)]
    assert values(read(" / ".join(["n,x", *(f"a,{x or 'NA'}" for x in column)])))["x"] == column


def test_memory_is_a_few_times_the_size_of_a_file_of_numbers():
    content = b"a,b,c,d\n" + b"12.3456,-7.65432,1234.56,0.12345\n" * 30_000
    Table(content[:100])  # so that imports are not counted
    tracemalloc.start()
    table = Table(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(table.row_numbers) == 30_000 and peak < 9 * len(content)
