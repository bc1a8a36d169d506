"""``workbench analyse``: a whole study, without a browser."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.errors import WorkbenchError
from workbench.validate import DEFAULT_SEED

if TYPE_CHECKING:
    from workbench.study.study import Study

_METHODS = ("Bayes", "NHST", "Glasso", "Ridge", "Full")
_LISTS = {
    "items": "the columns that become nodes; patterns such as PHQ* work",
    "covariates": "columns to partial out",
    "reverse": "items to reverse-score",
    "levels": "text answers, from lowest to highest",
    "missing_codes": "values that stand for a missing answer; write --missing-codes=-99,999",
}
_WORDS = {
    "correlation": "pearson (the default), spearman or polychoric",
    "missing": "use (the default) or drop",
    "standard_errors": "robust (the default) or normal",
    "cluster": "the column that says which rows belong together",
    "id": "the column that identifies a person",
}
_FILE_WORDS = {
    "sheet": "the sheet of a workbook, or the object of an R file",
    "encoding": "of a text file, such as cp1251",
    "separator": "of a text file; write tab for a tab",
    "decimal": "the decimal mark: . or ,",
    "triangle": "the half to read of a matrix: lower or upper",
    "diagonal": "what a matrix's diagonal holds: variances, or ignore",
}
_EXAMPLE = """example:
  workbench analyse survey.csv --communities "Depression=PHQ*; Anxiety=GAD*" --hypotheses "PHQ2--GAD1 > 0\""""


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "analyse",
        aliases=["analyze"],
        help="run a whole study, and write its report",
        description="Split the data, explore one half, and test any hypotheses on the other, which otherwise stays\n"
        "sealed. Prints the summary and writes the report. Lists are separated by commas.",
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="any file that wb.read takes; by default the bundled BFI data")
    grouping = "repeat it, or separate with ;. The word 'names' groups the items by their names"
    add("--communities", "--community", action="append", metavar="NAME=ITEMS", help=grouping)
    add("--hypotheses", "--hypothesis", action="append", metavar="TEXT", help="repeat it, or separate with ;")
    add("--report", type=Path, default=Path("workbench-report.html"), metavar="PATH", help="default: %(default)s")
    add("--preregistration", type=Path, metavar="PATH", help="write this too (.html or .md), before confirming")
    add("--study", type=Path, metavar="PATH", help="the study's file, so that a later run remembers this one")

    add = parser.add_argument_group("data").add_argument
    for name, meaning in _LISTS.items():
        add(f"--{name.replace('_', '-')}", type=_list, metavar="LIST", help=meaning)
    for name, meaning in _WORDS.items():
        add(f"--{name.replace('_', '-')}", metavar="NAME", help=meaning)

    add = parser.add_argument_group("file").add_argument
    add("--n", type=int, help="the sample size, where FILE holds a matrix")
    add("--where", action="append", metavar="COLUMN=VALUES", help="the rows to keep, such as one wave; may be repeated")
    for name, meaning in _FILE_WORDS.items():
        add(f"--{name}", metavar="TEXT", help=meaning)
    add("--number-repeats", action="store_true", help="tell columns of one name apart as Q1, Q1_2 and so on")

    add = parser.add_argument_group("split").add_argument
    add("--explore-share", type=float, default=0.5, metavar="SHARE", help="default: %(default)s; 1 explores all rows")
    add("--seed", type=int, default=DEFAULT_SEED, help="default: %(default)s")
    add("--stratify", type=_list, metavar="LIST", help="columns to keep equally common in both halves")
    add("--confirmation", metavar="FILE", help="a separate sample to confirm on, in place of a split")
    add("--confirmation-n", type=int, metavar="N", help="its size, where it is a matrix")

    add = parser.add_argument_group("analysis").add_argument
    add("--method", type=str.lower, choices=[name.lower() for name in _METHODS], default="bayes")
    add("--prior-sd", type=float, default=0.25, metavar="SD", help="default: %(default)s")
    add("--resamples", type=int, default=1000, metavar="N", help="for stability; default: %(default)s; 0 skips it")
    add("--folds", type=int, default=10, metavar="N", help="for prediction error; default: %(default)s; 0 skips it")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    import workbench as wb
    from workbench.samples.ambiguity import Ambiguous
    from workbench.study.document import check_target
    from workbench.validate import check_integer

    # Everything that can be refused is, before the long steps and above all before the look.
    check_target(arguments.report, ".html")
    if arguments.preregistration:
        check_target(arguments.preregistration, ".html", ".md")
        if not arguments.hypotheses:
            raise WorkbenchError("A preregistration needs hypotheses. Give them with --hypotheses.")
    name = next(name for name in _METHODS if name.lower() == arguments.method)
    bayes = wb.Bayes(arguments.prior_sd)
    method = bayes if name == "Bayes" else getattr(wb, name)()
    scheme = wb.KFold(arguments.folds) if arguments.folds else None
    check_integer("--resamples", arguments.resamples, 0)
    try:
        study = _open(arguments)
    except Ambiguous as error:
        flag = f"--{error.option.replace('_', '-')}"
        raise WorkbenchError(f"{error} On the command line, the option is {flag}.") from error
    overview = study.overview
    assert overview is not None
    if arguments.hypotheses:
        wb.parse_hypotheses(arguments.hypotheses, overview.nodes)
        if not overview.n_confirmation:
            raise WorkbenchError("There are no data to test the hypotheses on. Give a file with --confirmation.")

    study.explore(method)
    (study.bridges if len(overview.communities) > 1 else study.centrality)()
    if arguments.resamples:
        study.stability(arguments.resamples)
    if scheme is not None and overview.has_rows:
        study.cross_validate(scheme=scheme)
    if arguments.hypotheses:
        study.register(arguments.hypotheses, arguments.prior_sd)
        if arguments.preregistration:
            study.preregistration(arguments.preregistration)
        study.confirm()
    study.report(arguments.report)
    text = "\n\n".join([*map(repr, [*study.latest.present().values(), study]), f"Report: {arguments.report}"])
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))
    return 0


def _open(arguments: argparse.Namespace) -> "Study":
    import workbench as wb

    options = {name: value for name in (*_LISTS, *_WORDS) if (value := getattr(arguments, name)) is not None}
    if arguments.missing_codes:
        options["missing_codes"] = [_number_or_text(code) for code in arguments.missing_codes]
    if arguments.communities:
        options["communities"] = (
            "names"
            if arguments.communities == ["names"]
            else _named_lists(arguments.communities, "a community", "Depression=PHQ1,PHQ2")
        )
    given = {name: value for name in (*_FILE_WORDS, "number_repeats") if (value := getattr(arguments, name))}
    if given.get("separator") in ("tab", r"\t"):
        given["separator"] = "\t"
    if arguments.where:
        given["where"] = _named_lists(arguments.where, "a choice of rows", "wave=1")
    if arguments.file is None:
        if about_a_file := [*given, *["n"] * (arguments.n is not None)]:
            raise WorkbenchError(f"--{about_a_file[0].replace('_', '-')} says how to read a file. Name the FILE.")
        if isinstance(communities := options.get("communities"), dict):
            options.setdefault("items", [item for items in communities.values() for item in items])
        sample = wb.datasets.bfi().replace(**options) if options else wb.datasets.bfi()
    else:
        sample = wb.read(arguments.file, arguments.n, **given, **options)
    if arguments.confirmation or arguments.explore_share == 1 or not sample.has_rows:
        second = arguments.confirmation and wb.read(
            arguments.confirmation, arguments.confirmation_n, **given, **options
        )
        return wb.Study(exploration=sample, confirmation=second, path=arguments.study)
    return wb.Study(sample, arguments.explore_share, arguments.seed, arguments.study, stratify=arguments.stratify)


def _list(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def _number_or_text(code: str) -> float | str:
    try:
        return float(code)
    except ValueError:
        return code


def _named_lists(given: list[str], what: str, example: str) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for entry in filter(str.strip, ";".join(given).split(";")):
        name, _, items = entry.partition("=")
        if not (name.strip() and _list(items)):
            raise WorkbenchError(f'{entry.strip()!r} is not {what}. Write it as "{example}".')
        lists.setdefault(name.strip(), []).extend(_list(items))
    return lists
