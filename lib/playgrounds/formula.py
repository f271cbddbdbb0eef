"""A linkage rule from a typed formula. It can only do arithmetic, so a link may carry it."""

import ast
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from lib.hierarchy.rules import Rule

NAMES = ["AC", "BC", "AB", "n_A", "n_B", "n_C"]
OPERATORS: dict[type, np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.float_power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
OF_ONE = {"abs": np.abs, "sqrt": np.sqrt}
OF_MANY = {"min": np.minimum, "max": np.maximum}
TYPED = str.maketrans({"^": "**", "−": "-", "×": "*", "÷": "/"})
ALLOWED = f"Use numbers, {', '.join(NAMES)}, the signs + - * / ^, and min, max, abs or sqrt."
LONGEST = 200


@lru_cache(4)
def rule_from(formula: str) -> Rule:
    """The rule that a formula in AC, BC, AB, n_A, n_B and n_C describes.

    >>> float(rule_from("max(AC, BC) - AB / 2")(8, 6, 2, 1, 1, 1))
    7.0
    """
    if len(formula) > LONGEST:
        raise ValueError(f"A rule may have at most {LONGEST} characters.")
    try:
        evaluate = _function_of(ast.parse(formula.translate(TYPED).strip(), mode="eval").body)
    except SyntaxError:
        raise ValueError(f"This rule cannot be read as a formula. {ALLOWED}") from None
    return lambda *values: evaluate(values)


def _function_of(node: ast.AST) -> Callable[[tuple], Any]:
    def applying(function: Callable[..., Any], *operands: ast.AST) -> Callable[[tuple], Any]:
        parts = list(map(_function_of, operands))
        return lambda values: function(*[part(values) for part in parts])

    match node:
        case ast.Constant(int() | float() as number):
            return lambda values: float(number)
        case ast.Name(name) if name in NAMES:
            place = NAMES.index(name)
            return lambda values: values[place]
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            return applying(OPERATORS[type(sign)], left, right)
        case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
            return applying(OPERATORS[type(sign)], operand)
        case ast.Call(ast.Name(name), [operand], []) if name in OF_ONE:
            return applying(OF_ONE[name], operand)
        case ast.Call(ast.Name(name), [_, _, *_] as operands, []) if name in OF_MANY:
            return applying(lambda *terms: reduce(OF_MANY[name], terms), *operands)
    raise ValueError(f"A rule cannot hold {ast.unparse(node)}. {ALLOWED}")
