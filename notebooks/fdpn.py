# %% [markdown] tags=["finding"]
# # FDPN: the score comes back, but we can't find the gain
#
# Jiao {cite}`fdpn` joins three models from recommender systems (FM, DNN and PNN in the figure), and
# predicts who will pass an Open University course with an accuracy of
# {glue:text}`claimed / FDPN accuracy`. From students' clicks on the course's website, counted over
# the whole course, we get {glue:text}`as described / FDPN / accuracy` and a lead over logistic
# regression. But the gain over a plain neural network is {glue:text}`gain` percentage points, where
# the paper has two.
#
# Counting the whole course is our choice, made when we knew the scores, and the paper's text names
# clicks *before* the course three times. With only those clicks, the accuracy is
# {glue:text}`before the course / FDPN / accuracy`.
#
# {glue}`headline`

# %% [markdown] tags=["worksheet", "remove-cell"]
# # FDPN: do three models together predict better than one?
#
# Jiao {cite}`fdpn` joins three models from recommender systems, and predicts who will pass an Open
# University course with an accuracy of {glue:text}`claimed / FDPN accuracy`, two percentage points
# more than a plain neural network. You will build the model, see whether the score and the gain
# come back, and work out how early in a course it could warn anyone.

# %% tags=["parameters"]
scale = "paper"  # paper, quick or smoke
seed = 0  # decides every split and every model's random draws
repeats = 20  # how many random 80/20 splits are drawn
width = 256  # how many units a hidden layer has
epochs = 100  # the most passes over the training rows; early stopping usually comes first
learning_rate = 0.001  # Adam's step size
components = 16  # how many columns PCA, LPP and latent Dirichlet allocation keep
device = "cpu"  # where the networks train: cpu, or cuda

# %%
from edubook.run import Run

training = {"width": width, "epochs": epochs, "learning_rate": learning_rate, "device": device}
run = Run("fdpn", scale=scale, seed=seed, repeats=repeats, components=components, **training)
run.require(min(width, epochs) >= 1, f"width and epochs must be 1 or more, not {width}, {epochs}.")
run.require(learning_rate > 0, f"learning_rate must be above 0, not {learning_rate}.")
run.require(1 <= components <= 33, f"components must be from 1 to 33, not {components}.")
run.banner()

# %% [markdown]
# ## The paper's idea
#
# Three hundred clicks on quizzes may be a lot in one module and very few in another. What a column
# says can depend on a second column, and building such *feature interactions* by hand takes an
# expert. Recommender systems, which guess what a customer will buy or click on, learn their
# interactions from the data. The paper borrows three ways of doing so, and runs them side by side.
# It calls the result a *factorization deep product neural network*, or FDPN.

# %% tags=["remove-input"]
from edubook.display.figures.diagram import plot_diagram

fm = "FM\nadds up the\npairs' products"
dnn = "DNN\na hidden layer\nover the vectors"
pnn = "PNN\na hidden layer over\nvectors and products"
first = [["An enrolment: 33 columns"], ["Embedding layer: a short vector for each column"]]
last = [["Join the three outputs"], ["Sigmoid: the chance of a pass"]]
plot_diagram([*first, [fm, dnn, pnn], *last], "Three readers of one embedding layer")

# %% [markdown]
# ## The data
#
# The paper predicts pass or fail. It says that part of its data comes from the
# [Open University's dataset](../book/datasets.md), OULAD, and the text that we had names no other
# source. The paper presents the seven modules as sport courses. In OULAD they are distance-learning
# modules in social science and in science and technology, so this chapter says nothing about
# physical education.
#
# The paper starts from 54 variables and keeps 33, but their list is not in the text that we had. So
# we chose 33 columns of the kinds that it names:
#
# - nine about the learner: gender, region, education, deprivation band, age band, disability,
#   earlier attempts, credits and day of registration;
# - three about the course: its module, its {term}`presentation` and its length;
# - the clicks on each of 20 kinds of activity on the course's website, such as forums and quizzes;
# - the total of clicks before the course began.
#
# That text describes no split either, so we test on a random fifth of the rows. A *task* holds
# these choices: the rows, the columns, the label and the split.

# %%
from edubook.display.page import quote, show_source
from edubook.tasks import fdpn

show_source(fdpn.columns_of, fdpn.task)

# %% [markdown]
# We load the task, and count what it holds.

# %%
task = fdpn.task(run.simulated)
data, target = task.data, task.target
run.record("cohort", "OULAD", "rows", len(data))
run.record("cohort", "OULAD", "modules", data["code_module"].nunique())
quote(pass_share=f"{target.mean():.1%}")

# %% [markdown]
# That is {glue:text}`cohort / OULAD / rows` {term}`enrolments <enrolment>`, of which
# {glue:text}`pass_share` passed. The paper prints {glue:text}`claimed / Rows after preprocessing`,
# which differs from the real count by two swapped digits.
#
# How much do clicks alone say? That depends on the *window*, the stretch of days over which we
# count them. Here are four windows, from the whole course down to the days before it began.

# %%
from edubook.datasets import oulad

tables = oulad.load(run.simulated)
whole, half, quarter = tables.at(), tables.at(share=0.5), tables.at(share=0.25)
before = tables.at(day=-1)
stayed = tables.outcomes["final_result"] != "Withdrawn"

# %% [markdown]
# For three of these windows, we sort each course's students into tenths by their clicks.

# %%
import numpy as np
import pandas as pd

from edubook.display.figures.fdpn import plot_pass_rates

windows = {"Whole course": whole, "First quarter": quarter, "Before the course": before}
clicks = pd.DataFrame({name: each.select("activity").sum(axis=1) for name, each in windows.items()})
tenths = np.ceil(10 * clicks[stayed].groupby(tables.enrolments["course"]).rank(pct=True))
pass_rates = pd.DataFrame({name: target.groupby(tenths[name]).mean() for name in windows})
plot_pass_rates(pass_rates, "The longer we wait, the more clicks say")

# %% [markdown] tags=["finding"]
# Over the whole course, almost nobody in the quietest tenth passes. Clicks from before the course
# separate the students far less.

# %% [markdown]
# It matters, then, *which* clicks the paper used, and the text that we had doesn't settle that. It
# sets no window for the clicks as a whole, but three of the four kinds that it names are from
# before the course. We made the whole course our {term}`primary reading` when we already knew
# roughly what both would score. A match under that reading is therefore weaker evidence than a
# blind one, and we report the other beside it.
#
# ## The model
#
# These models read categories, not numbers. So each column is cut into at most 15 bins, whose edges
# are learned from the training rows, with one more bin for missing values. Recommender systems call
# a column a *field*, and we call its bins *levels*. The {term}`embedding` layer is a look-up table:
# each level of field $i$, such as "module BBB" or "very few forum clicks", has a learned vector
# $\mathbf e_i$. The inner product $p_{ij} = \langle \mathbf e_i, \mathbf e_j \rangle$ then scores a
# *pair* of levels, even a pair that is rare in training.

# %% tags=["model"]
from edubook.models.fdpn.network import Embedding, inner_products

show_source(Embedding, inner_products)

# %% [markdown]
# The **factorization machine** (FM) adds up all those products, and one learned weight $w_i$ for
# the level of each field. Its code never forms the products one by one, and
# {ref}`an exercise <fdpn-pairs>` shows why that works.
#
# $$
# y_\text{FM} = \sum_i w_i + \sum_{i<j} p_{ij}
# $$

# %% tags=["model"]
from edubook.models.fdpn.network import FM

show_source(FM)

# %% [markdown]
# The **deep neural network** (DNN) passes the vectors through a hidden layer. The **product neural
# network** (PNN) does the same, but is handed the products too. Square brackets mean that their
# contents are laid end to end, as one long vector.
#
# $$
# \mathbf h_\text{DNN} = \operatorname{ReLU}(W [\mathbf e] + \mathbf b)
# $$
#
# $$
# \mathbf h_\text{PNN} = \operatorname{ReLU}(W' [\mathbf e, \mathbf p] + \mathbf b')
# $$

# %% tags=["model"]
from edubook.models.fdpn.network import DNN, PNN, hidden_layers

show_source(hidden_layers, DNN, PNN)

# %% [markdown]
# A last layer weighs the outputs of all three parts, and the sigmoid $\sigma$ turns that sum (the
# *logit*) into the chance of a pass. Training minimises cross-entropy plus an L2 penalty, which
# keeps the weights small.
#
# $$
# \hat y = \sigma(\mathbf v^\top [y_\text{FM}, \mathbf h_\text{DNN}, \mathbf h_\text{PNN}] + c)
# $$

# %% tags=["model"]
from edubook.models.fdpn.network import FDPNNetwork

show_source(FDPNNetwork)

# %% [markdown]
# The estimator `FDPN` makes the bins, builds this network and trains it with
# {term}`early stopping`. The paper's final choice is one hidden layer of 256 units, with ReLU.
# (`run.sized` only shrinks a setting for the book's own quick tests, at smoke scale.)

# %%
from edubook.models.fdpn import FDPN

base = FDPN(
    width=run.sized(width, smoke=1 + width // 32),
    epochs=run.sized(epochs, smoke=1 + epochs // 100),
    learning_rate=learning_rate,
    device=device,
)
base.build_network(data, outputs=1)

# %% [markdown]
# The DNN reads 33 vectors of 8 numbers, and the PNN reads the 528 pairs' products as well. Any part
# can be switched off, which gives seven *structures*. The paper's Table 6, which we took from the
# publisher's page, scores them all. One has a name of its own: **DeepFM**, a well-known
# recommender, is an FM and a DNN over one embedding layer. So FDPN is DeepFM plus a PNN. Each
# structure gets a first step that turns categories into whole numbers.

# %%
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from edubook.models.baselines import LabelEncoding, yardsticks
from edubook.models.fdpn import STRUCTURES


def fdpn_with(**changes):
    return make_pipeline(LabelEncoding(), clone(base).set_params(**changes))


structures = {name: fdpn_with(parts=parts) for name, parts in STRUCTURES.items()}

# %% [markdown]
# The paper also compares FDPN with two classic models, which need numbers on a common scale. Raw
# counts of clicks would handicap them, so we take `arcsinh` of each number, a logarithm that is
# safe at zero and below. Categories are *one-hot* encoded: each becomes a column of zeros and ones.

# %%
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
numbers = make_pipeline(SimpleImputer(), FunctionTransformer(np.arcsinh))
is_category = make_column_selector(dtype_include="category")
one_hot = make_column_transformer((categories, is_category), remainder=numbers)

# %% [markdown]
# The two classic models are logistic regression and a support vector machine (SVM).

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

rivals = {
    "Logistic regression": make_pipeline(
        one_hot, StandardScaler(), LogisticRegression(max_iter=1000)
    ),
    "SVM": make_pipeline(one_hot, StandardScaler(), SVC()),
}

# %% [markdown]
# ## Do the numbers come back?
#
# We draw the split {glue:text}`as described / FDPN / accuracy / times`, with new starting
# weights each time, and give the range in which one more such run would fall. Two yardsticks run
# beside the paper's models: a {term}`baseline` that always answers "pass", and {term}`LightGBM`, a
# standard model of boosted trees, with its default settings.

# %% [markdown] tags=["worksheet", "remove-cell"]
# Before you run this, guess how far apart the best and the worst of the seven structures will be.
# And how far behind will logistic regression come?

# %%
from edubook.display.tables import score_table

splits = run.splits_of(task, quick=1, smoke=1)
models = structures | rivals | yardsticks()
extra_metrics = ["auc_labels", "specificity"]
primary = run.evaluate_task("as described", models, task, splits, metrics=extra_metrics)
caption = "Mean scores with the whole course's clicks, and below each the range of 95% of reruns"
score_table(primary.summary.query("metric in ['accuracy', 'precision', 'recall', 'f1']"), caption)

# %% [markdown]
# Now we set FDPN's row of Table 6 against our scores. The book's [rule](../book/verdicts.md) gives
# each verdict.

# %%
from edubook.display.tables import verdict_table

so_far = run.verdicts(so_far=True)
four_scores = so_far.query("source == 'Table 6' and not claim.str.endswith('AUC')")
quote(table_6_reproduced=(four_scores["verdict"] == "reproduced").sum())
verdict_table(so_far, "FDPN's row of Table 6", matching=r"^FDPN \w+ \| Table 6")

# %% [markdown] tags=["finding"]
# Table 6 comes back well: of the 28 accuracies, precisions, recalls and F1 scores in its seven
# rows, {glue:text}`table_6_reproduced` are reproduced. But look at how alike our models are. The FM
# alone has an accuracy of {glue:text}`as described / FM / accuracy`, and plain logistic regression
# of {glue:text}`as described / Logistic regression / accuracy`. One score does not come back: our
# AUC is far *higher* than the paper's.

# %% [markdown] tags=["worksheet", "remove-cell"]
# Change the network in the cells above: let `inner_products` return the products' squares, say, or
# give `hidden_layers` an `nn.Dropout`. Run those cells again, and then this one, which trains your
# version beside the paper's. Is the difference larger than the ranges?
#
# ```python
# def my_network(fields, outputs):
#     levels, size, units = base.levels, base.embedding_size, base.width
#     pairs = fields * (fields - 1) // 2
#     embedding = Embedding(fields, levels, size)
#     parts = {
#         "fm": FM(fields, levels, outputs),
#         "dnn": DNN(hidden_layers(fields * size, units, 1, nn.ReLU)),
#         "pnn": PNN(hidden_layers(fields * size + pairs, units, 1, nn.ReLU)),
#     }
#     prediction = nn.Linear(outputs + 2 * units, outputs)
#     nn.init.eye_(prediction.weight[:, :outputs])  # the FM's output starts at full weight
#     return FDPNNetwork(embedding, nn.ModuleDict(parts), prediction)
#
#
# pair = {"Mine": fdpn_with(network=my_network), "FDPN": fdpn_with()}
# mine = run.evaluate("my network", pair, data, target, splits)
# score_table(mine.summary, "Mean accuracy of your network and the paper's, with their ranges")
# ```

# %% [markdown]
# ### Two kinds of AUC
#
# The {term}`ROC curve` shows what a model finds, and what it gets wrong, at every threshold on its
# probabilities. The area under it, the {term}`AUC`, measures how well the model *ranks* the
# students. Hand scikit-learn's `roc_auc_score` *hard labels*, the final answers 0 or 1, and it
# raises no error. It just sees one threshold instead of all of them. That point is fixed by the
# {term}`recall`, the share of passes that are found, and the {term}`specificity`, the share of
# fails that are found.

# %%
from edubook.display.figures.fdpn import plot_two_areas
from edubook.evaluation.curves import roc_curves

curve = roc_curves(primary.predictions)["FDPN"]
specificity, recall = primary.mean("FDPN", "specificity"), primary.mean("FDPN", "recall")
plot_two_areas(curve, specificity, recall, "Hard labels cut the corners off FDPN's ROC curve")

# %% [markdown] tags=["finding"]
# From probabilities FDPN's AUC is {glue:text}`as described / FDPN / auc`, and from hard labels
# {glue:text}`as described / FDPN / auc_labels`.

# %% [markdown]
# Which kind does the paper print? We set its seven AUCs beside both kinds of ours.

# %%
from edubook.claims.derived.fdpn import printed_table
from edubook.display.figures.fdpn import plot_two_readings

table_6 = printed_table(run.ledger, list(STRUCTURES))
kinds = {"Probabilities": (primary, "auc"), "Hard labels": (primary, "auc_labels")}
plot_two_readings(table_6["auc"], kinds, "The paper's AUCs lie with those of hard labels")

# %% [markdown] tags=["finding"]
# All seven lie with the AUCs of hard labels, and the arithmetic near the end of this chapter shows
# the same from Table 6 alone. If that is what they are, the paper undersells its own model.

# %% [markdown]
# ### Is the gain larger than the luck?
#
# The paper's main claim is that FDPN gains two percentage points over the DNN, and in Table 6 every
# part that is added raises the accuracy. Our models share their splits, so we can subtract their
# accuracies split by split. If the interval of the mean difference crosses zero, the difference
# could be luck.

# %%
from edubook.display.figures.ranges import plot_ranges

others = [name for name in models if name not in ("FDPN", "Do nothing")]
leads = pd.DataFrame([primary.compare("FDPN", name, "accuracy") for name in others], others)
gain, low, high = 100 * leads.loc["DNN", ["mean", "low", "high"]]
accuracy = primary.by_split("accuracy")
best_gain = 100 * (accuracy["FDPN"] - accuracy["DNN"]).max()
quote(1, gain=gain, gain_low=low, gain_high=high, best_gain=best_gain)
title = "FDPN leads the two classic models, is level with its own parts, and trails LightGBM"
plot_ranges(leads, title, "FDPN's mean lead in accuracy", zero=True, bars="interval")

# %% [markdown] tags=["finding"]
# FDPN's lead over logistic regression and the SVM comes back, in accuracy and in AUC, though not in
# recall. Its lead over the DNN is {glue:text}`gain` points, with a {term}`confidence interval` from
# {glue:text}`gain_low` to {glue:text}`gain_high`. Could the paper's two points be one lucky split?
# The largest lead on any of our splits is {glue:text}`best_gain` points, so luck alone would hardly
# do it.
#
# The gain shrinks for two reasons: our FM and DNN score above the paper's, and our FDPN scores
# below the paper's. So a better-tuned FDPN may exist, though an untuned LightGBM, at
# {glue:text}`as described / LightGBM / accuracy`, is already about as accurate as the claim.

# %% [markdown]
# Table 6 also puts the seven structures in an order. We rank them on each of our splits, and count
# how often each takes each place.

# %%
from edubook.claims.derived.fdpn import in_printed_order
from edubook.display.figures.fdpn import plot_places

same_order = in_printed_order(accuracy, table_6["accuracy"])
run.record("as described", "structures", "same order", same_order)
plot_places(accuracy, table_6["accuracy"], "The order of the structures changes with the split")

# %% [markdown] tags=["finding"]
# Table 6's exact order appears in {glue:text}`as described / structures / same order / count` of
# our splits. One thing agrees with it: the four structures with a PNN tend to take the upper
# places. So the products do seem to add a little, but joining further parts to the PNN adds nothing
# that we can measure.

# %% [markdown]
# ### Width, activation and depth
#
# The paper reports that 256 units are the best of six widths, that ReLU is two points better than
# tanh, and that a third hidden layer does clear harm. We change one setting at a time.

# %%
variants = {
    f"{units} units": fdpn_with(width=run.sized(units, smoke=units // 16))
    for units in (16, 32, 64, 128, 512)
}
variants["tanh"] = fdpn_with(activation="tanh")
variants["2 layers"] = fdpn_with(layers=2)
variants["3 layers"] = fdpn_with(layers=3)
settings = run.evaluate("settings", variants, data, target, splits, metrics=task.metrics)

# %% [markdown]
# Again we subtract split by split. The {term}`corrected resampled t-test` gives the intervals,
# widened because our splits share most of their rows.

# %%
from edubook.evaluation.statistics import corrected_t_test


def changes_from_fdpn(experiment):
    changes = experiment.by_split("accuracy").sub(accuracy["FDPN"], axis=0).dropna()
    tests = [corrected_t_test(changes[name], experiment.test_to_train) for name in changes]
    return pd.DataFrame(tests, changes.columns)


title = "No other setting differs clearly from one layer of 256 ReLU units"
plot_ranges(
    changes_from_fdpn(settings), title, "Mean change in accuracy", zero=True, bars="interval"
)

# %% [markdown] tags=["finding"]
# With tanh the accuracy is {glue:text}`settings / tanh / accuracy`, and with three layers
# {glue:text}`settings / 3 layers / accuracy`, against {glue:text}`as described / FDPN / accuracy`
# for the paper's choice.

# %% [markdown]
# Our networks stop early, which guards the larger ones against the overfitting that the paper
# describes. So we switch that off, and train four of them for 20 {term}`epochs <epoch>` on the
# first three splits.

# %%
no_stopping = {"patience": None, "validation_share": 0, "epochs": run.sized(20, smoke=1)}
unguarded = {
    "FDPN": fdpn_with(**no_stopping),
    "DNN": fdpn_with(parts=["dnn"], **no_stopping),
    "FDPN with tanh": fdpn_with(activation="tanh", **no_stopping),
    "FDPN with 3 layers": fdpn_with(layers=3, **no_stopping),
}
three_splits = run.repeated(task.splits.splitter, 3, quick=1, smoke=1)
overtrained = run.evaluate("20 epochs", unguarded, data, target, three_splits)
score_table(overtrained.summary, "Mean accuracy without early stopping, and its 95% range")

# %% [markdown] tags=["finding"]
# Now the paper's pattern begins to show. Three layers fall to
# {glue:text}`20 epochs / FDPN with 3 layers / accuracy` against
# {glue:text}`20 epochs / FDPN / accuracy` for one, and tanh is a little behind too. These splits
# are too few for a verdict, but the paper's finding on depth may well be true of the way that it
# trained. The DNN still stays close to FDPN.

# %% [markdown]
# ### Reducing the columns first
#
# Last, the paper tries *dimensionality reduction* before FDPN: many columns are replaced by a few
# mixtures of them. **Principal component analysis** (PCA) keeps the directions in which the rows
# vary most. **Locality preserving projections** (LPP) keep those in which neighbouring rows stay
# closest. The third method is "LDA", which the paper spells out as **latent Dirichlet allocation**,
# a model of the topics in documents that needs numbers of at least zero. Beside PCA and LPP, those
# letters usually mean **linear discriminant analysis**, which keeps the direction that best
# separates the classes. We run both.

# %%
from sklearn.decomposition import PCA, LatentDirichletAllocation
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from edubook.models.fdpn.lpp import LocalityPreservingProjection

pca, lpp = PCA(components), LocalityPreservingProjection(components)
discriminant, absolute = LinearDiscriminantAnalysis(), FunctionTransformer(np.abs)
topics = LatentDirichletAllocation(components, learning_method="online", max_iter=1)

# %% [markdown]
# Each reduction is learned from the training rows of the one-hot table, and FDPN then trains on the
# reduced columns.

# %%
reducers = {
    "PCA": make_pipeline(one_hot, StandardScaler(), pca, base),
    "LPP": make_pipeline(one_hot, StandardScaler(), lpp, base),
    "Latent Dirichlet allocation": make_pipeline(one_hot, absolute, topics, base),
    "Linear discriminant analysis": make_pipeline(one_hot, StandardScaler(), discriminant, base),
}
reductions = run.evaluate("reductions", reducers, data, target, splits)

# %% [markdown]
# Two of our guesses could be unfair to them. Standardising gives a rare category as much weight as
# a count of clicks, and one pass over the rows is little for a topic model. We try the alternatives
# on the first five splits.

# %%
patient_topics = clone(topics).set_params(max_iter=run.sized(5, smoke=2))
reducers = {
    "PCA, not standardised": make_pipeline(one_hot, pca, base),
    "LPP, not standardised": make_pipeline(one_hot, lpp, base),
    "Latent Dirichlet allocation, five passes": make_pipeline(
        one_hot, absolute, patient_topics, base
    ),
}
five_splits = run.repeated(task.splits.splitter, 5, quick=1, smoke=1)
other_reductions = run.evaluate("other reductions", reducers, data, target, five_splits)

# %% [markdown]
# The paper says that PCA helps most, that LPP helps less, and that LDA doesn't help. We note on
# each split whether a reduction failed to help, and plot the mean changes from plain FDPN.

# %%
for experiment in (reductions, other_reductions):
    for name, reduced in experiment.by_split("accuracy").items():
        run.record(experiment.name, name, "no gain", (reduced - accuracy["FDPN"]).dropna() <= 0)
changes = pd.concat([changes_from_fdpn(reductions), changes_from_fdpn(other_reductions)])
title = "Every reduction costs accuracy"
plot_ranges(changes.sort_index(), title, "Mean change in accuracy", zero=True, bars="interval")

# %% [markdown] tags=["finding"]
# The paper's finding that LDA doesn't help comes back, in either meaning and with more passes, and
# so does PCA's lead over LPP. But for us neither PCA nor LPP *improves* FDPN. PCA gives
# {glue:text}`reductions / PCA / accuracy` and LPP {glue:text}`reductions / LPP / accuracy`, against
# {glue:text}`as described / FDPN / accuracy` with no reduction.
#
# Standardising does much of that harm. Without it PCA gives
# {glue:text}`other reductions / PCA, not standardised / accuracy` and LPP
# {glue:text}`other reductions / LPP, not standardised / accuracy`. Both are still short of plain
# FDPN, but LPP moves from last to first, so the order of the three rests on our guesses. The number
# of columns kept is a guess too: set `components` to try another.

# %% [markdown]
# ### Did we guess wrong?
#
# Four choices that the text leaves open could move the headline: the clicks, the bins, the learning
# rate and when training stops. The clicks can be those of the whole course, those from before it,
# or both side by side. That third option has 53 columns, close to the 54 variables that the paper
# starts from.

# %%
columns_by_window = {
    "whole course": data,
    "before the course": fdpn.columns_of(before)[stayed],
    "both side by side": data.join(before.select("before_course")),
}

# %% [markdown]
# Each combination of options is a {term}`reading` of the paper, and there are 54. We run a balanced
# sample, in which a choice's options appear equally often, each reading on the first two splits.

# %% [markdown] tags=["worksheet", "remove-cell"]
# Before you run this, guess which of the four choices moves the accuracy most.

# %%
from edubook.claims.readings import Reading

two_splits = run.repeated(task.splits.splitter, 2, quick=1, smoke=1)


def reading(clicks, bins, learning_rate, stopping):
    schedule = {} if stopping == "early" else no_stopping
    model = fdpn_with(levels=bins + 1, learning_rate=learning_rate, **schedule)
    return Reading(model, columns_by_window[clicks], target, two_splits)


readings = run.read_every_way(reading, most=18)

# %% [markdown]
# The {term}`specification curve` sorts the readings by score, and marks the options that each took.

# %%
from edubook.display.figures.readings import plot_readings_curve

plot_readings_curve(readings, "No reading reaches the claim without clicks from the course itself")

# %% [markdown] tags=["finding"]
# Of our {glue:text}`readings / count` readings, {glue:text}`readings / reaching` come within the
# {term}`margin` of the claim, and the best scores {glue:text}`readings / best`. Of the
# {glue:text}`readings / without a leak` readings that have no leak,
# {glue:text}`readings / reaching without a leak` reach the claim.

# %% [markdown]
# The figure marks the whole course's clicks as a {term}`leak`, since they come too late for a
# warning. The table shows how far the accuracy moves, on average, when another option takes the
# place of ours.

# %%
from edubook.display.tables import choice_table

choice_table(readings)

# %% [markdown] tags=["finding"]
# The window of clicks outweighs everything else, and the bins hardly matter. The high learning rate
# and the 20 fixed epochs do most of their harm in the readings that have both, where nothing stops
# the network from overfitting. Both windows side by side also come near the claim, so the paper's
# words and its score can both be right: it may have used clicks from before the course *and* from
# during it.

# %% [markdown]
# ## Do they mean what they seem to?
#
# The paper wants to help students in time, and faults earlier work for predicting only when a
# course is over. So here is Table 6 again, on five splits, with only the clicks made before the
# first day.

# %%
early_data = columns_by_window["before the course"]
early = run.evaluate("before the course", structures, early_data, target, five_splits)
by_window = {"Whole course": (primary, "accuracy"), "Before the course": (early, "accuracy")}
title = "Table 6 comes back only with the whole course's clicks"
plot_two_readings(table_6["accuracy"], by_window, title)

# %% [markdown] tags=["finding"]
# FDPN falls to {glue:text}`before the course / FDPN / accuracy`, not far above the
# {glue:text}`as described / Do nothing / accuracy` of always answering "pass".

# %% [markdown]
# What do the later clicks tell a model? We count who never clicks in the second half of the course.

# %%
went_quiet = clicks["Whole course"] == half.select("activity").sum(axis=1)
share_quiet = went_quiet[stayed].groupby(target).mean()
quote(quiet_fails=f"{share_quiet[0]:.0%}", quiet_passes=f"{share_quiet[1]:.1%}")

# %% [markdown] tags=["worksheet", "remove-cell"]
# Here is their share among those who fail (0), and among those who pass (1). What might a model
# learn from that, and when could a school know it?
#
# ```python
# share_quiet
# ```

# %% [markdown] tags=["finding"]
# That is {glue:text}`quiet_fails` of those who fail, against {glue:text}`quiet_passes` of those who
# pass. The model is in good part noticing who has already gone. For a model that should warn in
# time this is {term}`data leakage`: it reads what nobody could know yet.

# %% [markdown]
# Now we build a {term}`ladder`: we correct one thing at each *rung*, and score it on five splits.
# The preprocessing needs no correction, since our bins are already learned from the training rows
# alone. But some students enrol more than once, so the first correction keeps all of a student's
# rows on one side of the split.

# %%
from sklearn.model_selection import GroupShuffleSplit

passed = tables.outcomes["final_result"].isin(["Pass", "Distinction"]).astype(int)
students = tables.enrolments["id_student"]
by_student = run.repeated(GroupShuffleSplit(1, test_size=0.2), 5, quick=1, smoke=1)
climbers = {"FDPN": fdpn_with()} | yardsticks()


def rung(name, columns, rows, splits=by_student):
    options = {"groups": students[rows], "metrics": ["accuracy", "specificity", "auc"]}
    return run.evaluate(name, climbers, columns[rows], passed[rows], splits, **options)


# %% [markdown]
# Then we cut the clicks earlier and earlier. So far we have left out those who withdrew, but on the
# first day nobody knows who they will be. So one more rung puts them back, and counts them as not
# passing.

# %%
rung("by student", fdpn.columns_of(whole), stayed)
rung("half", fdpn.columns_of(half), stayed)
rung("quarter", fdpn.columns_of(quarter), stayed)
rung("day 0", fdpn.columns_of(before), stayed)
first_day = rung("everyone enrolled", fdpn.columns_of(before), before.enrolled)

# %% [markdown]
# Even that rung trains on the final results of a student's own classmates, which no school has on
# the first day. So the last one trains on 2013 and tests on October 2014, in the modules that ran
# in both years. We drop the column that names the presentation, since next year's name is always
# new. This rung has one split, so its range shows only how the models' seeds vary.

# %%
from edubook.evaluation.group_splits import LastPeriod

module, intake = tables.enrolments["code_module"], tables.enrolments["code_presentation"]
in_2013 = intake.str.startswith("2013")
rows = before.enrolled & module.isin(module[in_2013]) & (in_2013 | (intake == "2014J"))
forward = run.repeated(LastPeriod(intake[rows]), 5, quick=1, smoke=1, same_rows=True)
columns = fdpn.columns_of(before).drop(columns="code_presentation")
next_year = rung("next year", columns, rows, forward)

# %% [markdown]
# Here is the whole ladder. Its last two rungs have other students, so the baseline moves too.

# %% [markdown] tags=["worksheet", "remove-cell"]
# Before you draw it, guess which correction costs the most. On the last rung, will FDPN still beat
# doing nothing?

# %%
from edubook.display.figures.ranges import plot_ladder

rungs = {
    "Whole course's clicks": "as described",
    "Each student on one side": "by student",
    "Clicks of the first half": "half",
    "Clicks of the first quarter": "quarter",
    "Clicks before the course": "day 0",
    "With those who withdrew later": "everyone enrolled",
    "Next year's students": "next year",
}
title = "The earlier the prediction, the lower the accuracy"
claimed = float(table_6["accuracy"]["FDPN"])
plot_ladder(run.summary, rungs, list(climbers), "accuracy", title, claimed=claimed)

# %% [markdown] tags=["finding"]
# Keeping students apart changes little: FDPN scores {glue:text}`by student / FDPN / accuracy`. Time
# changes a lot: it scores {glue:text}`half / FDPN / accuracy` half way through the course, and
# {glue:text}`quarter / FDPN / accuracy` a quarter of the way in.

# %% [markdown]
# Accuracy hides how many of those in trouble are found, so we add two more scores.

# %%
labels = {experiment: label for label, experiment in rungs.items()}
ladder = run.summary.query("model == 'FDPN' and experiment in @labels")
ladder = ladder.query("metric in ['accuracy', 'specificity', 'auc']").replace(labels)
caption = "FDPN on each rung. Specificity is the share of those who don't pass that it finds."
score_table(ladder, caption, rows="experiment")

# %% [markdown] tags=["finding"]
# With the whole course's clicks FDPN finds {glue:text}`by student / FDPN / specificity / percent`
# of those who fail, and with the clicks from before it only
# {glue:text}`day 0 / FDPN / specificity / percent`.
#
# The last two rungs have the lowest accuracy, and yet they are good news. Many of those enrolled on
# the first day will not pass, so on next year's students doing nothing scores
# {glue:text}`next year / Do nothing / accuracy`, against FDPN's
# {glue:text}`next year / FDPN / accuracy` and LightGBM's
# {glue:text}`next year / LightGBM / accuracy`. Something useful is known before the course begins,
# and it lasts: the AUC is {glue:text}`everyone enrolled / FDPN / auc` among classmates and
# {glue:text}`next year / FDPN / auc` a year on. That holds for modules with a past. We did not test
# a new module, which would probably be harder.

# %% [markdown]
# ## Do the paper's numbers agree with each other?
#
# These [checks](../book/arithmetic.md) need no training, only Table 6 as printed. Accuracy $a$,
# precision $p$ and recall $r$ fix the share $s$ of passes among the test rows, because every error
# is either a pass that was missed or a fail that was called a pass:
#
# $$
# 1 - a = s\,(1 - r) + s\,r\,\frac{1 - p}{p}
# $$
#
# Once we know $s$, the specificity follows too. The mean of recall and specificity is the *balanced
# accuracy*. It is also the area under the two straight lines in the ROC figure above, so it is what
# the AUC of hard labels would be.

# %%
from edubook.display.tables import paper_table

printed = table_6.astype(float)
a, p, r = printed["accuracy"], printed["precision"], printed["recall"]
false_passes = r * (1 - p) / p  # for each student who passes
s = (1 - a) / (1 - r + false_passes)
balanced = (r + 1 - s * false_passes / (1 - s)) / 2
implied = {"Share of passes": s, "Balanced accuracy": balanced, "Printed AUC": printed["auc"]}
paper_table(pd.DataFrame(implied), "What Table 6 implies", digits=4)

# %% [markdown] tags=["finding"]
# Every row implies nearly the same share of passes, which is also that of the real cohort, so we
# very likely have the paper's rows. The last two columns differ only in the fourth decimal.

# %% [markdown]
# The printed scores are rounded, so each one stands for a small span of values. We allow for that,
# and also check whether each F1 follows from its precision and recall.

# %%
from edubook.claims.derived.fdpn import allowed_by_rounding

caption = "Printed scores, beside what the rest of each row implies with rounding allowed for"
paper_table(allowed_by_rounding(table_6), caption)

# %% [markdown] tags=["finding"]
# Every printed score lies in the span beside it, so Table 6 is consistent to its last digit. And in
# every row the AUC equals the balanced accuracy. An AUC of hard labels always does, and one of
# probabilities would hardly do so seven times by chance.

# %% [markdown]
# ## Every claim, and what we had to assume
#
# [How verdicts are reached](../book/verdicts.md) explains the rule and each reason.

# %% tags=["remove-input"]
from edubook.display.tables import assumption_table, verdict_counts

verdicts = run.verdicts()
verdict_counts(verdicts, run.ledger)

# %% tags=["remove-input"]
verdict_table(verdicts, "Every claim")

# %% tags=["remove-input"]
assumption_table(run.ledger.assumptions)

# %% [markdown]
# The paper's Tables 1, 3, 4, 5, 7 and 8 are not in the text that we had. We could test what its
# sentences say about them, but not their figures, such as the scores of its SVM.

# %% [markdown] tags=["finding"]
# ## What to take away
#
# - A score can come back while the comparison built on it does not. Ask for the spread between
#   splits before you read a table's order.
# - Give `roc_auc_score` probabilities. If an AUC equals the mean of recall and specificity, it was
#   probably given labels.
# - Clicks from the whole course describe what happened. For a warning, report the score at the time
#   when someone could act, on a later year's students.

# %% [markdown]
# ## Exercises
#
# ```{exercise}
# :label: fdpn-pairs
# Our 33 columns make 528 pairs, yet the FM never loops over them. Expand
# $\lVert \sum_i \mathbf e_i \rVert^2$ to find out how, and check your formula on random vectors.
# ```
#
# ```{solution-start} fdpn-pairs
# :class: dropdown
# ```

# %%
vectors = np.random.default_rng(seed).normal(size=(33, 8))
pair_by_pair = sum(vectors[i] @ vectors[j] for i in range(33) for j in range(i + 1, 33))
in_one_pass = (np.sum(vectors.sum(axis=0) ** 2) - np.sum(vectors**2)) / 2
print(f"Pair by pair: {pair_by_pair:.6f}. In one pass: {in_one_pass:.6f}.")

# %% [markdown]
# The square holds every pair twice, and each vector once with itself. Subtract the vectors'
# products with themselves, and halve the rest. The PNN has no such short cut, since it gives each
# pair weights of its own.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: fdpn-architecture
# Are the interactions needed at all? Write a network that has none: one learned number for each
# level, added up. Train it on the first three splits, beside FDPN.
# ```
#
# ```{solution-start} fdpn-architecture
# :class: dropdown
# ```

# %%
from torch import nn


class NoInteractions(nn.Module):
    def __init__(self, fields, outputs):
        super().__init__()
        self.embedding = Embedding(fields, base.levels, size=8)
        self.prediction = nn.Linear(fields * 8, outputs)

    def forward(self, codes):
        return self.prediction(self.embedding(codes).flatten(1))


# %% [markdown]
# With no hidden layer, the prediction layer turns each vector into one number and adds them up. The
# setting `network` puts our module in the place of FDPN's, with the same bins and training.

# %%
pair = {"No interactions": fdpn_with(network=NoInteractions), "FDPN": fdpn_with()}
changed = run.evaluate(
    "architecture", pair, data, target, three_splits, metrics=["accuracy", "auc"]
)
score_table(changed.summary, "Mean scores with and without interactions, and their 95% ranges")

# %% [markdown]
# The network without interactions scores {glue:text}`architecture / No interactions / accuracy`
# where FDPN scores {glue:text}`architecture / FDPN / accuracy`, and it ranks the students only a
# little worse. It amounts to logistic regression on the bins. So most of FDPN's lead over our
# earlier logistic regression seems to come from the bins, which let a column's effect be a curve
# and not a straight line, and little from the interactions.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: fdpn-calls
# Tutors have time to call one enrolled student in five, those with FDPN's lowest chance of passing.
# What share of the calls reach someone who would not pass? Compare the first day with a quarter of
# the way in.
# ```
#
# ```{solution-start} fdpn-calls
# :class: dropdown
# ```


# %%
def calls(experiment):
    answers = experiment.predictions.query("model == 'FDPN'")
    called = answers.groupby("repeat")["p_1"].rank(pct=True) <= 0.2
    in_need = answers["truth"] == 0
    return {
        "Calls well placed": in_need[called].mean(),
        "If made at random": in_need.mean(),
        "Those in need reached": called[in_need].mean(),
    }


# %% [markdown]
# The ladder already has the first day. For the other day we add a rung, with everyone who is still
# enrolled a quarter of the way in.

# %%
from edubook.display.tables import table

quarter_in = rung("everyone enrolled at a quarter", fdpn.columns_of(quarter), quarter.enrolled)
days = pd.Index(["First day", "A quarter in"], name="When")
table(pd.DataFrame([calls(first_day), calls(quarter_in)], days), "Calling one in five", digits=2)

# %% [markdown]
# Most calls are well placed on either day. But a quarter of the way in, many of those in need have
# already left, so calls made at random would do worse, and the model adds more. Waiting sharpens
# the list, and loses the students who leave in the meantime.
#
# ```{solution-end}
# ```
#
# ## Rerun it
#
# ```console
# $ edubook run fdpn --scale quick -p seed 7
# ```

# %% tags=["remove-cell"]
from edubook.display.figures.ranges import plot_claims

accuracies = {name: f"{name} accuracy" for name in STRUCTURES}
title = "The seven structures as claimed, and as we found them with the whole course's clicks"
quote(headline=plot_claims(verdicts, accuracies, title, "Accuracy on a fifth of the enrolments"))
results = run.finish()
