"""The experiments on a user's table, all on the same folds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator

from edubook.compare import importance
from edubook.compare.contest import BLEND, NOTHING, Outcome, decide, paired_ranges, score_ranges
from edubook.compare.new_rows import NewRows
from edubook.compare.predict import predict
from edubook.compare.problem import Problem
from edubook.compare.reasons import MOST_REASONS
from edubook.compare.risk import as_risks
from edubook.compare.target import Classes
from edubook.evaluation.block import Inspect
from edubook.evaluation.checks import FOLDS, as_features, strongest_columns
from edubook.evaluation.experiment import Experiment
from edubook.evaluation.metrics import score
from edubook.models.contestants import PAPERS, contestants
from edubook.run import Run

# A kernel SVM's time grows with the square of the rows, and a network's in step with them.
QUICK_ROWS = dict.fromkeys(PAPERS, 10_000) | {"HybridStackNet": 1500}
PAPER_ROWS = dict.fromkeys(PAPERS, 200_000) | {"HybridStackNet": 5000}
REFIT_ROWS = {"HybridStackNet": 5000}
WITH, CONTEST, WITHOUT = "with giveaways", "contest", "without giveaways"


class Comparison:
    """Each experiment is run when it is first asked for, and its scores are kept by `run`."""

    def __init__(self, problem: Problem, run: Run) -> None:
        self.problem, self.run, self.metric = problem, run, problem.metrics[0]
        self.most_rows = PAPER_ROWS if run.scale == "paper" else QUICK_ROWS
        # Time allows only one way to cut the table, so there is nothing to repeat.
        repeats = 1 if problem.question.time else run.parameters["repeats"]
        folds = run.repeated(problem.folds, repeats, quick=FOLDS, smoke=3)
        self.splits = folds.split(problem.data, problem.target, problem.groups)

    def models(self, data: pd.DataFrame, most_rows: Mapping[str, int]) -> dict[str, BaseEstimator]:
        return contestants(
            data.shape[1],
            regression=self.problem.classes is None,
            most_rows=most_rows,
            tiny=self.run.simulated,
            device=self.run.parameters["device"],
        )

    def evaluate(
        self, experiment: str, data: pd.DataFrame, only: Sequence[str] = (), **options: Any
    ) -> Experiment:
        """Every model, or `only` some, on these columns of the problem's rows."""
        models, problem = self.models(data, self.most_rows), self.problem
        chosen = {name: models[name] for name in only or sorted(models, key=NOTHING.__eq__)}
        usual = {"splits": self.splits, "groups": problem.groups, "metrics": problem.metrics}
        options = usual | options
        done = self.run.evaluate(experiment, chosen, data, problem.target, **options)
        classes = problem.classes
        return self._for_risk(done, classes) if classes and len(classes.names) > 2 else done

    def _for_risk(self, experiment: Experiment, classes: Classes) -> Experiment:
        """The AUC of the bad outcome, in place of the mean AUC of all the classes."""
        aucs = score(as_risks(experiment.predictions, classes), ["auc"])
        for model, own in aucs.groupby("model", sort=False):
            by_repeat = own.groupby("repeat")["value"].mean()
            self.run.record(experiment.name, model, "auc of the risk", by_repeat)
        others = experiment.scores.query("metric != 'auc'")
        scores = pd.concat([aucs, others]).assign(experiment=experiment.name)
        return replace(experiment, scores=scores)

    @cached_property
    def contest(self) -> Experiment:
        # The blend usually wins, and `importances` then finds these very fits in the cache.
        return self.evaluate(CONTEST, self.problem.data, inspect={BLEND: self._shuffle})

    @cached_property
    def scores(self) -> pd.DataFrame:
        return score_ranges(self.contest)

    @cached_property
    def outcome(self) -> Outcome:
        return decide(self.contest, self.metric, BLEND)

    @property
    def best(self) -> str:
        return self.outcome.recommended

    @cached_property
    def out_of_fold(self) -> pd.DataFrame:
        """The recommended model's predictions, each for a row that it had not seen."""
        predictions = self.contest.predictions
        return predictions[predictions["model"] == self.best]

    @cached_property
    def ladder(self) -> pd.DataFrame:
        """Scores from the leakiest columns to the soundest. The contest is one of the rungs."""
        problem, names = self.problem, [*dict.fromkeys([self.best, "LightGBM", NOTHING])]
        rungs = [self.scores[self.scores["model"].isin(names)]]
        if problem.left_out:
            leaky = problem.data.join(as_features(problem.rows[problem.left_out]))
            rungs.insert(0, score_ranges(self.evaluate(WITH, leaky, names)))
        sound = problem.data.drop(columns=problem.involved, errors="ignore")
        if 0 < sound.shape[1] < problem.data.shape[1]:
            rungs.append(score_ranges(self.evaluate(WITHOUT, sound, names)))
        return pd.concat(rungs).query("metric == @self.metric")

    @cached_property
    def importances(self) -> pd.DataFrame:
        """What the recommended model loses when each column is shuffled, the largest first."""
        first = [split for split in self.splits if split.repeat == 0]
        options = {"splits": first, "inspect": self._shuffle}
        opened = self.evaluate("importance", self.problem.data, [self.best], **options)
        return paired_ranges(pd.DataFrame(opened.inspections[self.best]), opened)

    @cached_property
    def _shuffle(self) -> Inspect:
        data, classes = self.problem.data, self.problem.classes
        columns = strongest_columns(data, self.problem.target, importance.MOST_COLUMNS)
        first_bad = classes.first_bad if classes else None
        return partial(importance.shuffled_losses, columns=columns, first_bad=first_bad)

    def predict(self, new: NewRows) -> pd.DataFrame:
        model = self.models(self.problem.data, REFIT_ROWS)[self.best]
        # A column that is no help on unseen rows is no reason, however the model reacts to it.
        helpful = max(MOST_REASONS, (self.importances["mean"] > 0).sum())
        strongest = list(self.importances.index[:helpful])
        return predict(model, self.problem, new, self.out_of_fold, strongest)
