"""The answer that each step's explanation is written for.

A whole number is a choice, counted from 0; a text is typed; None stands for a construction.
"""

ANSWERS = {
    "1-admissions": ["46/714", 2, None, 0, 0, 1, "0.17", None],
    "2-votes": [1, "3", None, 2, 1, 0, 0],
    "3-penguins": [0, "1,83", None, None, 0, 1, 0, None],
    "4-rectangles": [2, 0, "0.2", 0, 1, "17%", 1, None],
    "5-zoo": [1, None, 0, 2, "9", None, 0],
}
# The lessons that were released with the first format.
UNLISTED = {"1-posets": [1, 1, 1, 1, 2, 2, 2, 1, 0], "2-partitions": [0, 0, 2, 0, 1, 0, 1, 0]}
