"""pyAgrum's side of the benchmarks: `marginals MODEL` prints seconds, and `tables MODEL` a weighted sum of each table."""
import json
import sys
import time

import numpy
import pyagrum as gum


def marginals(path: str) -> float:
    gum.setNumberOfThreads(1)
    start = time.perf_counter()
    network = gum.loadBN(path)
    engine = gum.LazyPropagation(network)
    engine.makeInference()
    for name in network.names():
        engine.posterior(name)
    return time.perf_counter() - start


def weighted_sum(table: gum.Tensor) -> float:
    """The node's level changes fastest, and then its parents' in the order of their names."""
    cells = table.reorganize([table.names[0], *sorted(table.names[1:])]).toarray().ravel()
    return float(cells @ numpy.arange(1, len(cells) + 1))


def main() -> None:
    task, path = sys.argv[1:]
    if task == "tables":
        network = gum.loadBN(path)
        print(json.dumps({name: weighted_sum(network.cpt(name)) for name in network.names()}))
        return
    try:
        print(marginals(path), end="")
    except Exception as failure:  # it raises plain ones, also when out of memory
        print(failure, file=sys.stderr)


if __name__ == "__main__":
    main()
