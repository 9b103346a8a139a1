"""Arrow's texts as the bytes that they are stored in, for checks that cost less than a pattern."""

import numpy as np
import pandas as pd
import pyarrow as pa


class Packed:
    """Text `i` is `buffer[starts[i]:ends[i]]`, and `bytes` are those of all texts end to end.

    >>> packed = Packed(pa.array(["skipped", "ab", None, "c"])[1:])
    >>> packed.bytes.tobytes(), packed.lengths.tolist(), packed.at(packed.ends - 1).tobytes()
    (b'abc', [2, 0, 1], b'bbc')
    """

    def __init__(self, texts: pa.Array) -> None:
        _, offsets, content = texts.buffers()
        width = np.int32 if pa.types.is_string(texts.type) else np.int64
        count = texts.offset + len(texts) + 1
        bounds: np.ndarray = np.frombuffer(offsets, width, count)[texts.offset :]
        self.starts, self.ends = bounds[:-1], bounds[1:]
        self.buffer = np.frombuffer(content or b"\0", np.uint8)
        self.bytes = self.buffer[bounds[0] : bounds[-1]]

    @property
    def lengths(self) -> np.ndarray:
        return self.ends - self.starts

    def at(self, places: np.ndarray) -> np.ndarray:
        """For an empty text, the byte is a neighbour's."""
        return self.buffer.take(places, mode="clip")

    def digit_at(self, places: np.ndarray) -> np.ndarray:
        return self.at(places) - np.uint8(ord("0")) < 10

    def has(self, character: str) -> bool:
        return ord(character) in self.bytes

    def ends_differ(self) -> bool:
        """Whether the first and last eight bytes tell all texts apart, which proves them distinct.

        >>> [Packed(pa.array(["a", "ab", last])).ends_differ() for last in "ba"]
        [True, False]
        """
        padded = np.append(self.buffer, np.zeros(8, np.uint8))
        words = np.ndarray(len(self.buffer) + 1, "<u8", padded, strides=(1,))  # one at every byte
        first, last = words[self.starts], words[np.maximum(self.ends - 8, self.starts)]
        short = np.flatnonzero(self.lengths < 8)
        own = first[short] << (8 * (8 - self.ends[short] + self.starts[short])).astype(np.uint64)
        first[short] = last[short] = own
        marks = pd.util.hash_array(first)
        marks ^= last
        marks.sort()
        return not (marks[1:] == marks[:-1]).any()
