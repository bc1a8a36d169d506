"""Write a saved file of each kind: ``python -m tests.saved.make [--replace]``.

Every later version must open these files. So add those of a new kind or format, and never replace a released one.
"""

import sys
from pathlib import Path

import workbench as wb
from workbench.results.files import FORMAT_VERSION

FOLDER = Path(__file__).parent
HYPOTHESIS = "PHQ1--PHQ2 > PHQ3--PHQ4 > 0"
OTHER = "PHQ2--PHQ3 > 0"
ITEMS = ["PHQ1", "PHQ2", "PHQ3", "PHQ4"]
COMMUNITIES = {"Mood": ["PHQ1", "PHQ2"], "Body": ["PHQ3", "PHQ4"]}
LEVELS = ["never", "some days", "most days", "daily"]


def table(rows=300):
    return wb.datasets.phq9().source.head(rows).copy()


def sample():
    return wb.Sample(table(), ITEMS, COMMUNITIES, reverse="PHQ4")


def split_study():
    """Every step, two splits, and a look that is post hoc after one that is not."""
    made = wb.Study(sample(), seed=2, stratify="gender")
    made.register(OTHER, prior_probabilities={"H1": 2, "null": 1, "complement": 1})
    made.confirm()
    made.use(seed=1)
    made.explore(wb.NHST())
    made.bridges()
    made.centrality()
    made.stability(10, subsamples=2)
    made.compare("gender", permutations=10)
    made.cross_validate([wb.Full()], wb.KFold(3))
    made.draft, made.layout = "PHQ1--PHQ3 > 0", {"PHQ1": (0.5, 0.5)}
    made.register(HYPOTHESIS, n=150, link="https://example.org/registration")
    made.plan(trials=10)
    made.confirm()
    made.combined()
    return made


def later_study():
    """Text answers, codes, a covariate, clusters, IDs, detected communities, and groups in a later sample."""
    rows = table(400)
    rows[ITEMS] = rows[ITEMS].map(lambda answer: LEVELS[int(answer)], na_action="ignore")
    rows.loc[::50, "PHQ2"] = "refused"
    rows = rows.assign(school=(rows.index // 20).astype(str) + rows["gender"], who="p" + rows.index.astype(str)).rename(
        "row {}".format
    )
    coding = {"levels": LEVELS, "missing_codes": ["refused"], "reverse": "PHQ4", "labels": {"PHQ1": "Interest ✓"}}
    first = wb.Sample(rows[:200], ITEMS, None, "spearman", covariates="age", cluster="school", id="who", **coding)
    made = wb.Study(exploration=first)
    made.use(communities=wb.detect_communities(made.explore()))
    made.register("female.PHQ1--PHQ2 > male.PHQ1--PHQ2", groups="gender", n=200, null=False)
    made.confirm(rows[200:])
    return made


def sealed_study():
    """Practice, never opened, with a split that was drawn under earlier options."""
    rows = table()
    rows.loc[::9, "PHQ3"] = None
    made = wb.Study(wb.Sample(rows, ITEMS), practice=True)
    made.explore()
    made.use(missing="drop")
    made.register(HYPOTHESIS)
    return made


def matrices_study():
    """Groups in separate tables, known by their matrices."""
    rows = table(800)[ITEMS]
    a, b, c, d = (wb.Sample.from_matrix(rows[i : i + 200].cov(), 200) for i in range(0, 800, 200))
    made = wb.Study(exploration={"a": a, "b": b}, confirmation={"a": c, "b": d})
    made.explore(group="b")
    made.register("a.PHQ1--PHQ2 > b.PHQ1--PHQ2")
    made.confirm()
    return made


def theory_study():
    made = wb.Study()
    made.register(HYPOTHESIS, n=300)
    return made


STUDIES = {
    "study": split_study,
    "study-later": later_study,
    "study-sealed": sealed_study,
    "study-matrices": matrices_study,
    "study-theory": theory_study,
}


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
    studies = {name: make() for name, make in STUDIES.items()}
    for kind, made in (studies | {result.kind: result for result in results()}).items():
        path = folder / f"{kind}.nc"
        if "--replace" in sys.argv:
            path.unlink(missing_ok=True)
        if not path.exists():
            made.save(path)
            assert wb.load(path) == made, kind
            print(f"Wrote {path}")


if __name__ == "__main__":
    main()
