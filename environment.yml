# From the top of a clone: conda env create -f environment.yml
name: missmark
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11
  - anywidget >=0.9.13
  - jupyterlab >=4.2
  - jupytext >=1.16
  - matplotlib-base >=3.8
  - nbgrader >=0.9.5,<0.10
  - numpy >=1.26
  - pandas >=2.2
  - scipy >=1.11
  - sqlalchemy >=2
  - statsmodels >=0.14
  - sympy >=1.13
  - pip
  - pip:
      - .
