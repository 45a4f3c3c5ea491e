# %% [markdown]
# # FDPN: the score comes back, but we can't find the gain
#
# Jiao {cite}`fdpn` joins three models from recommender systems, and predicts who will pass an Open
# University course with an accuracy of {glue:text}`claimed`. That comes back, at {glue:text}`fdpn`,
# but each of the three parts does about as well alone: over the plain neural network we measure a
# gain of {glue:text}`gain` points where the paper has two. With our columns the score also needs
# the whole course's clicks: on the first day, for everyone then enrolled, it is
# {glue:text}`corrected`, where doing nothing gives {glue:text}`corrected_nothing`.
#
# {glue}`headline`

# %% tags=["parameters"]
scale = "paper"  # paper, quick or smoke
seed = 0  # decides every split and every model's random draws
repeats = 5  # how many random 80/20 splits are drawn
learning_rate = 0.001  # Adam's step size
components = 16  # how many columns PCA, LPP and latent Dirichlet allocation keep
device = "cpu"  # where the networks train: cpu, or cuda

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.decomposition import PCA, LatentDirichletAllocation
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupShuffleSplit, StratifiedShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from edubook.claims import arithmetic
from edubook.datasets import oulad
from edubook.display.figures.diagram import plot_diagram
from edubook.display.figures.fdpn import plot_pass_rates, plot_places, plot_readings, plot_two_areas
from edubook.display.figures.ranges import plot_claims, plot_ladder, plot_ranges
from edubook.display.numbers import span
from edubook.display.page import quote
from edubook.display.tables import (
    assumption_table,
    score_table,
    table,
    verdict_counts,
    verdict_table,
)
from edubook.evaluation.curves import roc_curves
from edubook.evaluation.statistics import corrected_t_test
from edubook.models.baselines import LabelEncoding, yardsticks
from edubook.models.fdpn import FDPN, STRUCTURES
from edubook.models.fdpn.lpp import LocalityPreservingProjection
from edubook.run import Run

choices = {"learning_rate": learning_rate, "device": device}
run = Run("fdpn", scale=scale, seed=seed, repeats=repeats, components=components, **choices)
run.require(learning_rate > 0, f"learning_rate must be above 0, not {learning_rate}.")
run.require(1 <= components <= 33, f"components must be from 1 to 33, not {components}.")
run.banner()

# %% [markdown]
# ## The paper's idea
#
# Three hundred clicks on quizzes may be a lot in one module and very few in another. What a column
# says can depend on a second column, and building such combinations by hand takes an expert. The
# paper borrows three ways of learning them from recommender systems, and runs them side by side.
# It calls the result a *factorization deep product neural network*, or FDPN.

# %% tags=["remove-input"]
row, vectors = "An enrolment: 33 columns", "Embedding layer: a short vector for each column"
three = ["FM\nadds up the\npairs' products", "DNN\na hidden layer\nover the vectors"]
three += ["PNN\na hidden layer over\nvectors and products"]
plot_diagram(
    [[row], [vectors], three, ["Join the three outputs"], ["Sigmoid: the chance of a pass"]],
    "Three readers of one embedding layer",
)

# %% [markdown]
# The **embedding layer** is a look-up table. Each level of column $i$, such as "module BBB" or
# "very few forum clicks", has a learned vector $\mathbf e_i$. The inner product
# $p_{ij} = \langle \mathbf e_i, \mathbf e_j \rangle$ then scores a *pair* of levels, even a pair
# that is rare in training.
#
# The **factorization machine** (FM) adds one weight for each level to all those products:
#
# $$
# y_\text{FM} = \sum_i w_i + \sum_{i<j} p_{ij}
# $$
#
# The **deep neural network** (DNN) passes the vectors through a hidden layer. The **product neural
# network** (PNN) does the same, but is handed the products too:
#
# $$
# \mathbf h_\text{DNN} = \operatorname{ReLU}(W [\mathbf e] + \mathbf b)
# $$
#
# $$
# \mathbf h_\text{PNN} = \operatorname{ReLU}(W' [\mathbf e, \mathbf p] + \mathbf b')
# $$
#
# One sigmoid reads all three, and training minimises cross-entropy plus an L2 penalty:
#
# $$
# \hat y = \sigma(\mathbf v^\top [y_\text{FM}, \mathbf h_\text{DNN}, \mathbf h_\text{PNN}] + c)
# $$
#
# ## The data
#
# The paper predicts pass or fail. It says that part of its data comes from the [Open University's
# dataset](../book/datasets.md), OULAD, and our text names no other source. It presents the seven
# modules as sport courses. They are distance-learning modules in social science and STEM, so this
# chapter says nothing about physical education.
#
# The paper starts from 54 variables and keeps 33, and the list is not in the text that we had. Ours
# are nine about the learner (gender, region, education, deprivation band, age band, disability,
# earlier attempts, credits and day of registration), three about the course (module, presentation
# and length), the clicks on each of 20 kinds of activity, and all clicks before the course began.

# %%
tables = oulad.load(simulated=run.simulated)


def columns_of(seen):
    """Our 33 columns, from what was known at a cutoff."""
    return seen.select("learner", "identifiers", "activity").assign(
        course_length=seen.select("course")["course_length"],
        clicks_before_course=seen.select("before_course").sum(axis=1),
    )


result = tables.outcomes["final_result"]
stayed, passed = result != "Withdrawn", result.isin(["Pass", "Distinction"]).astype(int)
whole, half, quarter = tables.at(), tables.at(share=0.5), tables.at(share=0.25)
before = tables.at(day=-1)
data, target = columns_of(whole)[stayed], passed[stayed]

# %% tags=["remove-cell"]
run.record("cohort", "OULAD", "rows", len(data))
run.record("cohort", "OULAD", "modules", data["code_module"].nunique())
quote(rows=len(data), withdrawn=(~stayed).sum(), pass_share=f"{target.mean():.1%}")

# %% [markdown]
# Leaving out the {glue:text}`withdrawn` enrolments that ended in withdrawal leaves
# {glue:text}`rows`, of which {glue:text}`pass_share` passed. The paper prints 22,347, which is the
# same but for two swapped digits. How much do clicks alone say?

# %%
windows = {"Whole course": whole, "First quarter": quarter, "Before the course": before}
clicks = pd.DataFrame({name: seen.select("activity").sum(axis=1) for name, seen in windows.items()})
tenths = np.ceil(10 * clicks[stayed].groupby(tables.enrolments["course"]).rank(pct=True))
rates = pd.DataFrame({name: target.groupby(tenths[name]).mean() for name in windows})
plot_pass_rates(rates, "The longer we wait, the more clicks say")

# %% [markdown]
# So it matters *which* clicks the paper used, and our text doesn't settle that. It sets no window,
# so the whole course is our {term}`primary reading`. But the few click variables that it names are
# mostly from before the course, so we run that reading too. We knew roughly what both would score
# when we chose.
#
# ## The model
#
# `FDPN` cuts each column into at most 15 bins, learned from the training rows, and embeds the bins.
# Its `parts` can be switched off, which gives all seven structures of the paper's Table 6. The
# defaults are the paper's final choices: one hidden layer of 256 units, with ReLU.

# %%
base = FDPN(width=run.sized(256, smoke=8), epochs=run.sized(100, smoke=2), **choices)


def network(*steps, **changes):
    """FDPN with some settings changed, after some steps or else on numbered categories."""
    return make_pipeline(*(steps or [LabelEncoding()]), clone(base).set_params(**changes))


structures = {name: network(parts=parts) for name, parts in STRUCTURES.items()}

# %% [markdown]
# The paper's other rivals are logistic regression and a support vector machine (SVM). Raw counts
# would handicap them, so they get one-hot categories and `arcsinh` of the numbers, a logarithm that
# is safe at zero and below.

# %%
categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
one_hot = make_column_transformer(
    (categories, make_column_selector(dtype_include="category")),
    remainder=make_pipeline(SimpleImputer(), FunctionTransformer(np.arcsinh)),
)
scaled = [one_hot, StandardScaler()]
traditional = {
    "Logistic regression": make_pipeline(*scaled, LogisticRegression(max_iter=1000)),
    "SVM": make_pipeline(*scaled, SVC()),
}

# %% [markdown]
# ## Do the numbers come back?
#
# Our text describes no split, so we hold out a random fifth of the rows. We do so
# {glue:text}`repeats` times, with new starting weights each time, and give the range in which one
# more such run would fall. A baseline that always answers "pass", and LightGBM with its default
# settings, run beside the paper's models.

# %%
splits = run.repeated(StratifiedShuffleSplit(1, test_size=0.2), repeats, quick=1, smoke=1)
four = ["accuracy", "precision", "recall", "f1"]
metrics = [*four, "auc", "auc_labels", "specificity"]
models = structures | traditional | yardsticks()
described = run.evaluate("as described", models, data, target, splits, metrics=metrics)
score_table(described.summary.query("metric in @four"), "Means, over their 95% ranges")

# %% [markdown]
# Table 6 comes back well. Of its 28 accuracies, precisions, recalls and F1 scores,
# {glue:text}`table_6_reproduced` are reproduced, and the rest are a little higher for us. But look
# at how alike the rows are. The seven structures run from {glue:text}`worst_structure` to
# {glue:text}`best_structure`, and plain logistic regression scores {glue:text}`logistic`. One
# column of the table stands out, as our AUC is far *higher* than the paper's.

# %% tags=["remove-input"]
verdict_table(run.verdicts(so_far=True), "FDPN's row of Table 6", matching=r"^FDPN \w+ \| Table 6")

# %% [markdown]
# ### Two kinds of AUC
#
# The area under the ROC curve (AUC) measures how well a model *ranks*, so it needs probabilities.
# Hand the same function hard labels, 0 or 1, and it raises no error. It just sees one threshold
# instead of all of them.

# %%
point = [described.mean("FDPN", name) for name in ("specificity", "recall")]
curve = roc_curves(described.predictions)["FDPN"]
plot_two_areas(curve, *point, "Hard labels cut the corners off FDPN's ROC curve")


# %% tags=["hide-input"]
def printed(metric):
    """A column of Table 6."""
    return pd.Series({m: run.ledger.printed("as described", m, metric) for m in STRUCTURES})


def ranges(experiment, metric):
    return experiment.summary.query("metric == @metric").set_index("model")


kinds = {"Probabilities": "auc", "Hard labels": "auc_labels"}
plot_readings(
    printed("auc"),
    {kind: ranges(described, metric) for kind, metric in kinds.items()},
    "The paper's AUCs lie with those of hard labels",
    "AUC",
)

# %% [markdown]
# From probabilities FDPN's AUC is {glue:text}`auc`, and from hard labels {glue:text}`auc_labels`.
# All seven printed AUCs lie with the second kind, and the arithmetic below shows the same from
# Table 6 alone. If that is what they are, the paper undersells its own model.
#
# ### Is the gain larger than the luck?
#
# The paper's main claim is that FDPN gains two points over the DNN, and Table 6 rises with every
# part that is added. Our models share their splits, so we can subtract their accuracies split by
# split. A difference whose range crosses zero could be luck.

# %%
others = [name for name in models if name not in ("FDPN", "Do nothing")]
leads = pd.DataFrame([described.compare("FDPN", name, "accuracy") for name in others], others)
title = "FDPN has no clear lead in accuracy, and LightGBM is ahead of it"
plot_ranges(leads, title, "Lead in accuracy", zero=True)

# %% [markdown]
# FDPN leads the DNN by {glue:text}`gain` points, with an interval of {glue:text}`gain_range` for
# the mean, which leaves out the paper's two points. Yet its figure may come from one split, and a
# single split can stray further than a mean, so our rule calls the claim inconclusive. FDPN does
# rank students better than logistic regression and the SVM: its lead over both in AUC is
# reproduced.
#
# What about the order of the seven? One structure's accuracy varies between splits with a standard
# deviation of {glue:text}`seed_spread` points, which is about as far as the best is from the worst.

# %%
accuracy = described.by_split("accuracy")[list(STRUCTURES)]
accuracy.index = [f"Split {number + 1}" for number in range(len(accuracy))]
rankings = pd.concat([printed("accuracy").astype(float).to_frame("Table 6").T, accuracy])
places = rankings.rank(axis=1, ascending=False).iloc[:, ::-1]
plot_places(places, "Each split puts the seven structures in a different order")

# %% tags=["remove-cell"]
same_order = (places.iloc[1:] == places.iloc[0]).all(axis=1)
run.record("as described", "structures", "same order", same_order)

# %% [markdown]
# Table 6's order appears in {glue:text}`same_order` of our {glue:text}`repeats` splits. Two things
# agree with it: the FM alone is usually last, and PNN and DNN + PNN are always in the upper half.
# The others move about from split to split.
#
# ### Width, activation and depth
#
# The paper reports that 256 units are the best of six widths, that ReLU is two points better than
# tanh, and that a third hidden layer does clear harm. We change one setting at a time.

# %%
widths = (16, 32, 64, 128, 512)
variants = {
    f"{width} units": network(width=run.sized(width, smoke=width // 16)) for width in widths
}
variants["tanh"] = network(activation="tanh")
variants |= {f"{layers} layers": network(layers=layers) for layers in (2, 3)}
settings = run.evaluate("settings", variants, data, target, splits, metrics=metrics)


def changes_from_fdpn(experiment):
    """Each model's accuracy minus plain FDPN's, split by split."""
    return experiment.by_split("accuracy").sub(described.by_split("accuracy")["FDPN"], axis=0)


def tested(changes):
    tests = [corrected_t_test(changes[name], described.test_to_train) for name in changes]
    return pd.DataFrame(tests, changes.columns)


by_setting = tested(changes_from_fdpn(settings))
title = "No other setting differs clearly from one layer of 256 ReLU units"
plot_ranges(by_setting, title, "Change in accuracy", zero=True)

# %% tags=["remove-input"]
score_table(settings.summary.query("metric in @metrics[:5]"), "Scores of each setting", fold=True)

# %% [markdown]
# No change moves the mean accuracy by more than {glue:text}`largest_setting_change` points. Tanh
# costs {glue:text}`tanh_cost`, and a third layer does no harm. Our networks stop early, which
# guards the larger ones against the overfitting that the paper describes. Without that, the
# settings might matter more.
#
# ### Reducing the columns first
#
# Last, the paper shrinks the table before FDPN sees it. **PCA** keeps the directions in which the
# rows vary most. **Locality preserving projections** (LPP) keep those in which neighbouring rows
# stay closest. The third method is "LDA", which the paper spells out as **latent Dirichlet
# allocation**, a topic model. In this company those letters usually mean **linear discriminant
# analysis**, so we run both.

# %%
topics = LatentDirichletAllocation(components, learning_method="online", max_iter=1)
reducers = {
    "PCA": network(*scaled, PCA(components)),
    "LPP": network(*scaled, LocalityPreservingProjection(components)),
    "Latent Dirichlet allocation": network(one_hot, FunctionTransformer(np.abs), topics),
    "Linear discriminant analysis": network(*scaled, LinearDiscriminantAnalysis()),
}
reductions = run.evaluate("reductions", reducers, data, target, splits, metrics=metrics)
by_reduction = tested(changes_from_fdpn(reductions))
plot_ranges(by_reduction, "Every reduction costs accuracy", "Change in accuracy", zero=True)

# %% tags=["remove-input"]
for name, change in changes_from_fdpn(reductions).items():
    run.record("reductions", name, "no gain", change <= 0)
score_table(reductions.summary.query("metric in @metrics[:5]"), "Scores after each", fold=True)

# %% [markdown]
# The paper's order of the three comes back in part, with PCA ahead of LPP and the topic model,
# though behind discriminant analysis. So does its finding that LDA doesn't help, in either meaning.
# But it says that PCA and LPP *improve* FDPN, and for us they cost {glue:text}`pca_cost` and
# {glue:text}`lpp_cost` points. We had to guess how many columns to keep, so this is a weak test.
# Set `components` to try another number.
#
# ## Do they mean what they seem to?
#
# The paper wants to help students in time, and faults earlier work for predicting only when a
# course is over. So here is Table 6 again, with only the clicks made before the first day.

# %%
early_data = columns_of(before)[stayed]
models = structures | yardsticks()
early = run.evaluate("before the course", models, early_data, target, splits, metrics=metrics)
readings = {"Whole course": described, "Before the course": early}
plot_readings(
    printed("accuracy"),
    {name: ranges(experiment, "accuracy") for name, experiment in readings.items()},
    "Table 6 comes back only with the whole course's clicks",
    "Accuracy",
)

# %% tags=["remove-input"]
score_table(early.summary.query("metric in @metrics[:6]"), "Table 6 before the course", fold=True)

# %% [markdown]
# Every structure falls to about {glue:text}`early`, not far above the {glue:text}`nothing` of
# always answering "pass". The whole course's clicks are worth so much because many who fail have
# stopped long before the end. In the second half of the course, {glue:text}`quiet_fails` of them
# never click at all, against {glue:text}`quiet_passes` of those who pass. The model is in good part
# noticing who has already gone.
#
# Now the {term}`ladder`, one correction at a time. Our bins are already learned inside each split.
# Some students enrol more than once, so we first keep each on one side. Then we cut the clicks
# earlier and earlier. Last, we put back those who withdrew later and count them as not passing,
# because on the first day nobody knows who they will be.

# %%
by_student = run.repeated(GroupShuffleSplit(1, test_size=0.2), repeats, quick=1, smoke=1)
students = tables.enrolments["id_student"]
models = {"FDPN": network()} | yardsticks()


def rung(name, seen, rows):
    known = columns_of(seen)[rows], passed[rows]
    return run.evaluate(name, models, *known, by_student, groups=students[rows], metrics=metrics)


for name, seen in {"by student": whole, "half": half, "quarter": quarter, "day 0": before}.items():
    rung(name, seen, stayed)
everyone = rung("everyone enrolled", before, before.enrolled)

# %% tags=["remove-input"]
rungs = {
    "As described": "as described",
    "Each student on one side": "by student",
    "Clicks of the first half": "half",
    "Clicks of the first quarter": "quarter",
    "Clicks before the course": "day 0",
    "And with those who withdrew later": "everyone enrolled",
}
claimed = printed("accuracy")["FDPN"]
title = "The earlier the prediction, the less is known"
plot_ladder(run.summary, rungs, list(models), "accuracy", title, claimed=float(claimed))

# %% [markdown]
# Keeping students apart changes nothing ({glue:text}`by_student`). Time changes a lot:
# {glue:text}`half` at half way, and {glue:text}`quarter` at a quarter. With the whole course FDPN
# finds {glue:text}`fails_found` of those who fail, and before it {glue:text}`fails_found_early`.
#
# The last rung has the lowest accuracy, {glue:text}`corrected`, and yet it is good news. Many of
# those enrolled on the first day will not pass, so doing nothing scores only
# {glue:text}`corrected_nothing`. With an AUC of {glue:text}`corrected_auc`, something useful is
# known before the course begins. LightGBM finds just as much of it.

# %% tags=["remove-input"]
ladder = run.summary.query("model == 'FDPN' and experiment in @rungs.values()")
ladder = ladder.replace({"experiment": {name: label for label, name in rungs.items()}})
score_table(
    ladder.query("metric in ['accuracy', 'specificity', 'auc']"),
    "FDPN on each rung. Specificity is the share of those who don't pass that it finds.",
    rows="experiment",
)

# %% [markdown]
# ## Do the paper's numbers agree with each other?
#
# These [checks](../book/arithmetic.md) need no training, only Table 6 as printed. Accuracy $a$,
# precision $p$ and recall $r$ fix the share $s$ of passes among the test rows, because the errors
# are the missed passes and the false ones:
#
# $$
# 1 - a = s\,(1 - r) + s\,r\,\frac{1 - p}{p}
# $$
#
# With $s$ we get the specificity, and the area under the two straight lines that we drew earlier
# is the mean of recall and specificity. That is the *balanced accuracy*.

# %%
table_6 = pd.DataFrame({metric: printed(metric) for metric in [*four, "auc"]})
implied = {
    name: {
        "Share of passes": arithmetic.class_share(a, p, r).implied.middle,
        "Balanced accuracy": arithmetic.auc_agrees(auc, a, p, r).implied.middle,
        "Printed AUC": float(auc),
    }
    for name, a, p, r, _, auc in table_6.itertuples()
}
table(pd.DataFrame(implied).T.rename_axis("Model"), "What Table 6 implies", digits=4)

# %% tags=["hide-input"]
checks = {
    name: [arithmetic.f1_agrees(p, r, f1, average="binary"), arithmetic.auc_agrees(auc, a, p, r)]
    for name, a, p, r, f1, auc in table_6.itertuples()
}
table(
    arithmetic.as_table(checks).rename_axis("Model"), "The checks, allowing for rounding", fold=True
)

# %% [markdown]
# The table is consistent to its last digit. Every row implies the same share of passes, which is
# very nearly that of our cohort, so we very likely have the paper's rows. And in every row the
# printed AUC is the balanced accuracy, within rounding. A ranking by probabilities would hardly do
# that seven times.
#
# ## Every claim, and what we had to assume

# %% tags=["remove-input"]
verdicts = run.verdicts()
verdict_counts(verdicts)

# %% tags=["remove-input"]
verdict_table(verdicts, "Every claim")

# %% tags=["remove-input"]
assumption_table(run.ledger.assumptions)

# %% [markdown]
# The paper's Tables 3, 4, 5, 7 and 8 are not in the text that we had. We could test what its
# sentences say about them, but not their figures, such as the scores of its SVM.
#
# ## What to take away
#
# - A score can come back while the comparison built on it does not. Ask for the spread between
#   splits before you read a table's order.
# - Give `roc_auc_score` probabilities. If an AUC equals the mean of recall and specificity, it was
#   probably given labels.
# - Clicks from the whole course describe what happened. For a warning, report the score at the time
#   when someone could act.
#
# ## Exercises
#
# ```{exercise}
# :label: fdpn-pairs
# Our 33 columns make 528 pairs, yet a factorization machine never loops over them. Expand
# $\lVert \sum_i \mathbf e_i \rVert^2$ to find out how, and check your formula on random vectors.
# ```
#
# ```{solution-start} fdpn-pairs
# :class: dropdown
# ```

# %%
e = np.random.default_rng(seed).normal(size=(33, 8))
pair_by_pair = sum(e[i] @ e[j] for i in range(33) for j in range(i + 1, 33))
in_one_pass = (np.sum(e.sum(axis=0) ** 2) - np.sum(e**2)) / 2
print(f"Pair by pair: {pair_by_pair:.6f}. In one pass: {in_one_pass:.6f}.")

# %% [markdown]
# The square holds every pair twice, and each vector once with itself. Take away the second kind
# and halve the rest. The PNN has no such short cut, since it gives each pair weights of its own.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: fdpn-rate
# The text gives no learning rate. Train the DNN and FDPN at five times ours. Does a lead appear?
# ```
#
# ```{solution-start} fdpn-rate
# :class: dropdown
# ```

# %%
rate = 5 * learning_rate
hasty = {name: network(parts=STRUCTURES[name], learning_rate=rate) for name in ("DNN", "FDPN")}
faster = run.evaluate("higher learning rate", hasty, data, target, splits, metrics=metrics)
score_table(faster.summary.query("metric in ['accuracy', 'auc']"))

# %% [markdown]
# None appears: the gap is {glue:text}`faster_gain` points. So our result does not hang on this one
# guess.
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
later = rung("everyone enrolled at a quarter", quarter, quarter.enrolled)
calls = {}
for when, experiment in {"First day": everyone, "A quarter in": later}.items():
    answers = experiment.predictions.query("model == 'FDPN'")
    called = answers.groupby("repeat")["p_1"].rank(pct=True) <= 0.2
    in_need = answers["truth"] == 0
    calls[when] = {
        "Calls well placed": in_need[called].mean(),
        "If made at random": in_need.mean(),
        "Those in need reached": called[in_need].mean(),
    }
table(pd.DataFrame(calls).T.rename_axis("When"), digits=2)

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
gain, auc_gain = (described.compare("FDPN", "DNN", metric) for metric in ("accuracy", "auc"))
fdpn = described.range("FDPN", "accuracy")
went_quiet = (clicks["Whole course"] == half.select("activity").sum(axis=1))[stayed]
in_table_6 = verdicts.query("source == 'Table 6' and not claim.str.endswith('AUC')")
means = accuracy.mean()
quote(
    claimed=claimed,
    repeats=len(accuracy),
    fdpn=fdpn.mean,
    fdpn_range=span(fdpn.low, fdpn.high),
    worst_structure=means.min(),
    best_structure=means.max(),
    table_6_reproduced=(in_table_6["verdict"] == "reproduced").sum(),
    logistic=described.mean("Logistic regression", "accuracy"),
    svm=described.mean("SVM", "accuracy"),
    lightgbm=described.mean("LightGBM", "accuracy"),
    nothing=described.mean("Do nothing", "accuracy"),
    auc=described.mean("FDPN", "auc"),
    auc_labels=described.mean("FDPN", "auc_labels"),
    same_order=same_order.sum(),
    fdpn_first=(places["FDPN"].iloc[1:] == 1).sum(),
    early=early.mean("FDPN", "accuracy"),
    by_student=run.mean("by student", "FDPN", "accuracy"),
    half=run.mean("half", "FDPN", "accuracy"),
    quarter=run.mean("quarter", "FDPN", "accuracy"),
    corrected=everyone.mean("FDPN", "accuracy"),
    corrected_auc=everyone.mean("FDPN", "auc"),
    corrected_lightgbm=everyone.mean("LightGBM", "accuracy"),
    corrected_nothing=everyone.mean("Do nothing", "accuracy"),
    quiet_fails=f"{went_quiet[target == 0].mean():.0%}",
    quiet_passes=f"{went_quiet[target == 1].mean():.1%}",
    fails_found=f"{described.mean('FDPN', 'specificity'):.0%}",
    fails_found_early=f"{run.mean('day 0', 'FDPN', 'specificity'):.0%}",
    headline=plot_claims(
        verdicts,
        {name: f"{name} accuracy" for name in STRUCTURES},
        "Accuracy of the seven structures, as claimed and as we found it",
        "Accuracy on a fifth of the enrolments",
    ),
)
quote(
    1,
    gain=100 * gain.mean,
    gain_range=span(100 * gain.low, 100 * gain.high, 1),
    auc_gain=100 * auc_gain.mean,
    seed_spread=100 * accuracy.std().mean(),
    largest_setting_change=100 * by_setting["mean"].abs().max(),
    tanh_cost=-100 * by_setting.loc["tanh", "mean"],
    pca_cost=-100 * by_reduction.loc["PCA", "mean"],
    lpp_cost=-100 * by_reduction.loc["LPP", "mean"],
    topics_cost=-100 * by_reduction.loc["Latent Dirichlet allocation", "mean"],
    discriminant_cost=-100 * by_reduction.loc["Linear discriminant analysis", "mean"],
    faster_gain=100 * faster.compare("FDPN", "DNN", "accuracy").mean,
)
results = run.finish()
