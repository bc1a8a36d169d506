"""The simulations of the two papers, each as one function."""
