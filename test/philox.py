"""Philox4x32-10 in NumPy, from the paper's description, as a reference for the random kernels."""

import numpy as np

# The counter, the key and the result of the known answers that its authors publish with Random123.
VECTORS = [
    ([0, 0, 0, 0], [0, 0], [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]),
    ([0xFFFFFFFF] * 4, [0xFFFFFFFF] * 2, [0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD]),
    (
        [0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344],
        [0xA4093822, 0x299F31D0],
        [0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1],
    ),
]
ATTEMPT_STEP = 0xB7E151628AED2A6B


def words(state, count, dtype, attempt=0):
    """The first `count` unsigned integers of `dtype` in the blocks from a generator's state on."""
    position = np.arange(-(-count * np.dtype(dtype).itemsize // 16), dtype="u8")
    position += np.uint64(state["position"])
    stream, low = np.full_like(position, state["stream"]), 2**32 - 1
    x = [position & low, position >> 32, stream & low, stream >> 32]
    key = (state["seed"] + attempt * ATTEMPT_STEP) % 2**64
    for step in range(10):
        k0, k1 = (key + step * 0x9E3779B9) & low, ((key >> 32) + step * 0xBB67AE85) & low
        p0, p1 = x[0] * 0xD2511F53, x[2] * 0xCD9E8D57
        x = [p1 >> 32 ^ x[1] ^ k0, p1 & low, p0 >> 32 ^ x[3] ^ k1, p0 & low]
    return np.stack(x, -1).astype("u4").view(dtype).ravel()[:count]


def integers(state, count, size, dtype):
    """Lemire's method in Python's integers, for a range of this size."""
    bits, results, attempt = 8 * np.dtype(dtype).itemsize, [None] * count, 0
    while None in results:
        for i, word in enumerate(words(state, count, dtype, attempt).tolist()):
            high, low = divmod(word * size, 2**bits)
            if results[i] is None and low >= 2**bits % size:
                results[i] = high
        attempt += 1
    return results
