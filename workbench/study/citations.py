"""The sources that a report cites."""

SOURCES = {
    "confirmation": (
        "Rodriguez et al., 2020",
        "Rodriguez, J. E., Williams, D. R., Rast, P., & Mulder, J. (2020). On formalizing theoretical expectations: "
        "Bayesian testing of central structures in psychological networks. PsyArXiv.",
    ),
    "prior": (
        "Williams & Mulder, 2020",
        "Williams, D. R., & Mulder, J. (2020). Bayesian hypothesis testing for Gaussian graphical models: "
        "Conditional independence and order constraints. Journal of Mathematical Psychology, 99.",
    ),
    "overfitting": (
        "Williams & Rodriguez, 2022",
        "Williams, D. R., & Rodriguez, J. E. (2022). Why overfitting is not (usually) a problem in partial "
        "correlation networks. Psychological Methods, 27.",
    ),
    "glasso": (
        "Friedman et al., 2008",
        "Friedman, J., Hastie, T., & Tibshirani, R. (2008). Sparse inverse covariance estimation with the graphical "
        "lasso. Biostatistics, 9.",
    ),
    "ebic": (
        "Foygel & Drton, 2010",
        "Foygel, R., & Drton, M. (2010). Extended Bayesian information criteria for Gaussian graphical models. "
        "Advances in Neural Information Processing Systems, 23.",
    ),
    "ridge": (
        "Schäfer & Strimmer, 2005",
        "Schäfer, J., & Strimmer, K. (2005). A shrinkage approach to large-scale covariance matrix estimation and "
        "implications for functional genomics. Statistical Applications in Genetics and Molecular Biology, 4.",
    ),
    "bridges": (
        "Jones et al., 2021",
        "Jones, P. J., Ma, R., & McNally, R. J. (2021). Bridge centrality: A network approach to understanding "
        "comorbidity. Multivariate Behavioral Research, 56.",
    ),
    "louvain": (
        "Blondel et al., 2008",
        "Blondel, V. D., Guillaume, J.-L., Lambiotte, R., & Lefebvre, E. (2008). Fast unfolding of communities in "
        "large networks. Journal of Statistical Mechanics: Theory and Experiment, 2008(10).",
    ),
    "stability": (
        "Epskamp et al., 2018",
        "Epskamp, S., Borsboom, D., & Fried, E. I. (2018). Estimating psychological networks and their accuracy: "
        "A tutorial paper. Behavior Research Methods, 50.",
    ),
    "permutation": (
        "van Borkulo et al., 2023",
        "van Borkulo, C. D., van Bork, R., Boschloo, L., Kossakowski, J. J., Tio, P., Schoevers, R. A., Borsboom, "
        "D., & Waldorp, L. J. (2023). Comparing network structures on three aspects: A permutation test. "
        "Psychological Methods, 28.",
    ),
    "em": (
        "Dempster et al., 1977",
        "Dempster, A. P., Laird, N. M., & Rubin, D. B. (1977). Maximum likelihood from incomplete data via the EM "
        "algorithm. Journal of the Royal Statistical Society, Series B, 39.",
    ),
    "polychoric": (
        "Olsson, 1979",
        "Olsson, U. (1979). Maximum likelihood estimation of the polychoric correlation coefficient. "
        "Psychometrika, 44.",
    ),
}


def cite(*keys: str) -> str:
    return f"({'; '.join(SOURCES[key][0] for key in keys)})"


def references(text: str) -> list[str]:
    """The full entry of every source that a text cites."""
    return sorted((entry for short, entry in SOURCES.values() if short in text), key=str.casefold)
