# %% [markdown] tags=["finding"]
# # The RBE ensemble: on our stand-in, a lead too small to measure
#
# Gonzales and colleagues {cite}`rbe_ensemble` average three classical models and three networks to
# predict which Peruvian pupils will pass, and report that the average beats all six, significantly.
# On other pupils this *ensemble* is level with its best members: its accuracy is
# {glue:text}`75/25 / Ensemble / accuracy`, against {glue:text}`75/25 / BiGRU / accuracy` for the
# best network and {glue:text}`75/25 / Logistic regression / accuracy` for logistic regression
# alone.
#
# We try three tests of significance, and only one puts the ensemble ahead of all six. That test,
# which may not be the one that the authors ran, also finds a difference between two equally good
# models {glue:text}`alarms_over_runs` of the time.
#
# ```{important}
# We don't have the paper's transcripts, so this chapter runs its whole method on
# {term}`stand-in data`: real Portuguese pupils, marked on the same scale. What we find is evidence
# about the method, and cannot confirm or refute the paper. Every verdict is *not testable*, with
# the stand-in's outcome in its note.
# ```
#
# {glue}`headline`

# %% [markdown] tags=["worksheet", "remove-cell"]
# # The RBE ensemble: are six models better than one?
#
# Gonzales and colleagues average three classical models and three networks to predict which
# Peruvian pupils will pass, and report that the average beats all six, significantly. We don't have
# their transcripts, so you will run the whole method on stand-in data: real Portuguese pupils,
# marked on the same scale. That cannot confirm or refute the paper. But is the ensemble ahead here,
# and how would you know?

# %% tags=["parameters"]
scale = "paper"  # paper, quick or smoke
seed = 0  # decides every split and every model's random draws
repeats = 500  # random splits in each of the three scenarios
width = 16  # AlexNet's filters in a layer, and a GRU's units
epochs = 50  # the most passes that a network makes over its training rows
device = "cpu"  # where the networks train
course = "por"  # the stand-in's course: por (Portuguese) or mat (mathematics)
data_path = ""  # your own transcripts, one row a pupil, as CSV, xlsx or Parquet
target_column = "G3"  # the final result: a mark out of 20, 0 and 1, or Pass and Fail

# %%
from edubook.run import Run

training = {"width": width, "epochs": epochs, "device": device}
source = {"course": course, "data_path": data_path, "target_column": target_column}
run = Run("rbe_ensemble", scale=scale, seed=seed, repeats=repeats, **training, **source)
run.require(min(width, epochs) >= 1, f"width and epochs must be 1 or more, not {width}, {epochs}.")
run.banner()

# %% [markdown]
# ## The paper's idea
#
# RBE is *regular basic education*, Peru's school system. The paper has the marks of 3,247 pupils
# from 11 schools, and asks who will pass. Different kinds of model make different mistakes, it
# reasons, so an *ensemble*, a vote among them, should make fewer.

# %% tags=["remove-input"]
from edubook.display.figures.diagram import plot_diagram

steps_in_words = [
    ["A pupil's marks and background"],
    ["Fill gaps, unify spellings, standardise"],
    ["Filter by correlation, then eliminate recursively"],
    ["Logistic\nregression", "Linear\nSVM", "Random\nforest", "AlexNet", "GRU", "BiGRU"],
    ["Weighted mean: pass or fail"],
]
plot_diagram(steps_in_words, "Six models vote on the selected features")

# %% [markdown]
# Three of its members are classical: logistic regression, a linear support vector machine (SVM) and
# a random forest. The other three are networks, which we build below.
#
# ## The data
#
# Our [stand-in](../book/datasets.md) has the pupils of two secondary schools, with their
# background, their number of past `failures`, and three marks out of 20: `G1` and `G2` for the
# first two periods, and the final `G3`. As in the paper, 11 is a pass. The stand-in has about a
# fifth as many pupils as the paper, so a lead that is too small to measure here might be measurable
# there. A *task* says what is known, what is to be predicted, and how a model is tested.

# %%
from edubook.display.page import quote, show_source
from edubook.tasks import rbe_ensemble

show_source(rbe_ensemble.task, rbe_ensemble.pass_or_fail)

# %% [markdown]
# We load the stand-in, unless the parameter `data_path` names a file of your own.

# %%
from edubook.datasets import transcripts, uci_student
from edubook.display import theme

if data_path:
    theme.use("Your data")
    pupils = transcripts.load(data_path, target_column)
else:
    pupils = uci_student.load(course, simulated=run.simulated)
task = rbe_ensemble.pass_or_fail(pupils, target_column)
data, target = task.data, task.target

# %% [markdown]
# How much does the strongest single column already tell us?

# %%
from edubook.display.figures.rbe_ensemble import plot_pass_rates

numbers = data.loc[:, data.nunique() > 1].select_dtypes("number")
run.require(not numbers.empty, "The table needs a column of numbers, such as an earlier mark.")
strongest = numbers.corrwith(target).abs().idxmax()
mark = data[strongest].rename(uci_student.in_words(strongest))
quote(pupils=len(data), pass_share=f"{target.mean():.0%}")
plot_pass_rates(mark, target, "Only pupils near the pass mark are in doubt")

# %% [markdown] tags=["finding"]
# Of the {glue:text}`pupils` pupils, {glue:text}`pass_share` pass. The second period's mark all but
# settles it for most of them, which leaves the models a narrow band to disagree about.

# %% [markdown]
# ## The model
#
# ### The pipeline
#
# `Preparation` fills gaps with the mean or the mode, joins spellings such as *Female* and *F*, and
# turns every column into {term}`z-scores <z-score>`. Selection then has two stages. A filter drops
# the columns that barely correlate with passing, or that repeat a stronger column. **Recursive
# elimination** then fits a logistic regression, drops its weakest column, and starts again. It
# keeps the number of columns that scores best in {term}`cross-validation`. Every step learns from
# the training rows alone, so there is no *data leakage*.

# %%
from edubook.models.rbe_ensemble import MEMBERS, PAPER_WEIGHTS, RBEEnsemble, rbe_pipeline

show_source(rbe_pipeline, RBEEnsemble.members)

# %% [markdown]
# Each member $m$ gives a probability of passing, and the ensemble takes their weighted mean:
#
# $$
# \hat p(\mathbf x) = \sum_{m=1}^{6} w_m\, \hat p_m(\mathbf x), \qquad \sum_m w_m = 1
# $$

# %%
show_source(RBEEnsemble.votes, RBEEnsemble.predict_proba)

# %% [markdown]
# The paper prints its six weights, and we use them.

# %%
import pandas as pd

from edubook.display.tables import paper_table

paper_weights = pd.DataFrame({"Member": MEMBERS, "Weight": PAPER_WEIGHTS})
paper_table(paper_weights, "The paper's own weights", digits=4)

# %% [markdown]
# ### The networks
#
# The three networks were made for other kinds of data, so each reads a pupil's row as a short
# sequence, one column a step. The text that we had gives no sizes, so ours are small.
#
# **AlexNet** was made for photographs. A *convolution* slides filters along the row, and each
# filter looks at three neighbouring steps. *Pooling* keeps the larger of each two steps. Three
# ordinary (*dense*) layers then turn what is left into an answer. At step $t$, a convolution
# computes:
#
# $$
# \mathbf a_t = \operatorname{ReLU}\left(\mathbf b + \mathbf W_{-1}\,\mathbf x_{t-1}
# + \mathbf W_0\,\mathbf x_t + \mathbf W_1\,\mathbf x_{t+1}\right)
# $$

# %% tags=["model"]
from edubook.models.rbe_ensemble.network import AlexNet, GRUNetwork, RowGRU

show_source(AlexNet)

# %% [markdown]
# `Convolutions` is `nn.Sequential` under a name of its own, so that a faster form can stand in for
# it during training. Zeros pad a row to a multiple of 8, so that it can be halved three times.
# Printed, the network for a row of up to 8 columns shows its sizes.

# %%
AlexNet(columns=8, outputs=2, width=width)

# %% [markdown]
# A **gated recurrent unit** (GRU) was made for text. It carries a state $\mathbf h$ from step to
# step, and a learnt gate $\mathbf z$ decides how much of it to keep, and how much to replace with a
# candidate $\mathbf n$. The gate and the candidate are both computed from the old state and the
# step's column, and $\odot$ multiplies element by element.
#
# $$
# \mathbf h_t = \mathbf z_t \odot \mathbf h_{t-1} + (1 - \mathbf z_t) \odot \mathbf n_t
# $$

# %% tags=["model"]
show_source(RowGRU, GRUNetwork)

# %% [markdown]
# The **BiGRU** is two of these, one of which reads the row backwards. So its last layer has twice
# as many inputs.

# %%
GRUNetwork(outputs=2, width=width, bidirectional=True)

# %% [markdown]
# That is the whole method. With `report_parts`, one fit also scores the six members, and two other
# ways to weight them.

# %%
sizes = run.sized({"trees": 100}, smoke={"trees": 5, "epochs": 1 + epochs // 50})
settings = training | sizes | {"report_parts": True}
pipeline = rbe_pipeline(**settings)
prepare, filter_columns, eliminate, ensemble = pipeline

# %% [markdown]
# ## Do the numbers come back?
#
# The text that we had lacks the paper's tables, so it gives no scores to match. It does make claims
# of order, trend and significance, from three scenarios: train on 50%, 75% or 90% of the pupils,
# test on the rest, and repeat with {glue:text}`75/25 / Ensemble / accuracy / repeats` random
# splits, or *runs*. We name a scenario by its shares, and start with the middle one, 75/25. Two
# *yardsticks* run beside it: a baseline that calls everyone a pass, and {term}`LightGBM` with its
# default settings.

# %%
from edubook.models.baselines import yardsticks
from edubook.models.rbe_ensemble import choices

models = {"Ensemble": pipeline} | yardsticks()
splits = run.splits_of(task, quick=50, smoke=3)
metrics = ["accuracy", "sensitivity", "specificity", "precision", "f1", "auc", "brier", "error"]
scoring = {"metrics": [*metrics, "brier_labels"], "inspect": {"Ensemble": choices}}
middle = run.evaluate_task("75/25", models, task, splits, **scoring)

# %% [markdown]
# The other two scenarios change only the share of pupils who are tested.

# %%
from dataclasses import replace

from sklearn.model_selection import StratifiedShuffleSplit


def resplit(name, test_share):
    own_splits = replace(splits, splitter=StratifiedShuffleSplit(1, test_size=test_share))
    return run.evaluate(name, {"Ensemble": pipeline}, data, target, own_splits, **scoring)


scenarios = {"50/50": resplit("50/50", 0.5), "75/25": middle, "90/10": resplit("90/10", 0.1)}

# %% [markdown] tags=["worksheet", "remove-cell"]
# Now train the networks as you have them above, edited or not, on a few of the same splits.
#
# ```python
# from sklearn.base import clone
# from sklearn.pipeline import make_pipeline
#
# from edubook.display.tables import score_table
# from edubook.models.networks.initial_weights import start_like_keras
#
#
# def my_alexnet(columns, outputs):
#     return start_like_keras(AlexNet(columns, outputs, width))
#
#
# def my_gru(columns, outputs):
#     return GRUNetwork(outputs, width)
#
#
# alexnet, gru = ensemble.members()["AlexNet"], ensemble.members()["GRU"]
# mine = {
#     "My AlexNet": make_pipeline(*pipeline[:-1], clone(alexnet).set_params(network=my_alexnet)),
#     "My GRU": make_pipeline(*pipeline[:-1], clone(gru).set_params(network=my_gru)),
#     "The book's AlexNet": make_pipeline(*pipeline[:-1], alexnet),
#     "The book's GRU": make_pipeline(*pipeline[:-1], gru),
# }
# few = run.evaluate("mine", mine, data, target, replace(splits, first=5))
# score_table(few.summary, "Mean accuracy on five splits")
# ```

# %% [markdown]
# Like the paper, we draw a bar for each model in each scenario.

# %%
from edubook.display.figures.rbe_ensemble import plot_scenarios

paper_models = [*MEMBERS, "Ensemble"]
title = "The seven models score much alike"
plot_scenarios(run.summary, list(scenarios), paper_models, metrics, title)

# %% [markdown] tags=["worksheet", "remove-cell"]
# **What do you see?** Which model would you pick, and how sure are you?

# %% [markdown]
# Sensitivity is the share of passing pupils who are called a pass, and specificity the share of
# failing pupils who are caught. The Brier score is the mean squared error of the probabilities, so
# lower is better. The paper's equation has *hard labels*, the final answers 0 or 1, in place of the
# probabilities. That would make it equal to the error rate, so we record both kinds.

# %%
from edubook.display.tables import score_table, table

is_main = middle.summary["metric"].isin(task.metrics)
score_table(middle.summary[is_main], "Mean scores at 75/25, with the range of 95% of runs below")

# %% tags=["remove-input"]
from edubook.evaluation.metrics import metric_label

everything = pd.concat(scenario.summary for scenario in scenarios.values())
everything = everything[everything["model"].isin(paper_models)]
everything["score"] = everything["model"] + ": " + everything["metric"].map(metric_label)
score_table(everything, "Every score in every scenario", rows="score", columns="experiment")

# %% [markdown] tags=["finding"]
# The first place that the paper gives its ensemble does show in the means. In all three scenarios
# the ensemble is ahead of every member on AUC and the Brier score. It is ahead on accuracy too,
# except at 75/25, where the BiGRU is level with it. Its accuracy also rises with the training rows,
# from {glue:text}`50/50 / Ensemble / accuracy` to {glue:text}`75/25 / Ensemble / accuracy` to
# {glue:text}`90/10 / Ensemble / accuracy`, as every member's does.
#
# It does not lead on every metric, though. The SVM has the best sensitivity, and AlexNet the best
# specificity and precision: each trades one kind of mistake for the other, and an average lands
# between them. The networks as a group are level with the classical models, though ours are small
# and give up a fifth of their rows to {term}`early stopping`. Untuned LightGBM, which gets all the
# columns, is a little more accurate than all seven.
#
# Above all, the ranges dwarf the gaps. Which pupils land in the test set matters far more than
# which model is asked.

# %% [markdown]
# ### Is the ensemble best, and significantly?
#
# The paper answers with the **Diebold–Mariano test**. For two models, take the difference $d_i$
# between their squared errors on each of $n$ cases, and divide its mean by its standard error:
#
# $$
# \text{DM} = \frac{\bar d}{\sqrt{\operatorname{var}(d) / n}}
# $$
#
# A value far from zero gives a small {term}`p-value`. The test was made for forecasts over time,
# and the text that we had doesn't say what its cases are here. They could be the test pupils of one
# run, or the runs themselves. We try both, beside the {term}`corrected resampled t-test`, which
# also takes the runs as its cases, but allows for their sharing most of their pupils.

# %%
from edubook.display.figures.rbe_ensemble import plot_p_values
from edubook.evaluation import diebold_mariano as dm

tests = [dm.ONE_RUN, dm.OVER_RUNS, dm.CORRECTED]
p_values = {name: dm.pairwise_p_values(each, paper_models) for name, each in scenarios.items()}
plot_p_values(p_values["75/25"][tests], "The same errors at 75/25, and three sets of p-values")

# %% [markdown]
# Each cell is the p-value for one pair of models. The first test gives one in every run, so the top
# panel shows the median.

# %% [markdown] tags=["finding"]
# On one run's pupils the models can't be told apart, and the ensemble is significantly better than
# all six members in {glue:text}`75/25 / Ensemble / significant on one run's probabilities / count`
# of the runs. Treat the runs as the cases, as the middle panel does, and the paper's finding
# appears: the ensemble's probabilities beat every member's. The corrected test, on the very same
# numbers, separates none of these pairs.

# %% [markdown]
# The other two scenarios add more pairs, and among many tests a few come out small by chance.
# {term}`Holm's correction` allows for that.

# %%
from statsmodels.stats.multitest import multipletests

every_pair = pd.concat(p_values, names=["Scenario"])[tests]
corrected = every_pair[dm.CORRECTED]
after_holm = multipletests(corrected, method="holm")[1]
quote(pairs=len(corrected), small=(corrected < 0.05).sum())
quote(smallest=corrected.min(), smallest_after_holm=after_holm.min())
table(every_pair.sort_values(dm.CORRECTED), "Every p-value, in order of the corrected test's")

# %% [markdown] tags=["finding"]
# Of the {glue:text}`pairs` pairs, the corrected test puts {glue:text}`small` below 0.05. Its
# smallest p-value is {glue:text}`smallest`, for the ensemble against the forest at 90/10, and
# Holm's correction raises that to {glue:text}`smallest_after_holm`.

# %% [markdown] tags=["worksheet", "remove-cell"]
# **Guess first:** when two models are equally good, how often will each test call them different?

# %% [markdown]
# Which answer should we believe? We can test the tests. Simulate a school in which two marks bear
# equally on passing, and give each mark to one of two straight-line models. Neither is better, so
# any difference that a test finds is a *false alarm*, and a sound test raises one in only 5% of
# such schools. We add a fourth test, which pools the test pupils of all the runs as its cases.

# %%
from edubook.display.figures.rbe_ensemble import plot_false_alarms

schools = run.sized(1000, smoke=20)
alarms = dm.false_alarms(schools, pupils=649, runs=500, test_share=0.25, seed=seed).mean()
quote(alarms_over_runs=f"{alarms[dm.OVER_RUNS]:.0%}")
plot_false_alarms(alarms, "Counting the runs as evidence finds differences that aren't there")

# %% [markdown] tags=["finding"]
# The test over runs raises a false alarm in {glue:text}`alarms_over_runs` of the schools, and
# pooling every run's pupils is little better. In any one school, one mark happens to fit a little
# better than the other. Every resplit holds the same pupils and repeats that accident, and these
# two tests count each repeat as new evidence. The test on one run and the corrected test stay near
# 5%.
#
# This says nothing against the paper's own p-values, since we don't know how its test was applied.
# It does say which of our three panels to ignore.

# %% [markdown]
# ### Do the weights matter?
#
# The paper's weights were chosen for its own pupils. We also learn weights in each run, as the
# mixture with the lowest Brier score on a held-out fifth of the training rows.

# %%
chosen = pd.DataFrame(middle.inspections["Ensemble"])  # what each run's pipeline chose
learnt = pd.DataFrame(chosen["weights"].tolist(), columns=MEMBERS)
weights = pd.DataFrame({"Mean weight": learnt.mean(), "Share of runs at 0": (learnt == 0).mean()})
table(weights.rename_axis("Member"), "The weights that were learnt at 75/25", digits=2)

# %% [markdown] tags=["finding"]
# Learnt weights swing from run to run, and usually leave several members out. They lean toward the
# networks, perhaps because the same held-out rows chose when the networks stopped, which flatters
# them there. None of this helps: accuracy is {glue:text}`75/25 / Learnt weights / accuracy` with
# learnt weights, {glue:text}`75/25 / Equal weights / accuracy` with equal ones and
# {glue:text}`75/25 / Ensemble / accuracy` with the paper's. When members agree this closely, equal
# weights are hard to beat.

# %% [markdown]
# ### Which features are kept?
#
# Each run selects its own columns, so we can count how often each is kept.

# %%
from edubook.display.figures.rbe_ensemble import plot_shares

kept = chosen["kept"].explode().value_counts().rename(uci_student.in_words) / len(chosen)
counts = chosen["kept"].str.len()
quote(0, encoded=len(chosen["by correlation"][0]), different=chosen["kept"].map(tuple).nunique())
quote(0, median=counts.median(), fewest=counts.min(), most=counts.max())
plot_shares(kept.head(8), "Only a mark and past failures are kept reliably", "Share of runs kept")

# %% [markdown] tags=["finding"]
# Of {glue:text}`encoded` encoded columns, a run keeps from {glue:text}`fewest` to
# {glue:text}`most`, with a median of {glue:text}`median`. The runs pick {glue:text}`different`
# different sets, so any one list of selected features is partly luck.
#
# The paper's leading factors, early marks and failed courses, lead here too. A mark is the last
# column that elimination keeps in
# {glue:text}`importance / by elimination / a mark comes first / percent` of the runs. Among the
# other columns, past failures are kept longest in
# {glue:text}`importance / by elimination / failures come next / percent` of the runs, and correlate
# most strongly with passing in
# {glue:text}`importance / by correlation / failures come next / percent`.

# %% [markdown]
# The paper's filter drops one of any two columns whose correlation is over 0.85. The two earlier
# marks are just over that limit, so it nearly always drops one of them. We compare the runs that
# keep the second period's mark with those that lose it.

# %%
second_mark = ["Kept" if "G2" in columns else "Dropped" for columns in chosen["by elimination"]]
accuracy = middle.by_split("accuracy")["Ensemble"].groupby(second_mark)
by_mark = pd.DataFrame({"Runs": accuracy.size(), "Mean accuracy": accuracy.mean()})
table(by_mark.rename_axis("The second period's mark"), "The ensemble, by what the filter did")

# %% [markdown] tags=["finding"]
# Now and then the filter drops the more recent mark, and in those runs the ensemble does much
# worse.

# %% [markdown]
# ### Would the paper's 12 columns change anything?
#
# The paper's models read 12 columns, and ours often read far fewer. So short a row may
# be unfair to networks that were made for sequences. We train again on the 12 columns that
# elimination keeps longest, and on every column, for the first
# {glue:text}`12 features / Ensemble / accuracy / repeats` splits of 75/25.

# %%
first_fifty = replace(splits, repeats=min(repeats, 50))


def on_fifty(name, models, known=data, inspect=None):
    fewer = ["accuracy", "specificity", "f1", "auc"]
    return run.evaluate(name, models, known, target, first_fifty, metrics=fewer, inspect=inspect)


# %% [markdown]
# The pipeline as it was runs beside them, so that all three are scored on the same splits.

# %%
from sklearn.pipeline import make_pipeline

selected = on_fifty("selected features", models, inspect=scoring["inspect"])  # cached from 75/25
on_twelve = on_fifty("12 features", {"Ensemble": rbe_pipeline(keep=12, **settings)})
on_all = on_fifty("all features", {"Ensemble": make_pipeline(prepare, ensemble)})
three = pd.concat([selected.summary, on_twelve.summary, on_all.summary])
three = three[three["model"].isin(paper_models) & (three["metric"] == "accuracy")]
score_table(three, "Mean accuracy, with the range of 95% of runs below", columns="experiment")

# %% [markdown] tags=["finding"]
# Twelve columns help none of the three networks, and leave the ensemble at
# {glue:text}`12 features / Ensemble / accuracy`.
#
# The paper also reports a small gain from selection. We see that only for the two linear models,
# while the forest and the GRUs do better with all the columns. The ensemble scores
# {glue:text}`selected features / Ensemble / accuracy` with the selected features and
# {glue:text}`all features / Ensemble / accuracy` with all of them, a gap that could be chance.

# %% [markdown]
# Does the ensemble pull ahead of its members with 12 columns? We subtract their accuracies split by
# split, and use the corrected test's interval.

# %%
from edubook.display.figures.ranges import plot_ranges


def leads(experiment):
    paired = [experiment.compare("Ensemble", member, "accuracy") for member in MEMBERS]
    return pd.DataFrame(paired, MEMBERS)


title = "With 12 columns too, every interval includes zero"
plot_ranges(leads(on_twelve), title, "The ensemble's lead in accuracy", zero=True, bars="interval")

# %% [markdown] tags=["finding"]
# It does not, so our having fewer columns is not what hides its lead.

# %% [markdown]
# ## Do they mean what they seem to?

# %% [markdown] tags=["worksheet", "remove-cell"]
# **Guess first:** what will cost more accuracy, dropping five of the six models or dropping one
# mark?

# %% [markdown]
# The paper's label comes from pupils' academic results, and its predictors are marks. The text
# doesn't say whether they are the same marks. So we build a {term}`ladder` of experiments, in which
# each *rung* knows less than the one before. The top rung has the final mark among its predictors.
# The second is our {term}`primary reading`, with the two earlier marks, and the rest step back
# through the school year.

# %%
tables = {"with the final mark": pupils}
if {"G1", "G2"} < set(data):
    tables["first mark only"] = data.drop(columns="G2")
    tables["no marks"] = data.drop(columns=["G1", "G2"])
for rung, known in tables.items():
    on_fifty(rung, models, known)

# %% tags=["remove-input"]
from edubook.display.figures.ranges import plot_ladder

rungs = {
    "With the final mark": "with the final mark",
    "Two earlier marks (primary)": "selected features",
    "The first period's mark": "first mark only",
    "No marks": "no marks",
}
rungs = {label: name for label, name in rungs.items() if name in [*tables, selected.name]}
shown = ["Ensemble", "Logistic regression", "SVM", "LightGBM", "Do nothing"]
plot_ladder(run.summary, rungs, shown, "accuracy", "What is known matters far more than the model")

# %% [markdown] tags=["finding"]
# With the final mark in hand, the models only have to find the number 11, and the ensemble scores
# {glue:text}`with the final mark / Ensemble / accuracy`. That is {term}`data leakage`: the model
# reads the answer. On these {glue:text}`selected features / Ensemble / accuracy / repeats` splits
# it scores {glue:text}`selected features / Ensemble / accuracy` with both earlier marks,
# {glue:text}`first mark only / Ensemble / accuracy` with the first alone, and
# {glue:text}`no marks / Ensemble / accuracy` with none. Calling everyone a pass scores
# {glue:text}`no marks / Do nothing / accuracy`. On no rung is the ensemble clearly ahead of its own
# logistic regression or SVM.
#
# On the last rung the ensemble catches {glue:text}`no marks / Ensemble / specificity / percent` of
# the failing pupils, against {glue:text}`selected features / Ensemble / specificity / percent` with
# both marks. Even that rung knows more than a school would on the first day. It has absences, and
# the file doesn't say when they were counted. And the file gives no year to split by, so every rung
# trains on the final results of the test pupils' classmates.

# %% [markdown]
# ## Do the paper's numbers agree with each other?
#
# The text that we had prints no scores, so there is little [arithmetic](../book/arithmetic.md) to
# do.

# %%
from edubook.claims import arithmetic

printed = [f"{weight:.4f}" for weight in PAPER_WEIGHTS]
check = arithmetic.weights_sum_to_one(printed)
paper_table(arithmetic.as_table([check]), f"The paper's own weights: {', '.join(printed)}")

# %% [markdown] tags=["finding"]
# The weights fall short of one by more than rounding can explain. That is harmless, as we scale
# them to sum to one. The feature count is harder to follow. Sections 2.3.2 and 2.3.3 give 17, the
# second of them after preprocessing, and section 2.3.4 reduces 22 to 12. Encoding categories could
# turn 17 columns into 22, but the text that we had doesn't say so.

# %% [markdown]
# ## Every claim, and what we had to assume
#
# We record each run's tests and rankings, and then one [rule](../book/verdicts.md) gives every
# claim its outcome on the stand-in.

# %%
from edubook.claims.derived import rbe_ensemble as derived

run.record_all(derived.significance(scenarios, MEMBERS))
run.record_all(derived.leading_features(chosen))
verdicts = run.finish().verdicts
table(derived.outcomes(verdicts, run.ledger), "Every claim, counted by its outcome")

# %% [markdown]
# A lead counts only if its corrected 95% interval is above zero. The *restatements* are claims
# about the error rate and the Brier score of hard labels. Both are one minus the accuracy, so they
# add nothing to the claims about accuracy.

# %% [markdown] tags=["finding"]
# On the stand-in, nearly all the claims are too close to call. Comparisons between scenarios have
# the widest intervals, as their test pupils differ.

# %% tags=["remove-input"]
from edubook.display.tables import verdict_table

verdict_table(verdicts, "Every claim")

# %% tags=["remove-input"]
from edubook.display.tables import assumption_table

assumption_table(run.ledger.assumptions)

# %% tags=["remove-cell"]
title = "The paper claims a lead over every member; here each interval includes zero"
axis = "The ensemble's lead in accuracy at 75/25"
quote(headline=plot_ranges(leads(middle), title, axis, zero=True, bars="interval"))

# %% [markdown] tags=["finding"]
# ## What to take away
#
# - An average of similar models is a safe choice, and here it is no large gain. Set it beside its
#   simplest member.
# - Resplitting the same pupils 500 times does not give 500 samples. Before you trust a test, run it
#   where you know that there is nothing to find.
# - Say when each predictor is known. Each mark was worth far more here than the five extra models.

# %% [markdown]
# ## Exercises
#
# ```{exercise}
# :label: rbe-architecture
# A convolution assumes that neighbouring steps belong together, but a table's columns come in no
# such order. Take all five convolutions out of AlexNet, and train it again. What is lost?
# ```
#
# ```{solution-start} rbe-architecture
# :class: dropdown
# ```

# %%
from torch import nn

from edubook.models.networks.initial_weights import start_like_keras


def without_convolutions(columns, outputs):
    network = AlexNet(columns, outputs, width)
    network.convolutions = nn.Identity()
    network.dense[0] = nn.Linear(columns, 2 * width)
    return start_like_keras(network)  # initial weights, drawn as for the book's AlexNet


# %% [markdown]
# A classifier's `network` setting takes any function that makes a module. All else stays the same.

# %%
from sklearn.base import clone

alexnet = ensemble.members()["AlexNet"]
dense_only = clone(alexnet).set_params(network=without_convolutions)
networks = {
    "AlexNet": make_pipeline(*pipeline[:-1], alexnet),
    "Without convolutions": make_pipeline(*pipeline[:-1], dense_only),
}
compared = run.evaluate("architecture", networks, data, target, first_fifty, metrics=task.metrics)
score_table(compared.summary, "Mean scores, with the range of 95% of runs below")

# %% [markdown]
# Nothing that we can measure. The three dense layers do as well alone, so on these pupils the
# convolutions add weights and no skill.
#
# ```{solution-end}
# ```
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
from sklearn.tree import DecisionTreeClassifier

stump = make_pipeline(prepare, DecisionTreeClassifier(max_depth=1))
one_question = run.evaluate("stump", {"One question": stump}, data, target, splits)
both = pd.concat([one_question.summary, middle.summary.query("model == 'Ensemble'")])
score_table(both.query("metric == 'accuracy'"), "One question against six models")

# %% [markdown]
# One question scores a little above the whole ensemble. It never loses the second period's mark to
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
by_runs = {}
for runs in (5, 50, 500):
    by_runs[f"{runs} runs"] = dm.false_alarms(schools // 4, 649, runs, seed=seed).mean()
shares = pd.DataFrame(by_runs).loc[[dm.OVER_RUNS, dm.CORRECTED]].rename_axis("Test")
with theme.stamped("Simulated schools"):
    alarm_table = table(shares, "Share of schools with a false alarm", digits=2)
alarm_table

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
import numpy as np
from sklearn.linear_model import LogisticRegression

background = tables.get("no marks", data)
noise = pd.DataFrame(np.random.default_rng(seed).normal(size=(len(data), 200))).add_prefix("noise ")
selection = make_pipeline(prepare, filter_columns, clone(eliminate).set_params(random_state=seed))
inside = {"Inside each split": make_pipeline(*selection, LogisticRegression())}
before = {"Before the split": LogisticRegression()}

# %% [markdown]
# The leaky version selects from every row, and only then splits what is left.

# %%
results = []
for name, known in {"real columns": background, "with noise": background.join(noise)}.items():
    leaked = clone(selection).fit_transform(known, target)
    results.append(run.evaluate(name, inside, known, target, first_fifty).summary)
    results.append(run.evaluate(name, before, leaked, target, first_fifty).summary)
score_table(pd.concat(results), "Mean accuracy, by where selection is done", columns="experiment")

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
# With wider networks, on the mathematics course, or on transcripts of your own with one row a
# pupil:
#
# ```console
# $ edubook run rbe_ensemble --scale quick -p width 32
# $ edubook run rbe_ensemble --scale quick -p course mat
# $ edubook run rbe_ensemble --scale quick -p data_path transcripts.xlsx -p target_column result
# ```
#
# The result may be a mark out of 20, 0 and 1, or Pass and Fail. Every other column is a predictor,
# except dates and text with over 50 different values, such as names. The ladder's two lower rungs
# run if the earlier marks are named `G1` and `G2`.
