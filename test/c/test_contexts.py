"""Objects of two contexts do not mix, in C or in C++."""

from support import LIB, ROOT, run


def test_another_contexts_queue_is_refused(tmp_path):
    link = [f"-I{ROOT}/include", f"-L{LIB}", f"-Wl,-rpath,{LIB}", "-lgalileo"]
    run("c++", "-std=c++17", "test/c/foreign_queue.cpp", *link, "-o", tmp_path / "a")
    assert run(tmp_path / "a").stderr == ""
