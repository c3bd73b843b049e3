# The benchmarks' Python: micromamba create -p build/peers -f tests/benchmarks/environment.yml
channels: [conda-forge]
dependencies: [python=3.12, numpy, polars, pandas, scikit-learn, threadpoolctl, pyagrum, lightgbm, fastexcel, xlsxwriter]
