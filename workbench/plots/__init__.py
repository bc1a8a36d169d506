"""A Dataset in, a matplotlib Figure out. Import these modules only when a figure is asked for."""
