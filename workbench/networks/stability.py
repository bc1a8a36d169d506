"""How far a network can be trusted."""


def check_stability_of(ds, stability):
    return stability
