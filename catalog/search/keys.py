"""The index's words and titles. As Python strings they would outweigh everything else in it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from catalog.search.terms import is_pair

AFTER_ANY_TEXT = b"\xff"  # no UTF-8 has this byte
MOST_NEAR = 200


@dataclass(frozen=True, eq=False)
class Keys:
    """Sorted strings, each known by its number in that order."""

    text: NDArray[np.uint8]  # UTF-8, whose bytes sort as its characters do
    starts: NDArray[np.uint32]  # key n runs from starts[n] to starts[n + 1]
    # The keys that a typo can lead to, shortest first, with the length and letters of each.
    typable: NDArray[np.uint32]
    lengths: NDArray[np.uint32]
    letters: NDArray[np.uint32]

    @classmethod
    def of(cls, keys: Sequence[str]) -> Self:
        """Take keys that are sorted and distinct."""
        encoded = [_encode(key) for key in keys]
        typable = [number for number, key in enumerate(keys) if not is_pair(key)]
        typable.sort(key=lambda number: len(keys[number]))
        return cls(
            text=np.frombuffer(b"".join(encoded), np.uint8),
            starts=np.cumsum([0, *map(len, encoded)], dtype=np.uint32),
            typable=np.array(typable, np.uint32),
            lengths=np.array([len(keys[number]) for number in typable], np.uint32),
            letters=np.array([_letters(keys[number]) for number in typable], np.uint32),
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, number: int) -> bytes:
        text, starts = self._views
        return text[starts[number] : starts[number + 1]].tobytes()

    def exactly(self, key: str) -> range:
        encoded = _encode(key)
        number = bisect_left(self, encoded)
        is_there = number < len(self) and self[number] == encoded
        return range(number, number + 1) if is_there else range(0)

    def starting(self, prefix: str) -> range:
        encoded = _encode(prefix)
        return range(bisect_left(self, encoded), bisect_left(self, encoded + AFTER_ANY_TEXT))

    def nearest(self, key: str, most_typos: int) -> list[range]:
        """Find the keys that are the fewest typos away. Two swapped letters count as one."""
        numbers = self._candidates(key, most_typos)
        texts = [self[number].decode() for number in numbers]
        found = process.extract(
            key, texts, scorer=OSA.distance, score_cutoff=most_typos, limit=MOST_NEAR
        )
        fewest = min((typos for _, typos, _ in found), default=0)
        best = (numbers[place] for _, typos, place in found if typos == fewest)
        return [range(number, number + 1) for number in best]

    def _candidates(self, key: str, typos: int) -> list[int]:
        """One typo changes the length by one at most, and loses and gains one letter at most."""
        bounds = np.array([max(len(key) - typos, 0), len(key) + typos + 1], self.lengths.dtype)
        about_as_long = slice(*self.lengths.searchsorted(bounds))
        ours, theirs = np.uint32(_letters(key)), self.letters[about_as_long]
        lost, gained = np.bitwise_count(ours & ~theirs), np.bitwise_count(theirs & ~ours)
        return self.typable[about_as_long][(lost <= typos) & (gained <= typos)].tolist()

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        """One item at a time, these are several times quicker than the arrays."""
        return self.text.data, self.starts.data


def _encode(key: str) -> bytes:
    return key.encode(errors="replace")  # a query may hold a lone surrogate


def _letters(key: str) -> int:
    """Set one of 32 bits for each character. The letters a to z get a bit each."""
    return sum({1 << ord(character) % 32 for character in key})
