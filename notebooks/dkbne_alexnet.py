# %% [markdown] tags=["finding"]
# # DKBNE-AlexNet: a careful paper on a hard problem
#
# This paper {cite}`dkbne_alexnet` predicts a learner's coursework score a quarter of the way
# through a course, and reports that its new network does *not* beat a random forest. Its cohort and
# the errors of its two tree models come back, but our copy of the network is too unsteady to judge:
# on average it is wrong by {glue:text}`pooled / DKBNE-AlexNet / mae` points out of 100 against a
# claimed {glue:text}`pooled / DKBNE-AlexNet / mae / claimed`, with a 95% range of
# {glue:text}`pooled / DKBNE-AlexNet / mae / range` between reruns, mostly because of one input
# column that we chose. We found no leak that matters, and the problem is just hard, since always
# answering the mean is wrong by only {glue:text}`pooled / Do nothing / mae`.
#
# {glue}`headline`

# %% [markdown] tags=["worksheet", "remove-cell"]
# # DKBNE-AlexNet: can a learner's marks be told from their early clicks?
#
# This paper {cite}`dkbne_alexnet` predicts a learner's coursework score, out of 100, a quarter of
# the way through a course. It reports that its new network is wrong by
# {glue:text}`pooled / DKBNE-AlexNet / mae / claimed` points on average, on courses that it has
# never seen. Does that number come back, and is it good?

# %% tags=["parameters"]
scale = "paper"  # paper, quick or smoke
seed = 0  # decides every split and every model's random draws
repeats = 20  # how many times the five-fold cross-validation is repeated
device = "cpu"  # where PyTorch trains the networks
cutoff = 0.25  # the share of each course that has passed when we predict
same_cohort = False  # keep the learners of the paper's cutoff, 0.25, whatever the cutoff is
width = 256  # the size of the first Kronecker layer; the second has half
epochs = 100  # the most that each stage of training may take

# %%
from edubook.run import Run

protocol = {"scale": scale, "seed": seed, "repeats": repeats, "same_cohort": same_cohort}
run = Run("dkbne_alexnet", **protocol, cutoff=cutoff, device=device, width=width, epochs=epochs)
run.require(0 <= cutoff <= 1, f"cutoff is a share of the course, from 0 to 1, not {cutoff}.")
run.require(width >= 2, f"width must be at least 2, not {width}.")
run.require(epochs >= 1, f"epochs must be at least 1, not {epochs}.")
run.banner()

# %% [markdown]
# ## The paper's idea
#
# A quarter of the way through an online course, can we tell what coursework score a learner will
# end with? The paper's model sees who the learner is, how the course is designed and what they have
# clicked on, but none of their marks. It reads each record with two networks, and lets the second
# correct the first.

# %% tags=["remove-input"]
from edubook.display.figures.dkbne_alexnet import plot_architecture

plot_architecture()

# %% [markdown]
# ## The data
#
# [OULAD](../book/datasets.md) has a row for each {term}`enrolment` of a learner in a
# {term}`presentation`, which is one term's run of a module. When we say *course*, we mean a
# presentation. The paper keeps those who had not left by the {term}`cutoff` and who have a
# coursework score.

# %%
from edubook.datasets import oulad
from edubook.display.tables import table
from edubook.tasks import dkbne_alexnet

university = oulad.load(simulated=run.simulated)
cohort = university.cohort(share=dkbne_alexnet.CUTOFF if same_cohort else cutoff)
table(cohort.flow, "From the whole dataset to the cohort")

# %% [markdown] tags=["finding"]
# The paper gives the starting number of enrolments and both counts of the last row, and ours are
# exactly the same. We used those counts to settle two details that our text leaves open: how the
# cutoff is rounded, and which assessments count. So we are very likely studying the same people.

# %% [markdown]
# A *task* adds what is known about them, what is to be predicted, and how a model is tested. The
# target is a learner's weighted mean mark for coursework, out of 100. Exams and marks carried over
# from an earlier attempt are left out.

# %%
from edubook.display.page import quote, show_source

show_source(dkbne_alexnet.task)

# %% [markdown]
# We load it, and look at the target.

# %%
from edubook.display.figures.regression import plot_target

task = dkbne_alexnet.task(run.simulated, cutoff, same_cohort)
data, target, presentation = task.data, task.target, task.groups
enrolments = university.enrolments[cohort.rows]
module = enrolments["code_module"].rename("module")
quote(1, target_mean=target.mean(), target_sd=target.std(), predictors=data.shape[1])
plot_target(target, module, "Most scores are high, with a tail of low ones", "coursework score")

# %% tags=["remove-cell"]
from edubook.claims.derived import dkbne_alexnet as derived

run.record_all(derived.cohort(university, cohort.rows, university.at(share=cutoff)))

# %% [markdown]
# Scores average {glue:text}`target_mean`, with a standard deviation (SD) of {glue:text}`target_sd`.
#
# The paper has 84 predictors, and their list is not in the text that we had. From the kinds that it
# names we built {glue:text}`predictors`: {glue:text}`cohort / OULAD / learner columns` on the
# learner, {glue:text}`cohort / OULAD / course columns` on the course's design,
# {glue:text}`cohort / OULAD / engagement columns` on engagement so far, and the clicks on
# {glue:text}`cohort / OULAD / activity columns` types of material.
#
# ## The model
#
# ### The Kronecker branch
#
# The **deep Kronecker network** (DKN) is an ordinary network with thrifty layers. Each weight
# matrix is a sum of a few Kronecker products, in which every entry of a small matrix $A_r$
# multiplies the whole of a small matrix $B_r$. The number of products, $R$, is the *rank*. Only the
# small matrices are learnt, so a layer has far fewer parameters than $W$ has entries.
#
# $$
# W = \sum_{r=1}^{R} A_r \otimes B_r
# $$

# %% tags=["model"]
from edubook.models.dkbne_alexnet.network import DKN, KroneckerLinear

show_source(KroneckerLinear, DKN)

# %% [markdown]
# Three such layers turn a record into a summary of 96 numbers (`LATENT`), and the `head` reads a
# score off it. The eLU activation is a ReLU with a smooth negative side. The paper names two
# Kronecker layers and a *residual projection*. The third layer and the linear `shortcut` around all
# three are our reading of that.
#
# ### The token branch
#
# The **BN-eLU-AlexNet** branch turns the value $x_j$ of column $j$ into a *token* of 24 numbers,
# with a direction $\mathbf w_j$ and an origin $\mathbf o_j$ that belong to that column:
#
# $$
# \mathbf t_j = x_j \mathbf w_j + \mathbf o_j
# $$
#
# Every token then passes through the same five stages, as an image passes through AlexNet's five.
# A stage is a 1×1 convolution, which is a linear map of each token alone, then batch normalisation
# (BN) and eLU.

# %%
from edubook.models.dkbne_alexnet.network import TokenBranch, token_summary

show_source(TokenBranch, token_summary)

# %% [markdown]
# The last lines of `forward` pool a record's tokens in three ways: by *attention*, which is a mean
# with learnt weights, by a plain mean and by a maximum. No step looks at a column's neighbours, so
# the order of the columns means nothing, as it should.
#
# ### The gate
#
# The two branches' summaries $\mathbf a$ and $\mathbf b$ are fused by a layer $f$. A gate $\sigma$,
# between 0 and 1, decides how much of the correction $c$ to apply:
#
# $$
# \mathbf z = f(\mathbf a,\; \mathbf b,\; \mathbf a \odot \mathbf b,\; |\mathbf a - \mathbf b|)
# $$
#
# $$
# \hat y = \hat y_\text{DKN} + \sigma(\mathbf z)\, c(\mathbf z) + \mathbf v^\top \mathbf x
# $$
#
# Here $\odot$ multiplies entry by entry, and $\mathbf v^\top \mathbf x$ is the *wide path*, a plain
# linear model of the record.

# %%
from edubook.models.dkbne_alexnet.network import DKBNEAlexNet

show_source(DKBNEAlexNet)

# %% [markdown]
# The DKN is trained first and frozen as the **anchor**. The rest is trained second, and if no
# {term}`epoch` of it does better on validation rows, the anchor's answer stands. The networks read
# numbers as {term}`z-scores <z-score>`, and have a column for each level of a category. Here is the
# whole hybrid at that size.

# %% tags=["hide-output"]
from edubook.models.dkbne_alexnet import standardised_table

features = standardised_table().fit_transform(data).shape[1]
anchor = DKN(features, outputs=1, width=width, rank=4, dropout=0.1)
print(DKBNEAlexNet(anchor, features, outputs=1, dropout=0.1))

# %% [markdown]
# ### The five models
#
# The paper sets the hybrid against each branch alone, a random forest and {term}`LightGBM`. Our
# networks hold out a few whole presentations from their training rows for {term}`early stopping`.
# The hybrid's anchor *is* the DKN, so one fit gives us both.

# %%
from sklearn.ensemble import RandomForestRegressor

from edubook.models.dkbne_alexnet import BNeLUAlexNetRegressor, DKBNEAlexNetRegressor

training = {"epochs": run.sized(epochs, smoke=1 + epochs // 100), "device": device}
hybrid = DKBNEAlexNetRegressor(width=width, **training)
token_network = BNeLUAlexNetRegressor(**training)
forest = RandomForestRegressor(run.sized(200, smoke=5), max_features=1 / 3, min_samples_leaf=5)

# %% [markdown]
# Each goes into a pipeline, which learns its medians, scales and categories from training rows
# alone. `yardsticks` adds LightGBM, and a {term}`do-nothing baseline` that always answers the mean.

# %%
from sklearn.pipeline import make_pipeline

from edubook.models.baselines import yardsticks

models = {
    "Random forest": make_pipeline(standardised_table(), forest),
    "BN-eLU-AlexNet": make_pipeline(standardised_table(), token_network),
    "DKBNE-AlexNet": make_pipeline(standardised_table(), hybrid),
    **yardsticks(regression=True),
}

# %% [markdown]
# ## Do the numbers come back?
#
# The paper tests on presentations that the model has never seen, by cross-validation with five
# folds of whole presentations. That suits a model meant for new courses, though other terms of the
# same module may be among its training rows. The paper deals the folds three times; we do so
# {glue:text}`pooled / DKBNE-AlexNet / mae / times`. While each network is at hand we also `inspect`
# it, in two ways that we come to below.

# %% [markdown] tags=["worksheet", "remove-cell"]
# Before you run this, look at the histogram of scores again. By how many points would you be wrong,
# on average, if you always answered the mean? How much better do you expect the models to be?

# %%
from edubook.evaluation.extrapolation import clipping_gains, shuffle_and_clip

folds = run.splits_of(task, quick=3, smoke=2)
inspect = {"BN-eLU-AlexNet": clipping_gains, "DKBNE-AlexNet": shuffle_and_clip}
described = run.evaluate_task("as described", models, task, folds, inspect=inspect)

# %% [markdown]
# The main measure is the mean absolute error (MAE), in points of the score. The root mean squared
# error (RMSE) minds large misses more, and R² is the share of the variance that a model explains.
# The paper reports a *pooled* MAE. We take that to mean scoring all the {term}`out-of-fold`
# predictions together, so that a large fold counts for more than a small one. Each repeat gives us
# one such score.

# %%
from edubook.display.tables import score_table

run.record_all(derived.pooled("pooled", described.predictions, task.metrics))
pooled = run.summary.query("experiment == 'pooled'")
score_table(pooled, "Mean pooled scores, with the range of 95% of reruns below them")

# %% tags=["remove-input"]
from edubook.display.tables import verdict_table

verdict_table(run.verdicts(so_far=True), "The paper's headline figures", matching="'s pooled [MR]")

# %% tags=["remove-cell"]
by_repeat = run.scores.query("experiment == 'pooled' and metric == 'mae'").groupby("model")["value"]
quote(2, middle=by_repeat.median()["DKBNE-AlexNet"], worst=by_repeat.max()["DKBNE-AlexNet"])

# %% [markdown] tags=["finding"]
# The two tree models and the token branch come back within the {term}`margin`, though we tuned
# nothing and had to guess the paper's list of predictors. The DKN and the hybrid vary too much for
# a verdict. The hybrid's middle repeat gives {glue:text}`middle`, close to the claim, but its worst
# gives {glue:text}`worst`, which is worse than doing nothing. A range is drawn evenly about its
# mean, so a few such bad repeats stretch it on both sides: no repeat came near the good end of the
# hybrid's.
#
# Now look at the *Do nothing* row, which is not in the text that we had. The forest removes
# {glue:text}`pooled / Random forest / gain over doing nothing / percent` of the error of doing
# nothing. The paper's R² for its hybrid, {glue:text}`pooled / DKBNE-AlexNet / r2 / claimed`, points
# the same way: these models leave most of the variation in scores unexplained.

# %% [markdown] tags=["worksheet", "remove-cell"]
# Now change the Kronecker network in the cell where it is defined, and train your version on the
# first three folds. Can you beat the paper's?
#
# ```python
# from edubook.models.dkbne_alexnet import DKNRegressor
#
#
# def my_network(features, outputs):
#     return DKN(features, outputs, width, rank=4, dropout=0.1)
#
#
# rivals = {
#     "Mine": make_pipeline(standardised_table(), DKNRegressor(network=my_network, **training)),
#     "The paper's": make_pipeline(standardised_table(), DKNRegressor(width=width, **training)),
# }
# three = described.splits[:3]
# mine = run.evaluate("mine", rivals, data, target, three, groups=presentation, metrics=["mae"])
# score_table(mine.summary, "Your Kronecker network beside the paper's")
# ```

# %% [markdown]
# ### Are the models really different?
#
# Learners on one presentation share its materials and its assessments, so the evidence is closer to
# {glue:text}`cohort / OULAD / presentations` presentations than to thousands of rows. The paper's
# tests rightly count presentations, and so we take each model's error on each of them.

# %%
from edubook.evaluation.group_tests import errors_by_group

paper_models = ["Random forest", "LightGBM", "BN-eLU-AlexNet", "DKN", "DKBNE-AlexNet"]
errors = errors_by_group(described.predictions, presentation)
by_presentation = errors[paper_models].groupby("group").mean()
sizes = presentation.value_counts()

# %% [markdown]
# The paper's *bootstrap* draws whole presentations with replacement, 5,000 times, and so does ours.
# The interval says how the error would vary with other presentations like these. The ranges above
# said how it varies between reruns on the same ones.

# %%
from edubook.display.figures.ranges import plot_ranges
from edubook.evaluation.group_tests import group_bootstrap

intervals = group_bootstrap(by_presentation, sizes, seed=seed)
title = "The five models' intervals overlap widely"
plot_ranges(intervals, title, "Pooled MAE", bars="bootstrap interval")

# %% [markdown]
# Overlapping intervals do not show that two models are alike, since a hard presentation is hard for
# both. A *paired* test allows for that, by comparing the two on each presentation. Wilcoxon's test
# asks whether one model wins on more presentations, and by more, than luck would allow.
# {term}`Holm's correction` allows for our asking four times.

# %%
from edubook.display.figures.dkbne_alexnet import gap_table
from edubook.evaluation.group_tests import wilcoxon_holm

forest_errors = by_presentation["Random forest"]
gaps = by_presentation.drop(columns="Random forest").sub(forest_errors, axis=0)
gap_table(gaps, wilcoxon_holm(gaps), "Against the forest, with all repeats averaged")

# %% [markdown] tags=["finding"]
# LightGBM is level with the forest. With all our repeats averaged, each network is significantly
# worse than the forest, which the paper does not find. But averaging so many repeats removes noise
# that the paper's three would keep. In a single repeat we mostly agree with it: the hybrid does not
# differ significantly from the forest in
# {glue:text}`by presentation / DKBNE-AlexNet / no significant difference / count` of
# {glue:text}`pooled / DKBNE-AlexNet / mae / repeats`.

# %% [markdown]
# The paper also shows how the errors spread over folds and presentations.

# %%
from edubook.display.figures.regression import plot_spread

panels = {"Folds": described.by_split("mae")[paper_models], "Presentations": by_presentation}
plot_spread(panels, "Every model's error depends on the courses that it is tested on", "MAE")

# %% [markdown] tags=["finding"]
# The paper finds its hybrid steady, with an SD over folds of
# {glue:text}`spread / DKBNE-AlexNet / SD over folds / claimed`. Over the five folds of a repeat,
# ours averages {glue:text}`spread / DKBNE-AlexNet / SD over folds`, and even our forest's averages
# {glue:text}`spread / Random forest / SD over folds`. Notice the stray dots far to the right of the
# DKN's and the hybrid's boxes.

# %% [markdown]
# ### Why do reruns differ?
#
# A model can go wrong on a new course in two ways: it can fail to tell the learners apart, or
# it can put the whole course too high or too low. To tell which, we cheat. We move each
# presentation's predictions up or down together, until their median miss is zero.

# %%
from edubook.evaluation.group_tests import levelled

right_level = levelled(described.predictions, presentation)
run.record_all(derived.pooled("level put right", right_level, ["mae"]))
both = run.summary.query("experiment in ['pooled', 'level put right'] and metric == 'mae'")
score_table(both, "Pooled MAE, with the range of 95% of reruns below it", columns="experiment")

# %% [markdown] tags=["finding"]
# Now the five models are about equally good, and steady. The hybrid's range shrinks to
# {glue:text}`level put right / DKBNE-AlexNet / mae / range`, and the forest's to
# {glue:text}`level put right / Random forest / mae / range`. So the networks tell a course's
# learners apart as well as the trees do. Reruns differ because a model must guess the level of a
# new course from only a few others, and that guess depends on which ones it was trained on.

# %% [markdown]
# What could mislead a model about a whole course? A tree treats a value beyond its training rows
# like the largest that it has seen, while a network carries its slopes on into the unknown. That is
# *extrapolation*, and we can test for it. To *clip* a column is to pull any value beyond 3 SDs from
# the training mean back to that limit. With each fitted network we clipped one column of the test
# rows, predicted again, and did so for every column in turn. Nothing was retrained.

# %% [markdown] tags=["worksheet", "remove-cell"]
# Guess first: will it help more to clip a learner's clicks, or something about the course?

# %%
from edubook.display.figures.dkbne_alexnet import in_words
from edubook.evaluation.group_tests import inspections_by_group, pooled_by_repeat
from edubook.evaluation.statistics import column_ranges

inspected = inspections_by_group(described, "DKBNE-AlexNet")
gains = pooled_by_repeat(inspected["clipped"], sizes)
largest = column_ranges(gains).nlargest(5, "mean").rename(in_words)
title = "Only one column's far-out values cost the hybrid much"
plot_ranges(largest, title, "Fall in pooled MAE", zero=True)

# %% [markdown]
# Here too, a few very large gains stretch a range on both sides of its mean. A *site* is OULAD's
# word for one item of a course's online material. We look closer at the top column, a course's
# number of sites for Elluminate (a live online classroom), and at the presentation that has most of
# them.

# %%
odd_column = "sites_ouelluminate"
outlier = presentation[data[odd_column].idxmax()]
usual, unusual = data[odd_column][presentation != outlier], data[odd_column].max()
distance = (unusual - usual.mean()) / usual.std()
quote(0, outlier=outlier, unusual=unusual, usual=usual.max(), distance=distance)
table(by_presentation.reindex([outlier]).T.rename_axis("model"), "MAE on that presentation alone")

# %% [markdown]
# {glue:text}`outlier` has {glue:text}`unusual` such sites, and no other presentation has more than
# {glue:text}`usual`. Measured against all the other presentations, that is a z-score of about
# {glue:text}`distance`, though the one that a network meets depends on which of them it was trained
# on. Here is what is left of the networks' error with that one column clipped.

# %%
mae = pooled_by_repeat(errors, sizes)
token_gains = pooled_by_repeat(inspections_by_group(described, "BN-eLU-AlexNet"), sizes)
clipped = "one column clipped"
run.record(clipped, "BN-eLU-AlexNet", "mae", mae["BN-eLU-AlexNet"] - token_gains[odd_column])
run.record(clipped, "DKBNE-AlexNet", "mae", mae["DKBNE-AlexNet"] - gains[odd_column])
score_table(run.summary.query("experiment == @clipped"), "Pooled MAE, with the range of reruns")

# %% [markdown] tags=["finding"]
# The hybrid's error falls from {glue:text}`pooled / DKBNE-AlexNet / mae` to
# {glue:text}`one column clipped / DKBNE-AlexNet / mae`, and its range narrows to
# {glue:text}`one column clipped / DKBNE-AlexNet / mae / range`, not far from the forest's
# {glue:text}`pooled / Random forest / mae / range`. So one value, in one presentation, explains
# most of both its unsteadiness and its gap to the trees. The token branch suffers from it too, but
# less.
#
# That column is on our list of predictors and may not be on the paper's, so the paper's network may
# not share the weakness. We still judge its claims by our first reading, since we singled the
# column out only after seeing the errors.

# %% [markdown]
# ### Under every reading
#
# The paper leaves other choices open, too. The {term}`ledger` gives a second option for four: the
# odd column, the clipping of z-scores, the loss and the batch size. We run the hybrid under every
# combination. Each of these *readings* gets the five folds of the first repeat, where the
# {term}`primary reading` had all the repeats.

# %%
import numpy as np
from sklearn.base import clone
from sklearn.preprocessing import FunctionTransformer

from edubook.claims.readings import Reading

one_repeat = run.repeated(folds.splitter, 1, quick=5, smoke=1).split(data, target, presentation)
clip = FunctionTransformer(np.clip, kw_args={"a_min": -3, "a_max": 3})

# %% [markdown]
# A function turns the four choices into a model and its data. Huber's loss counts a large miss only
# in proportion, where the squared error chases it.


# %%
def reading(columns, numbers, loss, batch_size):
    known = data if columns == "all" else data.drop(columns=odd_column)
    clipping = clip if numbers == "clipped z-scores" else "passthrough"
    network = clone(hybrid).set_params(loss=loss.lower(), batch_size=batch_size)
    model = make_pipeline(standardised_table(), clipping, network)
    return Reading(model, known, target, one_repeat, presentation, pooled=True)


# %% [markdown]
# The figure has a column for each reading, with its score above and its options below.

# %%
from edubook.display.figures.readings import plot_readings_curve

readings = run.read_every_way(reading, most=16)
plot_readings_curve(readings, "The odd column is the choice that matters")

# %% tags=["remove-input"]
from edubook.display.tables import choice_table

choice_table(readings)

# %% [markdown] tags=["finding"]
# Of the {glue:text}`readings / count` readings, {glue:text}`readings / reaching` reach the claim or
# do better, and none of them uses a leak. They run from {glue:text}`readings / best` to
# {glue:text}`readings / worst`. Clipping the z-scores or leaving out the odd column, either one
# alone, brings the hybrid level with the forest on the same folds. The loss and the batch size
# hardly matter.
#
# Read the gaps rather than the heights, since the first repeat happens to be a kind one: it gives
# the primary reading {glue:text}`readings / primary`, against
# {glue:text}`pooled / DKBNE-AlexNet / mae` over all repeats.

# %% [markdown]
# ### Does the second branch help?
#
# This is the paper's {term}`ablation`: the hybrid against each branch alone, fold by fold. The
# intervals come from the {term}`corrected resampled t-test`.

# %%
import pandas as pd

over_tokens = described.compare("BN-eLU-AlexNet", "DKBNE-AlexNet", "mae")
over_dkn = described.compare("DKN", "DKBNE-AlexNet", "mae")
leads = pd.DataFrame([over_tokens, over_dkn], ["Over BN-eLU-AlexNet", "Over the DKN"])
title = "The hybrid has no clear lead over either branch"
plot_ranges(leads, title, "Lead in MAE", zero=True, bars="confidence interval")

# %% [markdown] tags=["finding"]
# Here we agree with the paper, which finds no clear advantage in the fusion. In
# {glue:text}`spread / DKBNE-AlexNet / folds that kept the anchor / percent` of our folds validation
# kept the anchor, so the hybrid was simply the DKN.

# %% [markdown]
# ### Where are the errors?
#
# A *residual* is the observed score minus the predicted one. Here are the hybrid's, in the first
# repeat.

# %%
from edubook.display.figures.regression import plot_residuals

predictions = described.predictions.query("model == 'DKBNE-AlexNet'")
first_repeat = predictions.query("repeat == 0")
plot_residuals(first_repeat, "Predictions vary much less than the scores do", "score")

# %% [markdown] tags=["worksheet", "remove-cell"]
# What do you see? For which learners is the model most wrong, and would that matter to a tutor?

# %% [markdown] tags=["finding"]
# The paper's pattern is plain to see. Over all repeats, the lowest tenth of the scores are
# predicted {glue:text}`residuals / DKBNE-AlexNet / lowest tenth too high` points too high, and the
# highest tenth {glue:text}`residuals / DKBNE-AlexNet / highest tenth too low` too low. That is no
# fault of this network, as any model that knows little does best by staying near the mean. But it
# matters for a warning system, because the learners in most trouble are those about whom it is most
# wrong.

# %% [markdown]
# ### What does the model respond to?
#
# {term}`Permutation importance <permutation importance>` shuffles one predictor among the test rows
# and sees how far the MAE rises. The paper calls its version group-aware. We read that as shuffling
# a learner's predictor within each presentation, and swapping a course-design predictor between
# presentations. Intervals and tests again count presentations.

# %%
from edubook.evaluation.group_tests import mean_and_test

rises = inspected["shuffled"]
importance = mean_and_test(rises.groupby("group").mean(), seed).sort_values("mean", ascending=False)
title, axis = "What the hybrid leans on", "Rise in MAE when shuffled"
plot_ranges(importance.head(12).rename(in_words), title, axis, zero=True, bars="bootstrap interval")

# %% tags=["remove-input"]
from edubook.display.figures.dkbne_alexnet import importance_table

importance_table(importance, "Every predictor's importance, with all repeats averaged")

# %% [markdown]
# The paper's text gives six of these figures. One is for the IMD band, which says how deprived a
# learner's neighbourhood is. To judge the six we take each repeat on its own.

# %%
seen = university.at(share=cutoff)
run.record_all(derived.importance(rises, list(seen.groups["course"]), seed))
verdict_table(run.verdicts(so_far=True), "The paper's importances", matching="^importance.*: mean")

# %% [markdown] tags=["finding"]
# The paper's top three are our top three, with the number of distinct materials first, though the
# next two change places. All six that it names are significant here too, once the repeats are
# averaged. In single repeats, on which the verdicts rest, forum clicks never reach the paper's
# p < 0.001. Active days matter about twice as much as in the paper, and forum clicks about half as
# much. Several course-design predictors rank among or above the rest, so the paper's top five don't
# come back. The paper finds the effects of course design generally smaller and less stable. Their
# wide intervals here agree that they are less stable, but not all of ours are small.
#
# Importance depends on which other columns stand by to cover for the shuffled
# one, and our list is not quite the paper's.

# %% [markdown]
# ## Do they mean what they seem to?
#
# The paper has closed the usual {term}`leaks <leak>` itself. It fits its preprocessing inside the
# folds, stops the clicks at the cutoff, and keeps out the early marks, which are part of the
# target. So our {term}`ladder` is short, and from here on each new cross-validation uses at most
# the first three repeats.

# %%
few = min(repeats, 3)
few_folds = run.repeated(folds.splitter, few, quick=2, smoke=2).split(data, target, presentation)
rung = {name: models[name] for name in ["DKBNE-AlexNet", "LightGBM", "Do nothing"]}
scoring = {"groups": presentation, "metrics": task.metrics}

# %% [markdown]
# Two milder kinds of data leakage remain. First, folds of presentations still share *people*,
# because some learners take two modules or retake one. Our first correction drops from training
# anyone who is in the test fold.

# %% [markdown] tags=["worksheet", "remove-cell"]
# Before you run this, guess: how much will the error rise once no learner is on both sides?

# %%
from edubook.evaluation.group_splits import without_shared

learner = enrolments["id_student"]
shared = [learner.iloc[split.test].isin(learner.iloc[split.train]).mean() for split in few_folds]
quote(shared=f"{np.mean(shared):.0%}")
apart = without_shared(few_folds, learner)
strangers = run.evaluate("no shared learners", rung, data, target, apart, **scoring)

# %% [markdown]
# Random folds also let 2014 teach the model about 2013. A university has only its past, so the
# second correction trains on the earlier terms and tests on the last. There is just one such split,
# and its five repeats differ only in their {term}`seed`.

# %%
from edubook.evaluation.group_splits import LastPeriod

terms = LastPeriod(enrolments["code_presentation"])
last_term = run.repeated(terms, 5, quick=1, smoke=1, same_rows=True).split(data, target)
forward = without_shared(last_term, learner)
next_term = run.evaluate("next term", rung, data, target, forward, **scoring)

# %% [markdown]
# So that like is set beside like, the top rung shows the same repeats as the second.

# %%
from edubook.display.figures.ranges import plot_ladder
from edubook.evaluation.statistics import summarise

first_repeats = summarise(run.scores.query("repeat < @few or experiment == 'next term'"))
rungs = {
    "As described": "as described",
    "No learner on both sides": "no shared learners",
    "Also trained on earlier terms only": "next term",
}
title = "On average, both models stay ahead of doing nothing"
plot_ladder(first_repeats, rungs, list(rung), "mae", title, axis="Mean MAE of the folds")

# %% tags=["remove-cell"]
change = (strangers.by_split("mae") - described.by_split("mae")).mean()
quote(2, apart_hybrid=change["DKBNE-AlexNet"], apart_lightgbm=change["LightGBM"])

# %% [markdown] tags=["finding"]
# On average {glue:text}`shared` of a test fold's learners are also in training, and it hardly
# matters: removing them changes the hybrid's MAE by {glue:text}`apart_hybrid` and LightGBM's by
# {glue:text}`apart_lightgbm`. On the last term the hybrid is wrong by
# {glue:text}`next term / DKBNE-AlexNet / mae`, LightGBM by {glue:text}`next term / LightGBM / mae`
# and the mean by {glue:text}`next term / Do nothing / mae`. So in that term the paper's number is
# about what a university would have seen. The network even leads there, where {glue:text}`outlier`
# is among its training rows, though one term is too little to rank the two.

# %% [markdown]
# ### How low can the error go?
#
# We keep the paper's rules: no coursework marks and no course identifiers as predictors. Nor do we
# use submission records, which are not among the kinds that it names. We add what else the records
# hold by the cutoff: how much of the course's material a learner has covered, their recent trend,
# their rank among classmates, and how their earlier enrolments ended. The model is LightGBM with
# Huber's loss.

# %%
from edubook.models.tuned_boosting import TunedBoosting

richer = seen.select(*dkbne_alexnet.KINDS, "coverage", "trend", "peers", "history")[cohort.rows]
huber = {"objective": "huber", "alpha": 5, "num_leaves": 24, "min_child_samples": 60}
huber |= {"colsample_bytree": 0.3, "max_bin": 63}
booster = TunedBoosting([huber, huber | {"extra_trees": True}], run.sized(1000, smoke=10))

# %% [markdown]
# `TunedBoosting` picks one of the two candidates, and the number of trees, on inner folds of its
# training presentations. The candidates themselves came from about ten trials, on inner folds of
# the first split's training rows. Those are test rows in other folds, so the score below may be
# slightly flattering. The fair baseline for such a loss is the median, not the mean.

# %%
from sklearn.dummy import DummyRegressor

from edubook.models.baselines import LabelEncoding

contenders = {
    "Tuned LightGBM": make_pipeline(LabelEncoding(), booster),
    "Always the median": DummyRegressor(strategy="median"),
}
beyond = run.evaluate("beyond the paper", contenders, richer, target, few_folds, **scoring)

# %% [markdown]
# We pool its predictions, and set them beside the forest's on the same repeats.

# %%
run.record_all(derived.pooled("pooled", beyond.predictions, task.metrics))
compared = ["Random forest", *contenders]
same_repeats = run.scores.query("experiment == 'pooled' and model in @compared and repeat < @few")
score_table(summarise(same_repeats), "Mean pooled scores, with the range of 95% of reruns")

# %% [markdown] tags=["finding"]
# The tuned model's MAE is {glue:text}`pooled / Tuned LightGBM / mae`. It is a small gain over the
# forest, and the RMSE does not improve at all. The loss alone gives most of it, as
# {ref}`dkbne-loss` shows.

# %% [markdown]
# ## Do the paper's numbers agree with each other?
#
# These [checks](../book/arithmetic.md) need no training, only the hybrid's figures as printed.

# %%
printed = run.ledger.printed
printed_mae = printed("pooled", "DKBNE-AlexNet", "mae")
printed_rmse = printed("pooled", "DKBNE-AlexNet", "rmse")
printed_r2 = printed("pooled", "DKBNE-AlexNet", "r2")
residual_mean = printed("residuals", "DKBNE-AlexNet", "mean")
residual_sd = printed("residuals", "DKBNE-AlexNet", "SD")

# %% [markdown]
# The second check also uses the SD of our own target.

# %%
from edubook.claims import arithmetic

checks = [
    arithmetic.mae_agrees(printed_mae, printed_rmse),
    arithmetic.r2_agrees(printed_rmse, printed_r2, f"{target.std():.2f}", len(target)),
    arithmetic.residuals_agree(printed_rmse, residual_mean, residual_sd, len(target)),
]
table(arithmetic.as_table(checks), "The hybrid's printed figures, checked against each other")

# %% [markdown] tags=["finding"]
# The first two fit, and the second is a fine check on our target: the paper's RMSE and R² imply the
# very SD that we found. The residuals' SD is a little too small for the RMSE, if both describe the
# same predictions. One simple explanation would fit. Average a learner's predictions from three
# repeats before taking residuals, and our own SD falls from
# {glue:text}`residuals / DKBNE-AlexNet / SD` to
# {glue:text}`residuals in threes / DKBNE-AlexNet / SD`. The text that we had does not say whether
# the paper averaged in this way.

# %% [markdown]
# ## Every claim, and what we had to assume
#
# The paper also reports orders, tests and spreads. We work each of them out for every repeat, and
# one [rule](../book/verdicts.md) then gives each claim its verdict.

# %%
from edubook.display.tables import verdict_counts

run.record_all(derived.orderings(mae))
run.record_all(derived.by_presentation(errors, sizes, seed))
run.record_all(derived.spread(described))
run.record_all(derived.residuals(predictions))
verdicts = run.verdicts()
verdict_counts(verdicts, run.ledger)

# %% tags=["remove-input"]
verdict_table(verdicts, "Every claim")

# %% tags=["remove-input"]
from edubook.display.tables import assumption_table

assumption_table(run.ledger.assumptions)

# %% tags=["remove-input"]
verdict_table(verdicts.query("verdict == 'not testable'"), "What we could not test")

# %% [markdown] tags=["finding"]
# ## What to take away
#
# - A paper that describes its cohort, its folds and its own null results can be checked, and this
#   one largely checks out.
# - Put a do-nothing baseline beside every error. It turns a number into a gain.
# - Count the evidence in the units that are independent. Here those are presentations, not rows.
# - A new course can bring values that a network has never seen. Only a test on whole unseen courses
#   shows what it does with them.

# %% [markdown]
# ## Exercises
#
# ```{exercise}
# :label: dkbne-shortcut
# The Kronecker layers end in layer normalisation, which bounds their output. The DKN's linear
# shortcut has no such bound. Remove it, and retrain on the folds that test {glue:text}`outlier`.
# Does the network still go astray there?
# ```
#
# ```{solution-start} dkbne-shortcut
# :class: dropdown
# ```
#
# A subclass changes the one method that uses the shortcut.


# %%
class WithoutShortcut(DKN):
    def __init__(self, features, outputs):
        super().__init__(features, outputs, width, rank=4, dropout=0.1)

    def summarise(self, x):
        return self.layers(x)


# %% [markdown]
# The estimator's `network` setting trains any module in place of its own.

# %%
from edubook.models.dkbne_alexnet import DKNRegressor

changed = make_pipeline(standardised_table(), DKNRegressor(network=WithoutShortcut, **training))
splits = run.repeated(folds.splitter, few, quick=5, smoke=5).split(data, target, presentation)
hard = [split for split in splits if outlier in set(presentation.iloc[split.test])]
retrained = run.evaluate("no shortcut", {"Without it": changed}, data, target, hard, **scoring)

# %% [markdown]
# We set its error on that presentation beside the DKN's in the same repeats.

# %%
without = errors_by_group(retrained.predictions, presentation)
side_by_side = without.assign(**{"With the shortcut": errors["DKN"]}).xs(outlier, level="group")
table(side_by_side, f"The DKN's MAE on {outlier}", digits=2)

# %% [markdown]
# Without the shortcut the error on that presentation is much smaller in every repeat. So the
# shortcut is what carries most of the far-out value to the answer. It is our reading of the paper's
# residual projection, which is one more reason why the paper's own network may be steadier.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: dkbne-loss
# The paper judges by absolute error. Train LightGBM on that loss rather than on squared error, with
# the predictors of our replication. What happens to the MAE, and to the RMSE?
# ```
#
# ```{solution-start} dkbne-loss
# :class: dropdown
# ```

# %%
squared = models["LightGBM"]
absolute = clone(squared).set_params(lgbmregressor__objective="l1")
losses = {"Squared error": squared, "Absolute error": absolute}
two_losses = run.evaluate("two losses", losses, data, target, few_folds, **scoring)
score_table(two_losses.summary, "LightGBM's mean scores under each loss, with their ranges")

# %% [markdown]
# Squared error is least at the mean, and absolute error at the median. With a tail of low scores
# the two differ, so the absolute loss lowers the MAE. The RMSE hardly moves.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: dkbne-cutoff
# How much is lost by predicting after a tenth of the course, and gained by waiting for half? Use
# LightGBM, and keep the same learners.
# ```
#
# ```{solution-start} dkbne-cutoff
# :class: dropdown
# ```

# %%
lightgbm = {"LightGBM": models["LightGBM"]}
for share in (0.1, 0.25, 0.5):
    known = university.at(share=share).select(*dkbne_alexnet.KINDS)[cohort.rows]
    run.evaluate(f"after {share:.0%}", lightgbm, known, target, few_folds, **scoring)
by_cutoff = run.summary.query("experiment.str.startswith('after')")
score_table(by_cutoff, "LightGBM's mean scores at each cutoff, with ranges", rows="experiment")

# %% [markdown]
# The error falls steadily but slowly, so an earlier warning costs little. Keeping the learners
# fixed matters: an earlier cutoff would otherwise add people who left soon afterwards, and the
# scores would differ for two reasons at once.
#
# ```{solution-end}
# ```
#
# ## Rerun it
#
# ```console
# $ edubook run dkbne_alexnet --scale quick -p cutoff 0.1 -p same_cohort true
# ```

# %% tags=["remove-cell"]
from edubook.display.figures.ranges import plot_claims

claims = {model: f"{model}'s pooled MAE" for model in paper_models}
title = "Mean absolute error as claimed, and as we found it"
axis = "Pooled MAE, in points out of 100 (lower is better)"
quote(headline=plot_claims(verdicts, claims, title, axis))
results = run.finish()
