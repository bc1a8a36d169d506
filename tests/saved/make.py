"""Write a saved file of each kind: ``python -m tests.saved.make [--replace]``.

Every later version must open these files. So add those of a new kind or format, and never replace a released one.
"""

import sys
from pathlib import Path

import workbench as wb
from workbench.results.files import FORMAT_VERSION

FOLDER = Path(__file__).parent
HYPOTHESIS = "PHQ1--PHQ2 > PHQ3--PHQ4 > 0"
COMMUNITIES = {"Mood": ["PHQ1", "PHQ2"], "Body": ["PHQ3", "PHQ4"]}


def sample():
    return wb.Sample(wb.datasets.phq9().source.head(300), ["PHQ1", "PHQ2", "PHQ3", "PHQ4"], COMMUNITIES, reverse="PHQ4")


def study():
    made = wb.Study(sample(), seed=1, stratify="gender")
    made.bridges()
    made.draft, made.layout = "PHQ1--PHQ3 > 0", {"PHQ1": (0.5, 0.5)}
    made.register(HYPOTHESIS, n=150, link="https://example.org/registration")
    made.confirm()
    return made


def results():
    from workbench.labs import pool

    data, experiments = sample(), wb.experiments
    network, confirmation = wb.explore(data), wb.confirm(data, HYPOTHESIS)
    return [
        network,
        network.predictability(),
        network.sensitivity([0.1, 0.5]),
        data.describe(),
        wb.bridges(network),
        wb.centrality(network),
        wb.detect_communities(network),
        wb.stability(network, 20, subsamples=5),
        wb.compare(data, "gender", permutations=20),
        confirmation,
        confirmation.sensitivity([0.1, 0.5]),
        wb.plan(network, HYPOTHESIS, 200, trials=20),
        wb.detectable(data),
        wb.theil(data.frame, network.predict(data.frame)),
        wb.cross_validate(data, [wb.NHST(), wb.Full()], wb.KFold(3)),
        experiments.confirmation_studies(n=[100, 200], trials=10),
        experiments.alpha_tradeoff(data, train=[100, 200], trials=5),
        experiments.polynomial(train=[20, 50], trials=5),
        experiments.edge_recovery(network, n=[100, 200], methods=[wb.NHST()], trials=5),
        pool("[lab 3 seed 11: 5200 0.02] [lab 3 seed 12: 870 0.4]"),
    ]


def main():
    folder = FOLDER / f"format-{FORMAT_VERSION}"
    folder.mkdir(exist_ok=True)
    for kind, made in {"study": study(), **{result.kind: result for result in results()}}.items():
        path = folder / f"{kind}.nc"
        if "--replace" in sys.argv:
            path.unlink(missing_ok=True)
        if not path.exists():
            made.save(path)
            assert wb.load(path) == made, kind
            print(f"Wrote {path}")


if __name__ == "__main__":
    main()
