"""PyTorch's symbolic sizes and conditions, written exactly in the graph format's expressions."""

import functools
from collections.abc import Mapping
from fractions import Fraction

import sympy
from torch.utils._sympy.value_ranges import ValueRanges, bound_sympy

from memplan._errors import BadInputError

# A float holds every whole number below this, and rounds no quotient of two across a third.
_EXACT_IN_FLOAT = 2**53


def negation(condition: str) -> str:
    return f"(1 if {condition} else 0)==0"


def symbol_named(name: str) -> sympy.Symbol:
    return sympy.Symbol(name, integer=True, nonnegative=True)


class FormulaWriter:
    """It goes by the names of functions, since PyTorch has its own `Mod`, `Min` and `Max`."""

    def __init__(self, bounds: Mapping[str, tuple[int, int]]) -> None:
        self._bounds = {symbol_named(name): ValueRanges(*ends) for name, ends in bounds.items()}

    def number(self, formula: sympy.Expr) -> str:
        """A name, a number or a bracket, so it can be an operand of anything."""
        if formula.is_Integer:
            return str(formula) if formula >= 0 else f"(0-{-formula})"
        if formula.is_Symbol:
            return str(formula.name)
        numerator, denominator = _over_common_denominator(formula)
        if denominator != 1:
            return f"({self.number(numerator)}/{denominator})"
        return f"({self._operation(formula)})"

    def condition(self, formula: sympy.Basic) -> str:
        match type(formula).__name__, formula.args:
            case "BooleanTrue", ():
                return "0==0"
            case "BooleanFalse", ():
                return "0==1"
            case "And", parts:
                return " and ".join(map(self.condition, parts))
            case "Or", parts:
                return negation(" and ".join(negation(self.condition(part)) for part in parts))
            case "Not", (part,):
                return negation(self.condition(part))
            case _, (left, right) if formula.is_Relational:
                (top, bottom), (other_top, other_bottom) = map(self._exact_float, (left, right))
                sides = self.number(top * other_bottom), self.number(other_top * bottom)
                return str(formula.rel_op).join(sides)
        raise _inexact(formula)

    def _operation(self, formula: sympy.Expr) -> str:
        match type(formula).__name__, formula.args:
            case "Add", terms:
                return "+".join(map(self.number, terms))
            case "Mul", factors:
                return "*".join(map(self.number, factors))
            case "Pow" | "PowByNatural", (base, exponent) if exponent.is_Integer and exponent > 0:
                return "*".join([self.number(base)] * int(exponent))
            case "FloorDiv" | "CleanDiv", (dividend, divisor):
                return self._floor(dividend, divisor)
            case "Mod" | "PythonMod", (dividend, divisor):
                quotient = self._floor(dividend, divisor)
                return f"{self.number(dividend)}-{self.number(divisor)}*({quotient})"
            case "Min", operands:
                return self._extreme("<=", operands)
            case "Max", operands:
                return self._extreme(">=", operands)
            case "Abs", (operand,):
                return self._extreme(">=", (operand, -operand))
            case "Identity", (operand,):
                return self.number(operand)
            case "Piecewise", (*cases, last) if last.cond == sympy.true:
                choices = [f"{self.number(a)} if {self.condition(c)} else " for a, c in cases]
                return "".join(choices) + self.number(last.expr)
            case "FloorToInt" | "floor", (operand,):
                return self._floor(*self._quotient(operand))
            case "CeilToInt" | "ceiling", (operand,):
                return self._ceiling(*self._quotient(operand))
            case "TruncToInt", (operand,):
                dividend, divisor = self._quotient(operand)
                down, up = self._floor(dividend, divisor), self._ceiling(dividend, divisor)
                return f"{down} if ({down})>=0 else {up}"
        raise _inexact(formula)

    def _floor(self, dividend: sympy.Expr, divisor: sympy.Expr) -> str:
        """The graph format divides only by what is positive."""
        if divisor.is_nonpositive:
            dividend, divisor = -dividend, -divisor
        return f"{self.number(dividend)}//{self.number(divisor)}"

    def _ceiling(self, dividend: sympy.Expr, divisor: sympy.Expr) -> str:
        return f"0-({self._floor(-dividend, divisor)})"

    def _extreme(self, relation: str, operands: tuple[sympy.Expr, ...]) -> str:
        def better(left: str, right: str) -> str:
            return f"({left} if {left}{relation}{right} else {right})"

        return functools.reduce(better, map(self.number, operands))

    def _quotient(self, formula: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
        """Two whole numbers whose quotient rounds to a whole number as the float does."""
        if type(formula).__name__ not in ("IntTrueDiv", "FloatTrueDiv"):
            return self._exact_float(formula)
        (top, bottom), (other_top, other_bottom) = map(self._exact_float, formula.args)
        return self._small(top * other_bottom, formula), self._small(other_top * bottom, formula)

    def _exact_float(self, formula: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
        """A whole number and a positive divisor, for arithmetic that is proved never to round."""
        match type(formula).__name__, formula.args:
            case "Float", ():
                top, bottom = map(sympy.Integer, Fraction(float(formula)).as_integer_ratio())
            case "ToFloat", (operand,):
                top, bottom = operand, sympy.S.One
            case _ if not _is_float(formula):
                return _over_common_denominator(formula)
            case "Mul", factors:
                tops, bottoms = zip(*map(self._exact_float, factors), strict=True)
                top, bottom = sympy.Mul(*tops), sympy.Mul(*bottoms)
            case _:
                raise _inexact(formula)
        return self._small(top, formula), bottom

    def _small(self, whole: sympy.Expr, within: sympy.Expr) -> sympy.Expr:
        ends = bound_sympy(whole, self._bounds)
        if max(-ends.lower, ends.upper) >= _EXACT_IN_FLOAT:
            raise _inexact(within)
        return whole


def _is_float(formula: sympy.Expr) -> bool:
    if formula.is_Add or formula.is_Mul:
        return any(map(_is_float, formula.args))
    return type(formula).__name__ in ("Float", "ToFloat", "IntTrueDiv", "FloatTrueDiv")


def _over_common_denominator(formula: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
    """SymPy writes an exact half of `n*n + n` with a fraction in each term."""
    terms = sympy.Add.make_args(formula)
    denominator = sympy.lcm_list([term.as_coeff_Mul(rational=True)[0].q for term in terms])
    return sympy.Add(*(term * denominator for term in terms)), denominator


def _inexact(formula: sympy.Basic) -> BadInputError:
    return BadInputError(
        f"{formula} has no exact form in whole numbers; work the size out with + - * and //, or "
        "give its dimensions one value each in dims"
    )
