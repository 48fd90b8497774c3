# From the repository's top folder: conda env create -f environment.yml
name: tensorflow-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - -r requirements.lock
      - -e .
