"""Counts what a script prints, so that the page can put each grid in its place."""

import sys

# In UTF-16 units, as the page counts.
printed = 0


def count() -> None:
    write = sys.stdout.write

    def counting(text: str) -> int:
        global printed
        written = write(text)
        printed += len(text.encode("utf-16-le", "replace")) // 2
        return written

    vars(sys.stdout)["write"] = counting
