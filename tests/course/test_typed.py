import math
import random

import pytest

from lib.course.typed import Unreadable, can_be_typed, read_answer

FOUR, PAIR, POINTS = [1, 3, 8, 15], [0.0, 0.0], [(0, 1), (2, 0)]
PARTITION = {frozenset({0, 1, 2}), frozenset({3})}


@pytest.mark.parametrize(
    "text",
    [
        "1 3 8 15",
        "1, 3, 8, 15",
        "1,3,8,15",
        "1,3, 8,15",
        "[1,3,8,15]",
        "(1; 3; 8; 15)",
        "{1, 3, 8, 15,}",
        " 1\t3\u00a08\n15 ",
        "1, 3, 8 and 15.",
        "1.0 3. 16/2 1.5e1",
        "1,0 3,0 8,0 15,0",
        "heights = [1, 3, 8, 15]  # four",
        "np.array([[1], [3], [8], [15]])",
        "1 (5 - 2) 2^3 √225",
    ],
)
def test_a_list_as_people_type_it(text):
    assert repr(read_answer(text, FOUR)) == "[1, 3, 8, 15]"


@pytest.mark.parametrize(
    ("text", "like", "value"),
    [
        ("1 0 -1 −1 –1, - 1", [0] * 6, [1, 0, -1, -1, -1, -1]),
        ("1 3 8", FOUR, [1, 3, 8]),
        ("7", FOUR, [7]),
        ("5/2", 0, 2.5),
        ("≈ 0,24", 0, 0.24),
        ("0,242", 0, 0.242),
        ("1,234.5", 0, 1234.5),
        ("[.5]", 0, 0.5),
        ("(2 - 1) / (4.5 - 0.5)", 0, 0.25),
        ("-2**2", 0, -4),
        ("2√4", 0, 4),
        ("100 * 1_000 / sqrt(4)", 0, 50_000),
        ("99,81; 2,70", PAIR, [99.81, 2.7]),
        ("99,81, 2,70", PAIR, [99.81, 2.7]),
        ("99.81%, 2.70 %", PAIR, [99.81, 2.7]),
        ("100,200", PAIR, [100, 200]),
        ("∞ inf", PAIR, [math.inf, math.inf]),
        ("Core, border", ["core"], ["core", "border"]),
        ("“Core” 'NOISE'.", ["core"], ["core", "noise"]),
        ("Yes.", False, True),
        ("true no", [True, True], [True, False]),
        ("no, yes", ["core", True], ["no", True]),
        ("0 None", [0, None], [0, None]),
        ("{0,1} {2,3}", PARTITION, [[0, 1], [2, 3]]),
        ("0 1 2 | 3", PARTITION, [[0, 1, 2], [3]]),
        ("{{0, 1, 2}, 3}", PARTITION, [[0, 1, 2], [3]]),
        ("{0, 1, 2, 3}", PARTITION, [[0, 1, 2, 3]]),
        *((text, POINTS, [[0, 1], [2, 0]]) for text in ("(0,1) (2,0)", "0,1 2,0", "0 1; 2 0")),
        ("(0,5; 1) (2; 0)", POINTS, [[0.5, 1], [2, 0]]),
    ],
)
def test_the_shape_guides_the_reading(text, like, value):
    assert read_answer(text, like) == value


@pytest.mark.parametrize(
    ("text", "like", "words"),
    [
        ("2,828", 0, "Do you mean 2.828 or 2828"),
        ("0,5 1,5 2,5", FOUR, "Do you mean"),
        ("1 2", 0, "one value"),
        ("[1, 3", FOUR, "brackets"),
        ("(1, 3]", FOUR, "brackets"),
        ("1 3 eight", FOUR, '"eight"'),
        ("1.2.3", FOUR, '"1.2.3"'),
        ("nan", 0, '"nan"'),
        ("(1, 3) (8, 15)", FOUR, "no groups"),
        ("0 1 2 3", PARTITION, "brackets of its own"),
        ("3 +", 0, "stops short"),
        ("1/0", 0, "no result"),
        ("9**9**9**9", 0, "no result"),
        ("[0] * [1, 2]", FOUR, "Only numbers"),
        ("(" * 900, 0, "too deeply"),
        ("1 " * 600, FOUR, "over 1,000 characters"),
        ("print(1)", 0, '"print"'),
    ],
)
def test_what_cannot_be_read_is_asked_about(text, like, words):
    with pytest.raises(Unreadable, match=words):
        read_answer(text, like)


def test_any_text_is_read_or_asked_about():
    rng = random.Random(0)
    pieces = [*"0123,,.;-+*/^()[]{}  √=", "inf", "yes", "none", "core", "1e999"]
    read = 0
    for _ in range(5000):
        text = "".join(rng.choices(pieces, k=rng.randrange(9)))
        like = rng.choice([0, FOUR, POINTS, PARTITION, ["core"], True, [1, [2, 3]], []])
        try:
            value = read_answer(text, like)
        except Unreadable:
            continue
        read += 1
        assert isinstance(value, list) == isinstance(like, list | set), text
    assert read > 300


def test_other_values_need_an_editor():
    assert all(map(can_be_typed, [1.5, "core", POINTS, PARTITION, [True, None]]))
    assert not any(map(can_be_typed, [{"a": 1}, ["two words"], 1j]))
