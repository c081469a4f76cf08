# micromamba create -f environment.yml, from this folder
name: nerlab
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
  - altair>=6
  - anywidget>=0.9
  - filelock>=3.13
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.2
  - loky>=3.5
  - nbclient>=0.10
  - nbformat>=5.10
  - numpy>=2
  - pandas>=3
  - platformdirs>=4
  - pooch>=1.8
  - pyarrow>=18
  - python-crfsuite>=0.9.11
  - pytorch-cpu>=2.6
  - scikit-learn>=1.4
  - scipy>=1.13
  - threadpoolctl>=3
  - tqdm>=4.66
  - transformers>=4.57,<5
  - typer
  - vl-convert-python>=1.8
  - xlsxwriter>=3.2
  - pip
  - pip:
      - flair==0.15.1
      - --editable .
