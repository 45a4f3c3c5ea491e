# %% [markdown]
# # DKBNE-AlexNet: a careful paper on a hard problem
#
# This paper {cite}`dkbne_alexnet` predicts a learner's coursework score a quarter of the way
# through a course, and reports that its new network does *not* beat a random forest. Its cohort
# comes back exactly and all five of its errors come back closely: {glue:text}`hybrid` points for
# the network against a claimed {glue:text}`claimed`, and {glue:text}`forest` for the forest against
# {glue:text}`claimed_forest`. We found no leak that matters, and the problem is just hard, since
# always answering the mean is wrong by {glue:text}`nothing`.
#
# {glue}`headline`

# %% tags=["parameters"]
scale = "paper"  # paper, quick or smoke
seed = 0  # decides every split and every model's random draws
repeats = 3  # how many times the five-fold cross-validation is repeated
device = "cpu"  # where PyTorch trains the networks
cutoff = 0.25  # the share of each course that has passed when we predict
same_cohort = False  # keep the learners of the paper's cutoff, 0.25, whatever the cutoff is

# %% tags=["hide-input"]
import pandas as pd
from lightgbm import LGBMRegressor
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import make_pipeline

from edubook.claims import arithmetic
from edubook.datasets import oulad
from edubook.display.figures.diagram import plot_diagram
from edubook.display.figures.ranges import plot_claims, plot_ladder, plot_ranges
from edubook.display.figures.regression import p_text, plot_residuals, plot_spread, plot_target
from edubook.display.page import quote
from edubook.display.tables import (
    assumption_table,
    score_table,
    table,
    verdict_counts,
    verdict_table,
)
from edubook.evaluation.group_splits import LastPeriod, without_shared
from edubook.evaluation.group_tests import errors_by_group, group_bootstrap, wilcoxon_holm
from edubook.evaluation.metrics import score
from edubook.evaluation.permutation import group_importance
from edubook.models.baselines import LIGHTGBM_SETTINGS, LabelEncoding, yardsticks
from edubook.models.dkbne_alexnet import BNeLUAlexNetRegressor, DKBNEAlexNetRegressor
from edubook.models.dkbne_alexnet.kronecker import KroneckerLinear
from edubook.models.dkbne_alexnet.preparation import standardised_table
from edubook.models.tuned_boosting import TunedBoosting
from edubook.run import Run

run = Run(
    "dkbne_alexnet",
    scale=scale,
    seed=seed,
    repeats=repeats,
    device=device,
    cutoff=cutoff,
    same_cohort=same_cohort,
)
run.require(0 <= cutoff <= 1, f"cutoff is a share of the course, from 0 to 1, not {cutoff}.")
run.banner()

# %% [markdown]
# ## The paper's idea
#
# A quarter of the way through an online course, can we tell what coursework score a learner will
# end with? The paper may use who the learner is, how the course is designed and what they have
# clicked on, but none of their marks. It reads each record with two networks, and lets the second
# correct the first.

# %% tags=["remove-input"]
record = "A learner's record, standardised"
kronecker, tokens = "Kronecker layers\n256, 128, 96", "A token a column,\nfive 1×1 stages, pooling"
anchor, gated, wide = "The anchor's\nanswer", "Fusion: a gated\ncorrection", "Wide linear\npath"
total = "Their sum: the predicted score"
plot_diagram(
    [[record], [kronecker, tokens, wide], [anchor, gated, ""], [total]],
    "One network answers, and a second may correct it",
    [
        *[(record, box) for box in (kronecker, tokens, wide)],
        *[(kronecker, anchor), (kronecker, gated), (tokens, gated)],
        *[(box, total) for box in (anchor, gated, wide)],
    ],
)

# %% [markdown]
# The **deep Kronecker network** (DKN) is an ordinary network with thrifty layers. Each weight
# matrix is a sum of a few Kronecker products, in which every entry of a small matrix $A_r$
# multiplies the whole of a small matrix $B_r$:
#
# $$
# W = \sum_{r=1}^{R} A_r \otimes B_r
# $$
#
# The **BN-eLU-AlexNet** branch turns the value $x_j$ of column $j$ into a *token* of 24 numbers,
# $\mathbf t_j = x_j \mathbf w_j + \mathbf b_j$. Every token passes alone through the same five
# stages: a linear map, batch normalisation (BN) and the eLU activation. So the order of the columns
# means nothing, as it should. Attention, a mean and a maximum then pool a record's tokens.
#
# The two branches' summaries $\mathbf a$ and $\mathbf b$ are fused, and a gate $\sigma$ between 0
# and 1 decides how much of the correction $c$ to apply:
#
# $$
# \mathbf z = [\,\mathbf a,\; \mathbf b,\; \mathbf a \odot \mathbf b,\; |\mathbf a - \mathbf b|\,]
# $$
#
# $$
# \hat y = \hat y_\text{DKN} + \sigma(\mathbf z)\, c(\mathbf z) + \mathbf v^\top \mathbf x
# $$
#
# Here $\odot$ multiplies entry by entry, and $\mathbf v^\top \mathbf x$ is the *wide path*, a plain
# linear model of the record. The DKN is trained first and frozen as the **anchor**. The rest is
# trained second, and if no {term}`epoch` of it does better on validation rows, the anchor's answer
# stands.
#
# ## The data
#
# [OULAD](../book/datasets.md) has a row for each {term}`enrolment` of a learner in a
# {term}`presentation`, which is one term's run of a module. The paper keeps those who had not left
# by the {term}`cutoff` and who have a coursework score.

# %%
university = oulad.load(simulated=run.simulated)
cohort = university.cohort(share=0.25 if same_cohort else cutoff)
table(cohort.flow, "From the whole dataset to the cohort")

# %% [markdown]
# These are the paper's counts exactly, which is good evidence that we are studying the same people.
# The target is each one's weighted mean mark for coursework, out of 100. Exams and marks carried
# over from an earlier attempt are left out.

# %%
seen = university.at(share=cutoff)
kinds = ["learner", "course", "engagement", "activity"]
data = seen.select(*kinds)[cohort.rows]
target = university.outcomes["coursework_score"][cohort.rows]
enrolments = university.enrolments[cohort.rows]
presentation, module = enrolments["course"], enrolments["code_module"].rename("module")
plot_target(
    target, module, "Most scores are high, with a long tail of low ones", "coursework score"
)

# %% tags=["remove-cell"]
counts = {
    "starting enrolments": len(university.enrolments),
    "enrolments": len(data),
    "learners": enrolments["id_student"].nunique(),
    "presentations": presentation.nunique(),
    "modules": module.nunique(),
    "earliest cutoff day": seen.cutoff_day.min(),
    "latest cutoff day": seen.cutoff_day.max(),
}
for name, count in counts.items():
    run.record("cohort", "OULAD", name, count)
quote(**{f"{kind}_columns": seen.groups[kind].shape[1] for kind in kinds})
quote(predictors=data.shape[1], encoded=standardised_table().fit_transform(data).shape[1])
quote(presentations=counts["presentations"], repeats=repeats)
quote(1, target_mean=target.mean(), target_sd=target.std())

# %% [markdown]
# Scores average {glue:text}`target_mean`, with a standard deviation (SD) of {glue:text}`target_sd`.
#
# The paper has 84 predictors, and their list is not in the text that we had. From the kinds that it
# names we built {glue:text}`predictors`: {glue:text}`learner_columns` on the learner,
# {glue:text}`course_columns` on the course's design, {glue:text}`engagement_columns` on engagement
# so far, and the clicks on {glue:text}`activity_columns` types of material. With one column for
# each level of a category, the networks see {glue:text}`encoded`.
#
# ## The models
#
# Each pipeline learns its medians, scales and categories from training rows alone. The networks
# hold out a few whole presentations from those rows for {term}`early stopping`. The hybrid's anchor
# *is* the DKN, so one fit gives us both.

# %%
training = {"epochs": run.sized(100, smoke=1), "device": device}
forest = RandomForestRegressor(run.sized(200, smoke=5), max_features=1 / 3, min_samples_leaf=5)
learners = {
    "Random forest": forest,
    "BN-eLU-AlexNet": BNeLUAlexNetRegressor(**training),
    "DKBNE-AlexNet": DKBNEAlexNetRegressor(**training),
}
models = {name: make_pipeline(standardised_table(), each) for name, each in learners.items()}
models |= yardsticks(regression=True)

# %% [markdown]
# The last line adds {term}`LightGBM`, which the paper also runs, and a {term}`do-nothing baseline`
# that always answers the mean score.
#
# ## Do the numbers come back?
#
# The paper tests on presentations that the model has never seen: five folds of whole presentations,
# three times over. That is the right test for a model meant for next term's courses. Its main
# measure is the mean absolute error (MAE), in points of the score.

# %%
folds = run.repeated(GroupKFold(5, shuffle=True), repeats, quick=3, smoke=2)
metrics = ["mae", "rmse", "r2"]
options = {"groups": presentation, "metrics": metrics}
explain = {"DKBNE-AlexNet": group_importance}
described = run.evaluate("as described", models, data, target, folds, inspect=explain, **options)

# %% [markdown]
# Folds differ in size, so the paper *pools* them: it scores all the {term}`out-of-fold` predictions
# together. Each repeat gives us one such score.

# %%
pooled = score(described.predictions, metrics, by=["model", "repeat"])
for (model, metric), rows in pooled.groupby(["model", "metric"], sort=False):
    run.record("pooled", model, metric, rows["value"])
score_table(run.summary.query("experiment == 'pooled'"), "Pooled scores, over their 95% ranges")

# %% tags=["remove-input"]
verdict_table(run.verdicts(so_far=True), "The paper's headline figures", matching="'s pooled [MR]")

# %% [markdown]
# Our means land on the paper's, though we tuned nothing and had to guess its list of predictors.
# The networks' ranges are wide, because three repeats are few and theirs differ a lot, so some of
# that closeness is luck.
#
# Now look at the *Do nothing* row among the pooled scores, which is not in the text that we had.
# The best of the five models removes {glue:text}`gain` of the error of doing nothing. The paper's
# R² for its hybrid, {glue:text}`claimed_r2`, points the same way: most of a learner's score can't
# be read from these columns.
#
# ### Are the models really different?
#
# Learners on one presentation share its assessments and its markers, so the evidence is closer to
# {glue:text}`presentations` presentations than to thousands of rows. The paper knows this. Its
# bootstrap draws whole presentations, 5,000 times, and so does ours.

# %%
trees, networks = ["Random forest", "LightGBM"], ["BN-eLU-AlexNet", "DKN", "DKBNE-AlexNet"]
five = trees + networks
errors = errors_by_group(described.predictions, presentation)
by_presentation, sizes = errors.groupby("group").mean(), presentation.value_counts()
intervals = group_bootstrap(by_presentation[[*five, "Do nothing"]], sizes, seed=seed)
plot_ranges(intervals, "Which presentations are drawn matters more than the model", "Pooled MAE")

# %% [markdown]
# Overlapping intervals do not show that two models are alike, since a hard presentation is hard for
# both. A *paired* test removes that. Wilcoxon's test asks whether one model wins on more
# presentations, and by more, than luck would allow. {term}`Holm's correction` allows for our asking
# four times.


# %%
def against_forest(errors):
    gaps = errors[five[1:]].sub(errors["Random forest"], axis=0)
    return wilcoxon_holm(gaps).assign(gap=gaps.mean(), wins=(gaps < 0).sum())


tests = against_forest(by_presentation)

# %% tags=["remove-input"]
shown = {
    "MAE above the forest's": tests["gap"],
    "Presentations won": tests["wins"],
    "Adjusted p": tests["adjusted"].map(p_text),
}
table(pd.DataFrame(shown).rename_axis("model"), "Against the forest, with all repeats together")

# %% tags=["remove-cell"]
each_repeat = [errors.loc[repeat] for repeat in errors.index.unique("repeat")]
for model in five[1:]:
    alike = [against_forest(each).loc[model, "adjusted"] >= 0.05 for each in each_repeat]
    run.record("by presentation", model, "no significant difference", alike)
mae = pooled.query("metric == 'mae'").pivot(index="repeat", columns="model", values="value")
bounds = [group_bootstrap(each[networks], sizes, seed=seed) for each in each_repeat]
orders = {
    ("Random forest", "lowest of the five"): mae[five].idxmin(axis=1) == "Random forest",
    ("Tree ensembles", "lower than every network"): mae[trees].T.max() < mae[networks].T.min(),
    ("BN-eLU-AlexNet", "lowest of the networks"): mae[networks].idxmin(axis=1) == networks[0],
    ("DKBNE-AlexNet", "no lower than the DKN"): mae["DKBNE-AlexNet"] >= mae["DKN"],
    ("Networks", "intervals overlap"): [each["low"].max() < each["high"].min() for each in bounds],
}
for (model, finding), holds in orders.items():
    run.record("pooled", model, finding, holds)
by_fold = described.by_split("mae")
spread = by_fold.groupby("repeat").std()
steadier = spread["DKBNE-AlexNet"] < spread[trees].min(axis=1)
run.record("spread", "DKBNE-AlexNet", "SD over folds", spread["DKBNE-AlexNet"])
run.record("spread", "DKBNE-AlexNet", "steadier than both tree ensembles", steadier)
quote(2, hybrid_sd=by_fold["DKBNE-AlexNet"].std(), forest_sd=by_fold["Random forest"].std())
quote(1, easiest=by_presentation["DKBNE-AlexNet"].min())
quote(1, hardest=by_presentation["DKBNE-AlexNet"].max())
quote(kept_anchor=(by_fold["DKBNE-AlexNet"] == by_fold["DKN"]).sum(), splits=len(by_fold))

# %% [markdown]
# As in the paper, no model differs significantly from the forest. Each network beats it on a good
# many presentations, even where its pooled error is higher. So where does that higher error come
# from?

# %%
panels = {"Folds": by_fold[five], "Presentations": by_presentation[five]}
plot_spread(panels, "Every model's error depends on the course that it is tested on", "MAE")

# %% [markdown]
# The hybrid's error runs from {glue:text}`easiest` points on the easiest presentation to
# {glue:text}`hardest` on the hardest. The paper finds it steady, with an SD over folds of 0.61.
# Ours is {glue:text}`hybrid_sd`, against {glue:text}`forest_sd` for the forest, so we don't see
# that steadiness. Notice the two stray dots at the far right. They are one presentation, and we can
# pool without it.

# %%
outlier = (by_presentation["DKN"] - by_presentation["Random forest"]).idxmax()
others = group_bootstrap(by_presentation.drop(outlier)[five], sizes.drop(outlier), seed=seed)
with_and_without = {
    "All presentations": intervals["mean"][five],
    f"{outlier} alone": by_presentation.loc[outlier, five],
    f"Without {outlier}": others["mean"],
}
table(pd.DataFrame(with_and_without).rename_axis("model"), "Pooled MAE", digits=2)

# %% tags=["remove-cell"]
designs = data[list(seen.groups["course"])]
usual, unusual = designs[presentation != outlier], designs[presentation == outlier]
distance = ((unusual.mean() - usual.mean()) / usual.std()).abs()[usual.std() > 0]
quote(0, outlier=str(outlier), odd_column=distance.idxmax(), odd_distance=distance.max())

# %% [markdown]
# Without {glue:text}`outlier` the five models are level. It has an unusual design: its
# {glue:text}`odd_column`, a count of one kind of material, lies {glue:text}`odd_distance` SDs from
# the other courses'. That is the likely cause. A tree treats such a value like the largest that it
# has seen, while a network carries its slopes on into the unknown. Only a test on whole unseen
# courses could have shown this. Our list of predictors and the DKN's linear shortcut are both
# guesses, so the paper's network may not share the weakness.
#
# ### Does the second branch help?
#
# This is the paper's {term}`ablation`: the hybrid against each branch alone, fold by fold.

# %%
leads = {
    f"Over {model}": described.compare(model, "DKBNE-AlexNet", "mae") for model in networks[:2]
}
leads = pd.DataFrame(leads.values(), list(leads))
plot_ranges(leads, "The hybrid has no clear lead over either branch", "Lead in MAE", zero=True)

# %% [markdown]
# Here we agree with the paper, which finds no clear advantage in the fusion. In
# {glue:text}`kept_anchor` of our {glue:text}`splits` folds validation kept the anchor, so the
# hybrid was simply the DKN.
#
# ### Where are the errors?

# %%
hybrid = described.predictions.query("model == 'DKBNE-AlexNet'")
first_repeat = hybrid.query("repeat == 0")
plot_residuals(first_repeat, "Predictions stay in a narrow band, whatever the score", "score")

# %% tags=["remove-cell"]
residual = hybrid["truth"] - hybrid["predicted"]
by_repeat, averaged = residual.groupby(hybrid["repeat"]), residual.groupby(hybrid["row"]).mean()
for name, statistic in {"mean": "mean", "SD": "std"}.items():
    run.record("residuals", "DKBNE-AlexNet", name, by_repeat.agg(statistic))
    run.record("averaged residuals", "DKBNE-AlexNet", name, averaged.agg(statistic))
place = hybrid["truth"].rank(pct=True)
lowest = residual[place <= 0.1].groupby(hybrid["repeat"]).mean()
highest = residual[place > 0.9].groupby(hybrid["repeat"]).mean()
run.record("residuals", "DKBNE-AlexNet", "compressed", (lowest < 0) & (highest > 0))
quote(0, too_high=-lowest.mean(), too_low=highest.mean())
quote(2, residual_mean=residual.mean(), residual_sd=residual.std(), averaged_sd=averaged.std())

# %% [markdown]
# A *residual* is the observed score minus the predicted one. The paper's pattern is plain to see:
# the lowest tenth of the scores are predicted {glue:text}`too_high` points too high, and the
# highest tenth {glue:text}`too_low` too low. That is no fault of this network, as any model that
# knows little does best by staying near the mean. But it matters for a warning system, because the
# learners in most trouble are those about whom it is most wrong.
#
# ### What does the model respond to?
#
# {term}`Permutation importance <permutation importance>` shuffles one predictor among the test rows
# and sees how far the MAE rises. We shuffle within each presentation, and swap a course-design
# predictor between presentations. Intervals and tests again count presentations.


# %%
def judge_importance(rises):
    return group_bootstrap(rises, seed=seed).join(wilcoxon_holm(rises))


places = [split.repeat for split in described.splits]
rises = pd.concat(described.inspections["DKBNE-AlexNet"], keys=places, names=["repeat"])
importance = judge_importance(rises.groupby("group").mean()).sort_values("mean", ascending=False)
top = importance.head(12).rename(lambda name: name.replace("_", " "))
plot_ranges(top, "What the hybrid leans on", "Rise in MAE when shuffled", zero=True)

# %% tags=["remove-input"]
shown = importance.assign(adjusted=importance["adjusted"].map(p_text)).drop(columns="p")
shown.columns = ["Rise in MAE", "From", "To", "Adjusted p"]
table(shown.rename_axis("predictor"), "Every predictor's importance")

# %% tags=["remove-cell"]
named = ["sites_visited", "highest_education", "active_days", "clicks_forumng", "imd_band"]
judged = {repeat: judge_importance(each) for repeat, each in rises.groupby("repeat")}
judged = pd.concat(judged).unstack()
means, design = judged["mean"], list(seen.groups["course"])
for name in [*named, "first_day"]:
    for figure, column in {"mean": "mean", "lower limit": "low", "upper limit": "high"}.items():
        run.record("importance", name, figure, judged[column, name])
    for level in (0.001, 0.05):
        helps = (judged["adjusted", name] < level) & (means[name] > 0)
        run.record("importance", name, f"p below {level}", helps)
ranks = means.rank(axis=1, ascending=False)
rankings = {
    "distinct materials first": ranks["sites_visited"] == 1,
    "the same five": ranks[named].max(axis=1) == 5,
    "course design below the five": means[design].mean(axis=1) < means[named].min(axis=1),
}
for finding, holds in rankings.items():
    run.record("importance", "Ranking", finding, holds)
quote(**importance.loc[[*named, "first_day"], "mean"])
quote(significant=((importance["adjusted"] < 0.05) & (importance["mean"] > 0)).sum())

# %% tags=["remove-input"]
verdict_table(run.verdicts(so_far=True), "The paper's importances", matching="^importance.*: mean")

# %% [markdown]
# The paper's top three are our top three, with the number of distinct materials (*sites visited*)
# first, and the deprivation (IMD) band is significant too. Forum clicks matter less than in the
# paper. Several course-design predictors outrank the IMD band, so the paper's top five don't come
# back. None of those is significant after Holm's correction: they are less stable, as the paper
# says, but not always smaller. Importance depends on which other columns stand by to cover for the
# shuffled one, and our list is not quite the paper's.
#
# ## Do they mean what they seem to?
#
# The paper has closed the usual {term}`leaks <leak>` itself. It fits its preprocessing inside the
# folds, stops the clicks at the cutoff, and keeps out the early marks, which are part of the
# target. So our {term}`ladder` is short. Folds of presentations still share *people*, because some
# learners take two modules or retake one. The first correction drops from training anyone who is in
# the test fold.

# %%
learner = enrolments["id_student"]
rung = {name: models[name] for name in ["DKBNE-AlexNet", "LightGBM", "Do nothing"]}
apart = without_shared(described.splits, learner)
strangers = run.evaluate("no shared learners", rung, data, target, apart, **options)

# %% [markdown]
# Random folds also let 2014 teach the model about 2013. A university has only its past, so the
# second correction trains on the earlier terms and tests on the last. There is just one such split,
# and its repeats differ only in their {term}`seed`.

# %%
last_term = run.repeated(LastPeriod(enrolments["code_presentation"]), repeats, quick=1, smoke=1)
forward = without_shared(last_term.split(data, target), learner)
next_term = run.evaluate("next term", rung, data, target, forward, **options)

# %% tags=["remove-input"]
plot_ladder(
    run.summary,
    {
        "As described": "as described",
        "No learner on both sides": "no shared learners",
        "Also trained on earlier terms only": "next term",
    },
    list(rung),
    "mae",
    "Both models stay ahead of doing nothing, on average",
    claimed=float(run.ledger.claim(run.ledger.headline).number),
    axis="Mean MAE of the folds",
)

# %% tags=["remove-cell"]
shared = [learner.iloc[s.test].isin(learner.iloc[s.train]).mean() for s in described.splits]
change = strangers.by_split("mae") - by_fold
quote(shared=f"{sum(shared) / len(shared):.0%}")
quote(2, apart_hybrid=change["DKBNE-AlexNet"].mean(), apart_lightgbm=change["LightGBM"].mean())
ends = {"next_hybrid": "DKBNE-AlexNet", "next_lightgbm": "LightGBM", "next_nothing": "Do nothing"}
quote(2, **{name: next_term.mean(model, "mae") for name, model in ends.items()})

# %% [markdown]
# On average {glue:text}`shared` of a test fold's learners are also in training, and it doesn't
# matter: removing them changes the hybrid's MAE by {glue:text}`apart_hybrid` and LightGBM's by
# {glue:text}`apart_lightgbm`. On the last term the hybrid is wrong by {glue:text}`next_hybrid`,
# LightGBM by {glue:text}`next_lightgbm` and the mean by {glue:text}`next_nothing`. So the paper's
# number is about what a university would see. The network even leads there, though one term is too
# little to rank the two.
#
# ### How low can the error go?
#
# We keep the paper's rules: no marks, no submission records and no module identifiers as
# predictors, and the same folds. We add what else the records hold by the cutoff: how much of the
# course's material a learner has covered, their recent trend, their rank among classmates, and how
# their earlier enrolments ended. We also swap squared error, which chases the tail of low scores,
# for Huber's loss, which counts a large miss only in proportion.

# %%
richer = seen.select(*kinds, "coverage", "trend", "peers", "history")[cohort.rows]
huber = {"objective": "huber", "alpha": 5, "num_leaves": 24, "min_child_samples": 60}
huber |= {"colsample_bytree": 0.3, "max_bin": 63}
booster = TunedBoosting([huber, huber | {"extra_trees": True}], run.sized(1000, smoke=10))
contenders = {
    "Tuned LightGBM": make_pipeline(LabelEncoding(), booster),
    "Always the median": DummyRegressor(strategy="median"),
}
beyond = run.evaluate("beyond the paper", contenders, richer, target, folds, **options)

# %% [markdown]
# `TunedBoosting` picks one of the two candidates, and the number of trees, on inner folds of its
# training presentations. The candidates themselves came from about ten trials, on inner folds of
# the first split's training rows. Those are test rows in other folds, so the score below may be
# slightly flattering.

# %%
best = score(beyond.predictions, metrics, by=["model", "repeat"])
for (model, metric), rows in best.groupby(["model", "metric"], sort=False):
    run.record("pooled", model, metric, rows["value"])
compared = [*contenders, "Random forest", "DKBNE-AlexNet", "Do nothing"]
shown = run.summary.query("experiment == 'pooled' and model in @compared and metric in @metrics")
score_table(shown, "Pooled scores")

# %% tags=["remove-cell"]
tuned = errors_by_group(beyond.predictions, presentation).groupby("group").mean()["Tuned LightGBM"]
quote(tuned_wins=(tuned < by_presentation["Random forest"]).sum())

# %% [markdown]
# That gives {glue:text}`tuned`, against the paper's best of {glue:text}`claimed_forest`, and beats
# our forest on {glue:text}`tuned_wins` of the {glue:text}`presentations` presentations. It is a
# small gain, and the RMSE does not improve at all. Most of it comes from the loss, as the second
# exercise shows.
#
# ## Do the paper's numbers agree with each other?
#
# These [checks](../book/arithmetic.md) need no training, only the figures as printed.

# %%
printed = {name: run.ledger.printed("pooled", "DKBNE-AlexNet", name) for name in metrics}
centre, width = (run.ledger.printed("residuals", "DKBNE-AlexNet", name) for name in ("mean", "SD"))
rows = run.ledger.printed("cohort", "OULAD", "enrolments").replace(",", "")
checks = [
    arithmetic.mae_agrees(printed["mae"], printed["rmse"]),
    arithmetic.r2_agrees(printed["rmse"], printed["r2"], f"{target.std():.2f}", int(rows)),
    arithmetic.residuals_agree(printed["rmse"], centre, width, int(rows)),
]
table(arithmetic.as_table(checks))

# %% [markdown]
# The first two fit, and the second is a fine check on our target: the paper's RMSE and R² imply the
# very SD that we found. The residuals' SD is a little too small for the RMSE, if both describe the
# same predictions. One simple explanation would fit. Average each learner's three predictions
# before taking residuals, and our own SD falls from {glue:text}`residual_sd` to
# {glue:text}`averaged_sd`.
#
# ## Every claim, and what we had to assume

# %% tags=["remove-input"]
verdicts = run.verdicts()
verdict_counts(verdicts)

# %% tags=["remove-input"]
verdict_table(verdicts, "Every claim")

# %% tags=["remove-input"]
assumption_table(run.ledger.assumptions)

# %% tags=["remove-input"]
verdict_table(verdicts.query("verdict == 'not testable'"), "What we could not test")

# %% tags=["remove-cell"]
short = {
    "hybrid": "DKBNE-AlexNet",
    "dkn": "DKN",
    "alexnet": "BN-eLU-AlexNet",
    "forest": "Random forest",
    "lightgbm": "LightGBM",
    "nothing": "Do nothing",
    "median": "Always the median",
    "tuned": "Tuned LightGBM",
}
means = pd.concat([pooled, best]).groupby(["metric", "model"])["value"].mean()
quote(2, **{name: means["mae", model] for name, model in short.items()})
quote(
    claimed=printed["mae"],
    claimed_forest=run.ledger.printed("pooled", "Random forest", "mae"),
    claimed_r2=printed["r2"],
    r2=means["r2", "DKBNE-AlexNet"],
    gain=f"{1 - means['mae', 'Random forest'] / means['mae', 'Do nothing']:.0%}",
    rmse=means["rmse", "DKBNE-AlexNet"],
    headline=plot_claims(
        verdicts,
        {model: f"{model}'s pooled MAE" for model in five},
        "Mean absolute error as claimed, and as we found it",
        "Pooled MAE, in points out of 100 (lower is better)",
    ),
)

# %% [markdown]
# ## What to take away
#
# - A paper that describes its cohort, its folds and its own null results can be checked, and this
#   one largely checks out.
# - Put a do-nothing baseline beside every error. It turns a number into a gain.
# - Count the evidence in the units that are independent. Here those are presentations, not rows.
#
# ## Exercises
#
# ```{exercise}
# :label: dkbne-kronecker
# A dense layer from 256 numbers to 128 has 32,768 weights. How many has a Kronecker layer of rank
# 4, and at what rank is the saving gone?
# ```
#
# ```{solution-start} dkbne-kronecker
# :class: dropdown
# ```

# %%
layer = KroneckerLinear(256, 128, rank=4)
weights = layer.a.numel() + layer.b.numel()
print(f"A is {tuple(layer.a.shape[2:])} and B is {tuple(layer.b.shape[2:])}: {weights:,} weights.")
print(f"The saving is gone above rank {256 * 128 // (weights // 4)}.")

# %% [markdown]
# The sizes of $A$ and $B$ multiply to give those of $W$, but their weights only add.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: dkbne-loss
# The paper judges by absolute error. Train LightGBM on that loss rather than on squared error, with
# the paper's predictors. What happens to the MAE, and to the RMSE?
# ```
#
# ```{solution-start} dkbne-loss
# :class: dropdown
# ```

# %%
losses = {
    f"{name} error": make_pipeline(
        LabelEncoding(), LGBMRegressor(objective=loss, **LIGHTGBM_SETTINGS)
    )
    for name, loss in {"Squared": "l2", "Absolute": "l1"}.items()
}
score_table(run.evaluate("two losses", losses, data, target, folds, **options).summary)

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
for share in (0.1, 0.25, 0.5):
    known = university.at(share=share).select(*kinds)[cohort.rows]
    lightgbm = {"LightGBM": models["LightGBM"]}
    run.evaluate(f"after {share:.0%}", lightgbm, known, target, folds, **options)
score_table(run.summary.query("experiment.str.startswith('after')"), rows="experiment")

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
results = run.finish()
