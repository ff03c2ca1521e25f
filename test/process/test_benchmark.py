"""The benchmark knows a reference for each op that it sweeps."""

from support import ROOT, run_python


def test_every_swept_op_agrees_with_its_reference():
    code = """
        import dataclasses
        from benchmark import classes, throughput
        from benchmark.contender import Galileo
        throughput.ROUNDS, throughput.ROUND_SECONDS = 1, 1e-9
        ours, rng = [Galileo(galileo.Context())], np.random.default_rng(1)
        for problem in classes.every_op(False):
            problem = dataclasses.replace(problem, shapes=((999,),) * len(problem.shapes))
            print(throughput.measure(problem, problem.inputs(rng), ours, True).problem.op)
    """
    assert {"add", "erfinv", "lcm"} < set(run_python(code, cwd=ROOT).stdout.split())
