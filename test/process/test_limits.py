"""Stated limits are refused without the memory or the time that the job would take, and below them
costs grow no faster than the job."""

import pytest

from support import run_python

CAPPED = """
        import resource, struct, time, pytest
        x = galileo.ones(1, dtype=galileo.float32) + 1
        galileo.synchronize()
        pages = int(open("/proc/self/statm").read().split()[0])
        resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + (100 << 20),) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

        def chain(p, length):
            for _ in range(length):
                p = p * p
            return p

        def module_of(length):
            return b"GALILEOM" + struct.pack("<IIQ", 1, 1, length) + bytes(32)
"""


@pytest.mark.parametrize(
    ("call", "refusal", "words"),
    [
        ("galileo.empty((1,) * 17)", ValueError, "16"),
        ("galileo.reshape(x, (1,) * 10**6)", ValueError, "16"),
        ("galileo.broadcast_to(x, (2**32, 2**31))", OverflowError, r"2\^63"),
        ("galileo.zeros((10**9, 10**9))", MemoryError, "bytes"),
        ("galileo.pad(x, 2**61)", MemoryError, "bytes"),
        ("galileo.tile(x, (2**50,))", MemoryError, "bytes"),
        ("galileo.fft.fft(x, n=2**29 + 1)", NotImplementedError, r"2\^29|536870912"),
        ("galileo.fft.fft(galileo.broadcast_to(x, (2**29 + 1,)))", NotImplementedError, r"2\^29"),
        ("galileo.fuse(lambda p: chain(p, 10**12))(x)", ValueError, "1024 nodes"),
        (
            "galileo.fuse(lambda p: galileo.sum(p * p))(galileo.broadcast_to(x, (2**60,)))",
            NotImplementedError,
            r"2\^31 tiles",
        ),
        ("galileo.Module(module_of(2**28))", ValueError, "at most 268435456"),
        ("galileo.Module('/dev/zero')", ValueError, "not a Galileo module"),
    ],
)
def test_past_a_limit(call, refusal, words):
    code = f"""
        start = time.process_time()
        with pytest.raises({refusal.__name__}, match={words!r}):
            {call}
        print(float(x), time.process_time() - start < 2)
    """
    assert run_python(CAPPED + code, GALILEO_DEVICE="cpu").stdout == "2.0 True\n"


@pytest.mark.parametrize(
    "job",
    [
        "galileo.exp(x) + x[::-1]",
        "galileo.var(x)",
        "galileo.cumulative_sum(x)",
        "galileo.fft.rfft(x)",
        "galileo.fft.fft(x[1:])",
        "galileo.fft.convolve(x, x[:999])",
        "x.reshape(-1, 100).T @ x.reshape(-1, 100)",
        "galileo.concat([x[:9]] * (x.size // 1000))",
        "galileo.fuse(lambda p: sum(p * i for i in range(x.size // 4000)))(x[:999])",
    ],
)
@pytest.mark.slow
def test_ten_times_the_job_takes_about_ten_times_the_memory_and_work(job):
    """Work is the processor time of the whole process, and the bound is far from a hundredfold."""
    code = f"""
        import time
        def kilobytes(name):
            return int(open("/proc/self/status").read().partition(name + ":")[2].split()[0])

        def cost(size):
            with galileo.Context() as context:
                x, seconds = galileo.ones(size, dtype=galileo.float32), []
                for _ in range(4):
                    start = time.process_time()
                    {job}
                    galileo.synchronize()
                    seconds.append(time.process_time() - start)
                # A page is added, as a job may need next to nothing.
                return context.memory_stats().peak_bytes - x.nbytes + 4096, min(seconds)

        small, before = cost(10**5), kilobytes("VmHWM")
        large = cost(10**6)
        print(*np.divide(large, small), (kilobytes("VmHWM") - before) * 1024 - large[0])
    """
    memory, work, on_host = map(float, run_python(code, GALILEO_DEVICE="cpu").stdout.split())
    assert memory < 14
    assert on_host < 64 << 20
    assert work < 50
