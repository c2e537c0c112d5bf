"""The hash by which PySpark shuffles an RDD: that of a 64-bit CPython from 3.11 on, with PYTHONHASHSEED=0.

The Python here has 32 bits, and another seed each time.
"""

import datetime as dt
import math
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from pyspark._missing import refuse

_MASK = (1 << 64) - 1
_PRIME = (1 << 61) - 1
_INFINITY = 314159


def portable_hash(key: Any) -> int:
    if key is None:
        return 0
    if isinstance(key, tuple):
        code = 0x345678
        for part in key:
            code = (code ^ portable_hash(part)) * 1000003 & _MASK >> 1
        return code ^ len(key)
    if isinstance(key, str):
        width = max(map(ord, key), default=0)
        return _siphash(key.encode("latin-1" if width < 1 << 8 else "utf-16-le" if width < 1 << 16 else "utf-32-le"))
    if isinstance(key, bytes):
        return _siphash(key)
    if type(key) is dt.date:
        return _siphash(bytes([*divmod(key.year, 256), key.month, key.day]))
    if isinstance(key, dt.datetime) and not key.tzinfo:
        fields = [*divmod(key.year, 256), key.month, key.day, key.hour, key.minute, key.second]
        return _siphash(bytes(fields) + key.microsecond.to_bytes(3))
    if isinstance(key, int | float | Decimal) and key == key:
        return _of_number(key)
    hash(key)
    refuse(f"Shuffling an RDD by the key {key!r}")


def _of_number(number: int | float | Decimal) -> int:
    if isinstance(number, int):
        code = abs(number) % _PRIME
    elif math.isinf(number):
        code = _INFINITY
    else:
        ratio = abs(Fraction(number))
        code = ratio.numerator * pow(ratio.denominator, -1, _PRIME) % _PRIME
    return code if number >= 0 else -2 if code == 1 else -code


@lru_cache(1 << 16)
def _siphash(data: bytes) -> int:
    """SipHash-1-3 with a key of zeros."""
    if not data:
        return 0
    state = [0x736F6D6570736575, 0x646F72616E646F6D, 0x6C7967656E657261, 0x7465646279746573]
    padded = data.ljust(len(data) // 8 * 8 + 7, b"\0") + bytes([len(data) & 0xFF])
    for word in memoryview(padded).cast("Q"):
        state[3] ^= word
        state = _round(*state)
        state[0] ^= word
    state[2] ^= 0xFF
    a, b, c, d = _round(*_round(*_round(*state)))
    code = a ^ b ^ c ^ d
    return code - (code >> 63 << 64)


def _rotated(word: int, bits: int) -> int:
    return word << bits & _MASK | word >> 64 - bits


def _round(a: int, b: int, c: int, d: int) -> list[int]:
    a, c = a + b & _MASK, c + d & _MASK
    a, b, d = _rotated(a, 32), _rotated(b, 13) ^ a, _rotated(d, 16) ^ c
    c, a = c + b & _MASK, a + d & _MASK
    return [a, _rotated(b, 17) ^ c, _rotated(c, 32), _rotated(d, 21) ^ a]
