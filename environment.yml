# From this folder: conda env create -f environment.yml && conda activate workbench && workbench
name: workbench
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - h5py
  - jupyterlab
  - matplotlib-base
  - numba
  - numpy
  - pandas>=3
  - scipy
  - xarray
  - pip
  - pip:
      - .
