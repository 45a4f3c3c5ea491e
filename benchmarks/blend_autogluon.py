"""The peer's side of `benchmarks/blend.py`, which runs this in AutoGluon's own environment."""

import sys
import time
from pathlib import Path

import pandas as pd
from autogluon.tabular import TabularPredictor

folder, kind = Path(sys.argv[1]), sys.argv[2]
train, test = pd.read_csv(folder / "train.csv"), pd.read_csv(folder / "test.csv")
metric = "root_mean_squared_error" if kind == "regression" else "log_loss"
predictor = TabularPredictor("target", kind, metric, path=folder / "models", verbosity=0)
started = time.process_time()
predictor.fit(train, presets="good_quality", num_cpus=1, excluded_model_types=["XGB", "FASTAI"])
seconds = time.process_time() - started
answers = predictor.predict(test) if kind == "regression" else predictor.predict_proba(test)
answers.to_csv(folder / "answers.csv", index=False)
print(seconds)
