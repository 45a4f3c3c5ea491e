# %% [markdown]
# # The RBE ensemble: a lead too small to measure
#
# Gonzales and colleagues {cite}`rbe_ensemble` average three classical models and three networks to
# predict which Peruvian pupils will pass, and report that the average beats all six, significantly.
# On other pupils it does have the best mean accuracy of the seven, but only just:
# {glue:text}`ensemble`, against {glue:text}`logistic` for logistic regression alone. That lead is
# far inside the noise, and the only one of our three tests that favours the ensemble, which may not
# be the paper's, also finds a difference between two equally good models {glue:text}`alarm_runs` of
# the time.
#
# ```{important}
# We don't have the paper's transcripts, so this chapter runs its whole method on
# {term}`stand-in data`: real Portuguese pupils, marked on the same scale. What we find is evidence
# about the method, and cannot confirm or refute the paper. Every verdict is *not testable*, with
# the stand-in's outcome in its note.
# ```
#
# {glue}`headline`

# %% tags=["parameters"]
scale = "paper"  # paper, quick or smoke
seed = 0  # decides every split and every model's random draws
repeats = 500  # random splits in each of the three scenarios
device = "cpu"  # where the networks train
course = "por"  # the stand-in's course: por (Portuguese) or mat (mathematics)
data_path = ""  # your own transcripts, one row a pupil, as CSV, xlsx or Parquet
target_column = "G3"  # the final result: a mark out of 20, 0 and 1, or Pass and Fail

# %% tags=["hide-input"]
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from edubook.claims import arithmetic
from edubook.datasets import transcripts, uci_student
from edubook.datasets.table import require_columns
from edubook.display import theme
from edubook.display.figures.diagram import plot_diagram
from edubook.display.figures.ranges import plot_ladder, plot_ranges
from edubook.display.figures.rbe_ensemble import plot_p_values, plot_scenarios, plot_shares
from edubook.display.page import quote
from edubook.display.tables import assumption_table, score_table, table, verdict_table
from edubook.evaluation import diebold_mariano as dm
from edubook.evaluation.metrics import metric_label
from edubook.evaluation.statistics import corrected_t_test
from edubook.models.baselines import yardsticks
from edubook.models.rbe_ensemble import MEMBERS, PAPER_WEIGHTS, RBEEnsemble, choices
from edubook.models.rbe_ensemble.preparation import Preparation
from edubook.models.rbe_ensemble.selection import CorrelationFilter, RecursiveElimination
from edubook.run import Run

source = {"course": course, "data_path": data_path, "target_column": target_column}
run = Run("rbe_ensemble", scale=scale, seed=seed, repeats=repeats, device=device, **source)
if data_path:
    theme.use("Your data")
run.banner()

# %% [markdown]
# ## The paper's idea
#
# RBE is *regular basic education*, Peru's school system. The paper has the marks of 3,247 pupils
# from 11 schools, and asks who will pass. Different kinds of model make different mistakes, it
# reasons, so a vote among them should make fewer.

# %% tags=["remove-input"]
plot_diagram(
    [
        ["A pupil's marks and background"],
        ["Fill gaps, unify spellings, standardise"],
        ["Filter by correlation, then eliminate recursively"],
        ["Logistic\nregression", "Linear\nSVM", "Random\nforest", "AlexNet", "GRU", "BiGRU"],
        ["Weighted mean: pass or fail"],
    ],
    "Six models vote on the selected features",
)

# %% [markdown]
# Each member $m$ gives a probability of passing, and the ensemble takes their weighted mean:
#
# $$
# \hat p(\mathbf x) = \sum_{m=1}^{6} w_m\, \hat p_m(\mathbf x), \qquad \sum_m w_m = 1
# $$
#
# The three networks were made for other kinds of data, so each reads a pupil's row as a short
# sequence, one column a step. AlexNet slides five layers of small filters along it, and ends in
# three dense layers. A **gated recurrent unit** (GRU) carries a state $\mathbf h$ from step to
# step, and a learnt gate $\mathbf z$ decides how much of it to keep and how much to replace with a
# candidate $\mathbf n$:
#
# $$
# \mathbf h_t = \mathbf z_t \odot \mathbf h_{t-1} + (1 - \mathbf z_t) \odot \mathbf n_t
# $$
#
# The BiGRU is two of these, one of which reads the row backwards.
#
# ## The data
#
# Our [stand-in](../book/datasets.md) has the pupils of two secondary schools, with their
# background, their number of past `failures`, and three marks out of 20: `G1` and `G2` for the
# first two periods, and the final `G3`. As in the paper, 11 is a pass.

# %%
if data_path:
    pupils = transcripts.load(data_path, target_column)
else:
    pupils = uci_student.load(course, simulated=run.simulated)
require_columns(pupils, [target_column])
data = pupils.drop(columns=target_column)
target = transcripts.passed(pupils[target_column])

# %% tags=["hide-input"]
numbers = data.select_dtypes("number")
run.require(not numbers.empty, "The table needs a column of numbers, such as an earlier mark.")
strongest = numbers.loc[:, numbers.nunique() > 1].corrwith(target).abs().idxmax()
bands = pd.cut(data[strongest].round(), [-np.inf, 8, 9, 10, 11, 12, np.inf])
bands = bands.cat.rename_categories(["8 or less", "9", "10", "11", "12", "13 or more"])
rates = target.groupby(bands).agg(["mean", "size"]).query("size >= 5")
rates.index = [f"{strongest} of {band} ({size} pupils)" for band, size in rates["size"].items()]
plot_shares(rates["mean"], "Only pupils near the pass mark are in doubt", "Share who pass")

# %% tags=["remove-cell"]
marks = [name for name in ("G1", "G2") if name in data]
quote(pupils=len(data), pass_share=f"{target.mean():.0%}")
quote(marks_r=data.reindex(columns=["G1", "G2"]).corr().iloc[0, 1])

# %% [markdown]
# Of the {glue:text}`pupils` pupils, {glue:text}`pass_share` pass. The second period's mark all but
# settles it for most of them, which leaves the models a narrow band to disagree about.
#
# ## The model
#
# `Preparation` fills gaps with the mean or the mode, joins spellings such as *Female* and *F*, and
# turns every column into {term}`z-scores <z-score>`. Selection then has two stages. A filter drops
# the columns that barely correlate with passing, or that repeat a stronger column. **Recursive
# elimination** fits a logistic regression, drops its weakest column and starts again, and keeps as
# many columns as cross-validate best.

# %%
selection = [CorrelationFilter(weak=0.1, redundant=0.85), RecursiveElimination(folds=5)]
ensemble = RBEEnsemble(
    weights=PAPER_WEIGHTS,
    trees=run.sized(100, smoke=5),
    epochs=run.sized(50, smoke=2),
    device=device,
    report_parts=True,
)
method = {"Ensemble": make_pipeline(Preparation(), *selection, ensemble)}

# %% [markdown]
# Every step learns from the training rows alone. With `report_parts`, one fit also scores the six
# members and two other ways to weight them. The text that we had gives no network sizes, so ours
# are small, and are listed with the other assumptions at the end.
#
# ## Do the numbers come back?
#
# The text that we had lacks the paper's tables, so it gives no scores to match. It does make claims
# of order, trend and significance, from three scenarios: train on 50%, 75% or 90% of the pupils,
# test on the rest, and repeat with {glue:text}`repeats` random splits.

# %%
metrics = ["accuracy", "sensitivity", "specificity", "precision", "f1", "auc"]
metrics += ["brier", "error", "brier_labels"]
evaluate = partial(run.evaluate, target=target, metrics=metrics, inspect={"Ensemble": choices})


def resplits(test_share, runs):
    return run.repeated(StratifiedShuffleSplit(1, test_size=test_share), runs, quick=25, smoke=3)


scenarios = {
    name: evaluate(name, method, data, splits=resplits(test_share, repeats))
    for name, test_share in {"50/50": 0.5, "75/25": 0.25, "90/10": 0.1}.items()
}

# %% tags=["hide-input"]
seven, middle = [*MEMBERS, "Ensemble"], scenarios["75/25"]
plot_scenarios(
    run.summary, list(scenarios), seven, metrics[:8], "The seven models score much alike"
)

# %% [markdown]
# Sensitivity is the share of passing pupils who are called a pass, and specificity the share of
# failing pupils who are caught. The Brier score is the mean squared error of the probabilities, so
# lower is better. The paper's equation puts hard labels in their place, which makes it the error
# rate over again.

# %% tags=["hide-input"]
main = ["accuracy", "auc", "brier"]
score_table(middle.summary.query("metric in @main"), "75/25: means, over one run's 95% range")

# %% tags=["remove-input"]
everything = pd.concat(each.summary for each in scenarios.values())
everything["score"] = everything["model"] + ": " + everything["metric"].map(metric_label)
score_table(everything, "Every score in every scenario", rows="score", columns="experiment")

# %% [markdown]
# The paper's order shows in the means. In all three scenarios the ensemble is ahead of every member
# on accuracy, AUC and the Brier score. Its accuracy also rises with the training rows, from
# {glue:text}`half` to {glue:text}`ensemble` to {glue:text}`most`, as every member's does. Its F1
# rises too, and its Brier score falls.
#
# It does not lead on every metric, though. The SVM has the best sensitivity, and AlexNet the best
# specificity and precision: each trades one kind of mistake for the other, and an average lands
# between them. The networks as a group are level with the classical models, though ours are small
# and give up a fifth of their rows to early stopping. The SVM ({glue:text}`svm` at 75/25) is just
# behind logistic regression ({glue:text}`logistic`). Above all, the ranges dwarf the gaps. Which
# pupils land in the test set matters far more than which model is asked.
#
# ### Is the ensemble best, and significantly?
#
# The paper answers with the **Diebold–Mariano test**. For two models, take the difference $d_i$
# between their squared errors on each of $n$ cases, and divide its mean by its standard error:
#
# $$
# \text{DM} = \frac{\bar d}{\sqrt{\operatorname{var}(d) / n}}
# $$
#
# The test was made for forecasts over time, and the text doesn't say what its cases are here. They
# could be the test pupils of one run, or the runs themselves. We try both, beside the
# {term}`corrected resampled t-test`, which allows for the runs sharing their pupils.

# %%
errors = dm.squared_errors(middle.predictions)
matrices = dm.p_value_matrices(errors, seven, middle.test_to_train)
ways = [dm.ONE_RUN, dm.OVER_RUNS, dm.CORRECTED]
plot_p_values({way: matrices[way] for way in ways}, "The same errors, and three sets of p-values")

# %% tags=["remove-input"]
p_values = {}
for name, scenario in scenarios.items():
    for kind, column in {"probabilities": "p_1", "labels": "predicted"}.items():
        own = dm.squared_errors(scenario.predictions, column)
        gaps = np.array([own["Ensemble"] - own[member] for member in MEMBERS])
        for cases, gap in {"on one run's": gaps, "over runs'": gaps.mean(axis=2)}.items():
            wins = (dm.diebold_mariano(gap) < 0.05) & (gap.mean(axis=-1) < 0)
            run.record(name, "Ensemble", f"significant {cases} {kind}", wins.all(axis=0))
    own = dm.p_value_matrices(
        dm.squared_errors(scenario.predictions), seven, scenario.test_to_train
    )
    for first, second in combinations(reversed(seven), 2):
        p_values[f"{name}: {first} and {second}"] = [own[way].loc[first, second] for way in ways]
table(pd.DataFrame(p_values, ways).T.rename_axis("Pair"), "The p-values of all three scenarios")

# %% [markdown]
# The top panel shows each pair's median p-value over the runs. On one run's {glue:text}`tested`
# pupils the models can't be told apart, and the ensemble is significantly better than all six
# members in {glue:text}`all_six` of the runs. Treat the runs as the cases, as the middle panel
# does, and the paper's finding appears: the ensemble's probabilities beat every member's in every
# scenario, though its hard labels do so only at 50/50. The corrected test, on the very same
# numbers, finds no difference between any two models here.
#
# Which answer should we believe? We can test the tests. Simulate a school in which two marks bear
# equally on passing, and give each mark to one of two straight-line models. Neither is better, so a
# sound test should find a difference in 5% of such schools.

# %%
schools = run.sized(1000, smoke=20)
alarms = dm.false_alarms(schools, pupils=649, runs=500, test_share=0.25, seed=seed).mean()
title = "In simulated schools, counting the runs as evidence finds differences that aren't there"
plot_shares(alarms, title, "Share of schools with p < 0.05; the dashes mark 5%", mark=0.05)

# %% [markdown]
# The test over runs raises a false alarm in {glue:text}`alarm_runs` of the schools, and pooling
# every run's pupils is little better, at {glue:text}`alarm_pooled`. In any one school, one mark
# happens to fit a little better than the other. Every resplit holds the same pupils and repeats
# that accident, and these two tests count each repeat as new evidence. The test on one run
# ({glue:text}`alarm_one`) and the corrected test ({glue:text}`alarm_corrected`) stay near 5%.
#
# This says nothing against the paper's own p-values, since we don't know how its test was applied.
# It does say which of our three panels to ignore.
#
# ### Do the weights matter?
#
# The paper's weights were chosen for its own pupils. We also learn weights in each run, as the
# mixture with the lowest Brier score on a held-out fifth of the training rows.

# %%
chosen = pd.DataFrame(middle.inspections["Ensemble"])
learnt = pd.DataFrame(chosen["weights"].tolist(), columns=MEMBERS)
weights = {"The paper's": PAPER_WEIGHTS, "Learnt, on average": learnt.mean()}
weights["Share of runs at zero"] = (learnt == 0).mean()
table(pd.DataFrame(weights).rename_axis("Member"), "The members' weights", digits=2)

# %% [markdown]
# Learnt weights swing from run to run, and usually leave several members out. They lean toward the
# networks, partly because the same held-out rows chose the networks' stopping points. None of this
# helps: accuracy is {glue:text}`learnt` with learnt weights, {glue:text}`equal` with equal ones and
# {glue:text}`ensemble` with the paper's. When members agree this closely, equal weights are hard to
# beat.
#
# ### Which features are kept, and does selection lose anything?

# %%
kept = chosen["kept"].explode().value_counts() / len(chosen)
plot_shares(kept.head(8), "Only a mark and past failures are kept reliably", "Share of runs kept")

# %% tags=["remove-cell"]
for ranking in ("by elimination", "by correlation"):
    orders = chosen[ranking]
    after = [next((name for name in order if name not in marks), "") for order in orders]
    run.record("importance", ranking, "a mark comes first", orders.str[0].isin(marks))
    run.record("importance", ranking, "failures come next", np.equal(after, "failures"))
counts = chosen["kept"].str.len()
quote(
    0,
    encoded=len(chosen["by correlation"][0]),
    filtered=chosen["by elimination"].str.len().median(),
    kept_median=counts.median(),
    kept_least=counts.min(),
    kept_most=counts.max(),
)
has_second = np.array(["G2" in order for order in chosen["by elimination"]])
accuracy = middle.by_split("accuracy")["Ensemble"]
quote(
    kept_sets=chosen["kept"].map(tuple).nunique(),
    second_dropped=f"{1 - has_second.mean():.0%}",
    without_second=accuracy[~has_second].mean(),
    with_second=accuracy[has_second].mean(),
)

# %% [markdown]
# Of {glue:text}`encoded` encoded columns, the filter typically leaves {glue:text}`filtered` and
# elimination {glue:text}`kept_median`. That count runs from {glue:text}`kept_least` to
# {glue:text}`kept_most`, and the runs pick {glue:text}`kept_sets` different sets, so one list of
# selected features is a single draw among many.
#
# The paper's leading factors, early marks and failed courses, lead here too. A mark is the last
# column standing in every run. Among the other columns, `failures` comes first in
# {glue:text}`failures_by_elimination` of the runs by elimination, and in
# {glue:text}`failures_by_correlation` by plain correlation.
#
# The two marks correlate at {glue:text}`marks_r`, just over the filter's limit, so it nearly always
# drops one. In {glue:text}`second_dropped` of the runs it drops `G2`, the more recent. The
# ensemble's accuracy in those runs is {glue:text}`without_second`, against {glue:text}`with_second`
# in the others.
#
# To see what selection costs, we train on every column for the first {glue:text}`rung_runs` splits
# of 75/25.

# %%
splits = resplits(0.25, min(repeats, 50))
unselected = {"Ensemble": make_pipeline(Preparation(), ensemble)}
full = evaluate("all features", unselected, data, splits=splits, inspect=None)
reduced = evaluate("selected features", method | yardsticks(), data, splits=splits)

# %% tags=["hide-input"]
gains = (reduced.by_split("accuracy") - full.by_split("accuracy"))[seven]
gains = pd.DataFrame([corrected_t_test(gains[model], full.test_to_train) for model in seven], seven)
run.record("selection", "Ensemble", "no significant loss", not gains.loc["Ensemble", "high"] < 0)
plot_ranges(
    gains, "Selection moves accuracy a little, both ways", "Selected minus all features", zero=True
)

# %% [markdown]
# As the paper says, the ensemble loses nothing measurable: {glue:text}`selected` with the selected
# features, and {glue:text}`full` with all of them. We don't see the small gain that it reports. The
# linear models and AlexNet do a little better with fewer columns, and the forest and the GRUs a
# little worse.
#
# ## Do they mean what they seem to?
#
# The paper's label comes from pupils' academic results, and its predictors are marks. The text
# doesn't say whether they are the same marks. So our {term}`ladder` starts one rung above the
# {term}`primary reading`, with the final mark among the predictors, and then steps back through the
# school year.

# %%
tables = {"with the final mark": pupils}
if marks == ["G1", "G2"] and data.shape[1] > 2:
    tables |= {"first mark only": data.drop(columns="G2"), "no marks": data.drop(columns=marks)}
for rung, known in tables.items():
    evaluate(rung, method | yardsticks(), known, splits=splits)

# %% tags=["remove-input"]
rungs = {
    "With the final mark": "with the final mark",
    "Two earlier marks (primary)": "selected features",
    "The first period's mark": "first mark only",
    "No marks": "no marks",
}
summary = run.summary
rungs = {label: name for label, name in rungs.items() if name in summary["experiment"].values}
shown = ["Ensemble", "Logistic regression", "LightGBM", "Do nothing"]
plot_ladder(summary, rungs, shown, "accuracy", "What is known matters far more than the model")

# %% [markdown]
# With the final mark in hand, the models only have to find the number 11, and the ensemble scores
# {glue:text}`final`. That is reading the answer, and no prediction. On these {glue:text}`rung_runs`
# splits the primary reading gives {glue:text}`selected`, the first period's mark
# {glue:text}`first`, and no marks {glue:text}`no_marks`, where calling everyone a pass gives
# {glue:text}`nothing`.
#
# The last rung is what a school knows before any marks are in, or a little more: the file doesn't
# say when absences were counted. There the ensemble catches {glue:text}`caught_no_marks` of the
# failing pupils, against {glue:text}`caught` with both marks. On no rung is it clearly ahead of its
# own logistic regression. LightGBM is a little ahead of it with both marks, and the SVM with none.
#
# ## Do the paper's numbers agree with each other?
#
# With no scores in our text, there is little [arithmetic](../book/arithmetic.md) to do.

# %%
printed = [f"{weight:.4f}" for weight in PAPER_WEIGHTS]
table(arithmetic.as_table([arithmetic.weights_sum_to_one(printed)]), "The paper's weights")

# %% [markdown]
# The shortfall is more than rounding can explain, and is harmless: we scale the weights to sum to
# one. The feature count is harder to follow. Sections 2.3.2 and 2.3.3 give 17, the second of them
# after preprocessing, and section 2.3.4 reduces 22 to 12. Encoding categories could turn 17 columns
# into 22, but the text that we had doesn't say so.
#
# ## Every claim, and what we had to assume
#
# A lead counts only if its corrected 95% interval is above zero, and nearly all of these are too
# close to call. Comparisons between scenarios are the least sharp, as their test pupils differ.

# %% tags=["remove-input"]
verdicts = run.finish().verdicts
outcomes = verdicts["note"].str.extract(r"On the stand-in: ([a-z ]+)\.")[0].str.capitalize()
table(outcomes.value_counts().rename_axis("On the stand-in").to_frame("Claims"), "Outcomes")

# %% tags=["remove-input"]
verdict_table(verdicts, "Every claim")

# %% tags=["remove-input"]
assumption_table(run.ledger.assumptions)

# %% tags=["remove-cell"]
means = summary.set_index(["experiment", "model", "metric"])["mean"]
quoted = {
    "ensemble": ("75/25", "Ensemble", "accuracy"),
    "logistic": ("75/25", "Logistic regression", "accuracy"),
    "svm": ("75/25", "SVM", "accuracy"),
    "equal": ("75/25", "Equal weights", "accuracy"),
    "learnt": ("75/25", "Learnt weights", "accuracy"),
    "half": ("50/50", "Ensemble", "accuracy"),
    "most": ("90/10", "Ensemble", "accuracy"),
    "full": ("all features", "Ensemble", "accuracy"),
    "selected": ("selected features", "Ensemble", "accuracy"),
    "final": ("with the final mark", "Ensemble", "accuracy"),
    "first": ("first mark only", "Ensemble", "accuracy"),
    "no_marks": ("no marks", "Ensemble", "accuracy"),
    "nothing": ("selected features", "Do nothing", "accuracy"),
}
shares = {
    "caught": ("selected features", "Ensemble", "specificity"),
    "caught_no_marks": ("no marks", "Ensemble", "specificity"),
    "all_six": ("75/25", "Ensemble", "significant on one run's probabilities"),
    "failures_by_elimination": ("importance", "by elimination", "failures come next"),
    "failures_by_correlation": ("importance", "by correlation", "failures come next"),
}
quote(**{name: means.get(key, np.nan) for name, key in quoted.items()})
quote(**{name: f"{means.get(key, np.nan):.0%}" for name, key in shares.items()})
leads = pd.DataFrame([middle.compare("Ensemble", each, "accuracy") for each in MEMBERS], MEMBERS)
quote(
    repeats=len(middle.splits),
    rung_runs=len(full.splits),
    tested=len(middle.splits[0].test),
    headline=plot_ranges(
        leads,
        "The paper claims a lead over every member; here each range includes zero",
        "The ensemble's lead in accuracy at 75/25",
        zero=True,
    ),
)
tests = {"one": dm.ONE_RUN, "runs": dm.OVER_RUNS, "pooled": dm.POOLED, "corrected": dm.CORRECTED}
quote(**{f"alarm_{name}": f"{alarms[way]:.0%}" for name, way in tests.items()})

# %% [markdown]
# ## What to take away
#
# - An average of similar models is a safe choice, and seldom a large gain. Set it beside its
#   simplest member.
# - Resplitting the same pupils 500 times does not give 500 samples. Before you trust a test, run it
#   where you know that there is nothing to find.
# - Say when each predictor is known. Each mark was worth far more here than the five extra models.
#
# ## Exercises
#
# ```{exercise}
# :label: rbe-stump
# How far does a single question get you? Score a decision tree of depth one on the 75/25 splits.
# ```
#
# ```{solution-start} rbe-stump
# :class: dropdown
# ```

# %%
stump = make_pipeline(Preparation(), DecisionTreeClassifier(max_depth=1))
one_question = run.evaluate("stump", {"One question": stump}, data, target, middle.splits)
both = pd.concat([one_question.summary, middle.summary.query("model == 'Ensemble'")])
score_table(both.query("metric == 'accuracy'"), "One question against six models")

# %% tags=["remove-cell"]
quote(stump=one_question.mean("One question", "accuracy"))

# %% [markdown]
# One question scores {glue:text}`stump`, a little above the whole ensemble. It never loses `G2` to
# the filter, and it has no weak columns to be misled by. With a predictor this strong, six models
# have little left to add.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: rbe-runs
# Would fewer runs make the test over runs safe? Repeat the simulation with 5, 50 and 500 runs.
# ```
#
# ```{solution-start} rbe-runs
# :class: dropdown
# ```

# %%
by_runs = {
    f"{n} runs": dm.false_alarms(schools // 4, 649, n, seed=seed).mean() for n in (5, 50, 500)
}
table(pd.DataFrame(by_runs).loc[ways[1:]], "False alarms in simulated schools", digits=2)

# %% [markdown]
# No, it is unsafe even with five, and gets worse with more. Its standard error shrinks toward zero
# as runs are added, while the luck of which pupils are in the school stays the same. The corrected
# test keeps a term for that luck, which no number of runs can shrink.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: rbe-selection
# Suppose that the features had been selected once, on all pupils, before any split. How much would
# that flatter a logistic regression that has no marks to go on? Try it again after adding 200
# columns of pure noise.
# ```
#
# ```{solution-start} rbe-selection
# :class: dropdown
# ```

# %%
noise = pd.DataFrame(np.random.default_rng(seed).normal(size=(len(data), 200))).add_prefix("noise ")
steps = [Preparation(), CorrelationFilter(), RecursiveElimination(random_state=seed)]
inside, outside = make_pipeline(*steps, LogisticRegression()), LogisticRegression()
results = []
background = tables.get("no marks", data)
for name, known in {"real columns": background, "with noise": background.join(noise)}.items():
    early = make_pipeline(*steps).fit_transform(known, target)
    results += [
        run.evaluate(name, {"Inside each split": inside}, known, target, splits).summary,
        run.evaluate(name, {"Before the split": outside}, early, target, splits).summary,
    ]
score_table(pd.concat(results), "Accuracy, by where selection is done", columns="experiment")

# %% [markdown]
# Selecting first scores higher, because the test pupils helped to choose the columns. Noise widens
# the gap. Inside the split it costs a little accuracy, as it should. Before the split it costs
# nothing, since any noise that is kept was picked for fitting the test pupils too. With this many
# pupils the flattery is small, but it is larger than the ensemble's lead.
#
# ```{solution-end}
# ```
#
# ## Rerun it
#
# On the mathematics course, or on transcripts of your own with one row a pupil:
#
# ```console
# $ edubook run rbe_ensemble --scale quick -p course mat
# $ edubook run rbe_ensemble --scale quick -p data_path transcripts.xlsx -p target_column result
# ```
#
# The result may be a mark out of 20, 0 and 1, or Pass and Fail. Every other column is a predictor,
# except dates and text with over 50 different values, such as names. The ladder's two lower rungs
# run if the earlier marks are named `G1` and `G2`.
