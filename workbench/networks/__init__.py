"""Methods, fitted networks, and what is computed from them."""
