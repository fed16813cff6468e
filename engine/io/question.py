"""The question that the reader asks when a file can be read in more than one way."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..errors import InputError


class Answer(NamedTuple):
    """One reading: what comes of it, and the options that choose it. An option whose value is
    `...` needs a number from the user."""

    outcome: str
    options: dict[str, Any]


def as_argument(name: str, value: object) -> str:
    """Write an option as Python takes it."""
    return f"{name}={'N' if value is ... else repr(value)}"


class AmbiguousFileError(InputError):
    """The file allows several readings. The message gives each of them with its options.

    Attributes:
        question: what the file leaves open.
        answers: the readings, each with its `outcome` and the `options` that choose it.

    Example:
        >>> from posetile.engine import AmbiguousFileError, Upload, read_patterns
        >>> file = Upload("eyes.csv", b"hair,brown,blue\\nblack,68,20\\nblond,7,94\\n")
        >>> try:
        ...     read_patterns(file)
        ... except AmbiguousFileError as error:
        ...     print(read_patterns(file, **error.answers[0].options).n_rows)
        189
    """

    def __init__(self, question: str, *answers: Answer) -> None:
        super().__init__(question, *answers)
        self.question, self.answers = question, answers

    def __str__(self) -> str:
        return self.message(as_argument, ", ")

    def message(self, write: Callable[[str, Any], str], between: str) -> str:
        """Return the question and a line for each answer, with its options as `write` has them."""
        lines = [
            f"- {outcome}: {between.join(write(*option) for option in options.items())}"
            for outcome, options in self.answers
        ]
        return "\n".join([self.question, *lines])
