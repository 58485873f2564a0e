"""pyAgrum's side of the races: `marginals MODEL` prints seconds, and `priors MODEL` every node's distribution as JSON."""
import json
import sys
import time

import pyagrum as gum


def priors(path: str) -> dict[str, list[float]]:
    network = gum.loadBN(path)
    engine = gum.LazyPropagation(network)
    engine.makeInference()
    return {name: engine.posterior(name).tolist() for name in network.names()}


def main() -> None:
    gum.setNumberOfThreads(1)
    start = time.perf_counter()
    found = priors(sys.argv[2])
    print(time.perf_counter() - start if sys.argv[1] == "marginals" else json.dumps(found), end="")


if __name__ == "__main__":
    main()
