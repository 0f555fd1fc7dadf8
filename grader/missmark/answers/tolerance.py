"""A stated distance from the key, which a part may set in place of the rounding rule."""

from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from fractions import Fraction


@dataclass(frozen=True)
class Tolerance:
    size: Decimal
    relative: bool  # the size is a percentage of the key

    @classmethod
    def parse(cls, given: float | str) -> "Tolerance":
        """Reads an absolute tolerance such as 0.5, or a relative one such as "1%"."""
        text = str(given).strip()
        try:
            size = Decimal(text.removesuffix("%"))
            if size.is_finite() and size > 0:
                return cls(size, text.endswith("%"))
        except InvalidOperation:
            pass
        raise ValueError(f'`tolerance` must be above zero, as 0.5 or "1%", not {text!r}.')

    def around(self, key: Fraction) -> Fraction:
        return Fraction(self.size) * (abs(key) / 100 if self.relative else 1)

    def __str__(self) -> str:
        return f"{self.size:f}% of the exact answer" if self.relative else f"±{self.size:f}"
