# %% [markdown]
# # CNN–LSTM: how a 99% can arise
#
# Adefemi and Mutanga {cite}`cnn_lstm` chain a convolutional network to an LSTM, and report an
# accuracy of {glue:text}`claimed_oulad` on one dataset and {glue:text}`claimed_wou` on another. The
# second comes back, at {glue:text}`wou_hybrid`, on a table where one column gives the label away;
# the first does not, at {glue:text}`oulad_hybrid` under our reading of a protocol that is mostly
# left open. Two leaky readings do reach 99%, one of them with the paper's model, and we can't know
# whether the authors used either.
#
# {glue}`headline`

# %% tags=["parameters"]
scale = "paper"  # paper, quick or smoke
seed = 0  # decides every split and every model's random draws
repeats = 6  # 80/20 splits of OULAD; the side experiments take the first four
device = "cpu"  # where the networks train
kept_features = 16  # how many columns recursive feature elimination keeps

# %% tags=["hide-input"]
from textwrap import fill

import pandas as pd
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from scipy.stats import ttest_rel
from sklearn.base import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.feature_selection import RFE
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    GroupShuffleSplit,
    ParameterSampler,
    StratifiedKFold,
    StratifiedShuffleSplit,
)
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder
from statsmodels.stats.proportion import proportion_confint

from edubook.claims import arithmetic
from edubook.datasets import oulad, wou
from edubook.display.figures.cnn_lstm import plot_histograms, plot_ladders, plot_learning_curves
from edubook.display.figures.diagram import plot_diagram
from edubook.display.figures.ranges import plot_claims, plot_ladder, plot_ranges
from edubook.display.figures.regression import p_text
from edubook.display.page import quote
from edubook.display.tables import (
    assumption_table,
    score_table,
    table,
    verdict_counts,
    verdict_table,
)
from edubook.evaluation.histories import keep_history, last_epochs
from edubook.evaluation.metrics import score
from edubook.evaluation.statistics import column_ranges
from edubook.models.baselines import yardsticks
from edubook.models.cnn_lstm import CNNClassifier, CNNLSTMClassifier, DNNClassifier, LSTMClassifier
from edubook.models.column_shuffle import ColumnShuffle
from edubook.run import Run

run = Run(
    "cnn_lstm", scale=scale, seed=seed, repeats=repeats, device=device, kept_features=kept_features
)
run.require(1 <= kept_features <= 50, f"kept_features must be from 1 to 50, not {kept_features}.")
run.banner()

# %% [markdown]
# ## The paper's idea
#
# A convolutional network (CNN) finds local patterns, and a long short-term memory network (LSTM)
# carries information along a sequence. The paper chains the two, and asks whether a student will
# be *good* or *weak*. Its input is a row of a table, read from left to right as if each column
# were a moment in time.

# %% tags=["remove-input"]
plot_diagram(
    [
        [f"A student's row: {kept_features} columns, read as {kept_features} steps"],
        ["Convolution: 64 filters, each over 3 neighbouring columns"],
        ["Max pooling: the larger of each pair of steps"],
        ["LSTM: 100 units, of which the last state is kept"],
        ["Dropout of half the units, then a dense layer"],
        ["Softmax: good or weak"],
    ],
    "A convolution shortens the row, and an LSTM reads what is left",
)

# %% [markdown]
# At step $t$ the LSTM sees the pooled filters $\mathbf x_t$ and its own last output
# $\mathbf h_{t-1}$. From them it computes a candidate $\mathbf g$ and three *gates*, each between
# 0 and 1. The gates decide how much of its memory $\mathbf c$ to keep ($\mathbf f$), how much of
# the candidate to write ($\mathbf i$), and how much to show ($\mathbf o$):
#
# $$
# \begin{aligned}
# \mathbf f, \mathbf i, \mathbf o &= \sigma(W\,[\mathbf x_t, \mathbf h_{t-1}] + \mathbf b) \\
# \mathbf g &= \phi(W_g\,[\mathbf x_t, \mathbf h_{t-1}] + \mathbf b_g) \\
# \mathbf c_t &= \mathbf f \odot \mathbf c_{t-1} + \mathbf i \odot \mathbf g \\
# \mathbf h_t &= \mathbf o \odot \phi(\mathbf c_t)
# \end{aligned}
# $$
#
# Usually $\phi$ is tanh, as in the paper's equations, but its settings say ReLU and we follow
# those. A ReLU has no ceiling, so the memory can grow until training *diverges*. We count such fits
# at the end, and drop none.
#
# ## The data
#
# The paper uses two [datasets](../book/datasets.md). OULAD follows the Open University's students
# through seven modules. The text that we had, which lacks the figures, does not say which results
# count as good, which columns are used, or what a row is. We take the plainest reading: one row an
# enrolment, passing is good, and the columns are background, clicks and coursework marks over the
# whole course.

# %%
ou = oulad.load(simulated=run.simulated)
marks = ["marks_received", "mean_mark", "lowest_mark", "highest_mark"]


def features(seen):
    columns = seen.select("identifiers", "learner", "activity")
    return columns.join(seen.select("engagement", "marks")[["clicks", *marks]])


data = features(ou.at()).dropna()
passed = ou.outcomes["final_result"].isin(["Pass", "Distinction"])
target, students = passed[data.index], ou.enrolments["id_student"]

# %% [markdown]
# Dropping incomplete rows, as the paper does, leaves {glue:text}`complete` of
# {glue:text}`enrolments` enrolments. Most of those lost never received a mark, and only
# {glue:text}`lost_passed` of the lost passed, so the easiest weak students are gone.
#
# WOU is one science course at Western University: six marks, a total and a course grade for each of
# {glue:text}`wou_rows` students, of whom {glue:text}`weak` are weak.

# %%
course = wou.load(simulated=run.simulated)
wou_data, is_good = course[wou.MARKS + wou.TOTALS], course[wou.TARGET] == "G"
plot_histograms(
    {
        "OULAD: mean coursework mark": (data["mean_mark"], target),
        "WOU: total mark": (course["Total [100]"], is_good),
    },
    {True: "Good", False: "Weak"},
    "In OULAD the classes overlap; in WOU one column parts them",
)

# %% [markdown]
# ## The model
#
# The paper turns categories into one-hot columns, scales each column to run from 0 to 1, balances
# the classes with {term}`SMOTE`, and keeps the best columns by *recursive feature elimination*
# (RFE): fit a simple model, drop the columns with the smallest weights, and repeat. Only then does
# it split the rows.

# %%
categories = make_column_selector(dtype_exclude="number")
one_hot = OneHotEncoder(sparse_output=False, handle_unknown="ignore")
encode = make_column_transformer(
    (one_hot, categories), remainder="passthrough", verbose_feature_names_out=False
)
ranker = LogisticRegression(solver="newton-cholesky")
select = RFE(ranker, n_features_to_select=kept_features, step=run.sized(5, smoke=30))


def scale_and_balance(data, target):
    scaled = make_pipeline(clone(encode), MinMaxScaler()).set_output(transform="pandas")
    return SMOTE(random_state=seed).fit_resample(scaled.fit_transform(data), target)


every_column, labels = scale_and_balance(data, target)
rows = every_column.loc[:, clone(select).fit(every_column, labels).support_]
wou_rows, wou_labels = scale_and_balance(wou_data, is_good)
print(fill(f"RFE keeps {rows.shape[1]} of {every_column.shape[1]}: {', '.join(rows.columns)}."))

# %% [markdown]
# WOU has only eight columns, and keeps them all.
#
# The hybrid has three rivals: a plain dense network (DNN), and itself without the LSTM or without
# the convolution. All four train with Adam at a rate of 0.001, for 10 epochs in batches of 32.
# `stack_size` only says how many splits train side by side, which is faster than one by one.


# %%
def networks(stack_size):
    kinds = [DNNClassifier, CNNClassifier, LSTMClassifier, CNNLSTMClassifier]
    shared = {"epochs": run.sized(10, smoke=1), "stack_size": stack_size, "device": device}
    return {name: kind(**shared) for name, kind in zip(names, kinds, strict=True)}


names = ["DNN", "CNN", "LSTM", "CNN–LSTM"]
four = ["accuracy", "precision", "recall", "f1"]
experiments = {}


def evaluate(name, models, *problem, metrics=four, **options):
    experiments[name] = run.evaluate(
        name, models, *problem, metrics=metrics, inspect=keep_history, **options
    )
    return experiments[name]


# %% [markdown]
# ## Do the numbers come back?
#
# The paper reports one 80/20 split. We make {glue:text}`repeats` on OULAD and 20 on WOU, and give
# the range in which one more would fall. A baseline that always answers the commonest class, and
# LightGBM with its default settings, run beside the networks.

# %%
holdout = StratifiedShuffleSplit(1, test_size=0.2)
splits = run.repeated(holdout, repeats, quick=2, smoke=1)
on_oulad = evaluate("OULAD", networks(2) | yardsticks(), rows, labels, splits)
score_table(on_oulad.summary, "OULAD: means, over their 95% ranges")

# %%
wou_splits = run.repeated(holdout, 20, quick=10, smoke=1)
on_wou = evaluate("WOU", networks(10) | yardsticks(), wou_rows, wou_labels, wou_splits)
score_table(on_wou.summary, "WOU: means, over their 95% ranges")

# %% [markdown]
# On WOU the hybrid's accuracy comes back, and so does the LSTM's. The two simpler networks do much
# *better* than in the paper, and leave the hybrid no lead. On OULAD every network falls short, the
# hybrid most of all, and LightGBM is ahead of them all. Doing nothing scores one half on both,
# since SMOTE has balanced the test rows too.
#
# ### Is the shortfall ours?
#
# We chose the number of columns, so that is the first suspect. Here the two fastest learners get
# every column.

# %%
few = run.repeated(holdout, min(repeats, 4), quick=2, smoke=1)
fast = {"DNN": networks(2)["DNN"], "LightGBM": yardsticks()["LightGBM"]}
score_table(evaluate("every column", fast, every_column, labels, few).summary, "Without RFE")

# %% [markdown]
# That is worth little: {glue:text}`wide_dnn` for the DNN and {glue:text}`wide_lightgbm` for
# LightGBM. Even a strong learner with every column is far from the claim.
#
# The next suspect is the training. The paper chose its learning rate and batch size by a random
# search, so we set its choice against five others. Each setting holds back a fifth of its training
# rows for validation, and is judged on those, never on the test rows.

# %%
table_3 = {"learning_rate": 0.001, "batch_size": 32}
grid = {"learning_rate": [0.01, 0.001, 0.0001], "batch_size": [16, 32, 64]}
drawn = [each for each in ParameterSampler(grid, 6, random_state=seed) if each != table_3]
label = "Rate {learning_rate:g}, batch {batch_size}".format
candidates = {
    label(**each): networks(2)["CNN–LSTM"].set_params(validation_share=0.2, **each)
    for each in [table_3, *drawn[: run.sized(5, smoke=1)]]
}
search = evaluate("search", candidates, rows, labels, few)

# %% tags=["remove-input"]
tried = last_epochs([search]).pivot(columns="repeat", values="validation_accuracy").T
for setting in candidates:
    run.record("validation", setting, "accuracy", tried[setting])
best = tried.idxmax(axis=1)
run.record("best setting", "CNN–LSTM", "the paper's rate", best.str.startswith("Rate 0.001,"))
run.record("best setting", "CNN–LSTM", "the paper's batch size", best.str.endswith("batch 32"))
validated = run.summary.query("experiment == 'validation'").set_index("model")
plot_ranges(
    validated.sort_values("mean", ascending=False),
    "No setting of the search comes near the claim",
    "Validation accuracy on OULAD",
)

# %% [markdown]
# The paper's choice is as good as any, at {glue:text}`search_paper` against a best of
# {glue:text}`search_best`. The last suspect is that ten epochs are too few, which the learning
# curves would show.

# %%
watched = {"CNN–LSTM": networks(10)["CNN–LSTM"].set_params(validation_share=0.2)}
wou_curves = evaluate("WOU with validation", watched, wou_rows, wou_labels, wou_splits)
curves = {
    "OULAD": search.inspections[label(**table_3)],
    "WOU": wou_curves.inspections["CNN–LSTM"],
}
plot_learning_curves(curves, "The hybrid learns steadily, and does not overfit")

# %% tags=["remove-cell"]
losses = {"train_loss": "training", "validation_loss": "validation"}
first, last = (pd.DataFrame(each.iloc[at] for each in curves["OULAD"]) for at in (0, -1))
for column, part in losses.items():
    run.record("curves", "CNN–LSTM", f"first {part} loss", first[column])
falls = last[list(losses)].to_numpy() < first[list(losses)].to_numpy()
run.record("curves", "CNN–LSTM", "both fall", falls.all(axis=1))
is_close = last["validation_loss"] <= 1.1 * last["train_loss"]
run.record("curves", "CNN–LSTM", "no overfitting", is_close)

# %% [markdown]
# As the paper says, both losses fall and stay together. On OULAD they are still creeping down, but
# accuracy has gained little since the second epoch. Nothing here suggests that the shortfall is a
# matter of training.
#
# ### Is the hybrid significantly better?
#
# The paper's paired t-tests treat the four metrics of one split as four samples. We do the same on
# each of our splits. Beside that is the book's usual test, which pairs the splits themselves.


# %%
def metrics_by_split(experiment, model):
    own = experiment.scores[experiment.scores["model"] == model]
    return own.pivot(index="repeat", columns="metric", values="value")[four]


tests = {}
for experiment in (on_oulad, on_wou):
    hybrid = metrics_by_split(experiment, "CNN–LSTM")
    for rival in names[:3]:
        theirs = ttest_rel(hybrid, metrics_by_split(experiment, rival), axis=1)
        wins = (theirs.statistic > 0) & (theirs.pvalue < 0.001)
        run.record(f"t-tests on {experiment.name}", rival, "behind the hybrid", wins)
        ours = experiment.compare("CNN–LSTM", rival, "accuracy")
        tests[f"{experiment.name}, {rival}"] = (
            ours.mean,
            ours.p_value,
            f"{sum(wins)} of {len(wins)}",
        )
headings = [
    "Hybrid's lead in accuracy",
    "Its p-value, pairing splits",
    "Wins at p < 0.001, pairing metrics",
]
table(pd.DataFrame(tests, headings).T.rename_axis("Rival"))

# %% tags=["remove-cell"]
pair = metrics_by_split(on_oulad, "CNN–LSTM").align(metrics_by_split(on_wou, "CNN–LSTM"), "inner")
between = ttest_rel(*pair, axis=1)
outcomes = {"t": between.statistic, "p": between.pvalue, "significant": between.pvalue < 0.05}
for name, values in outcomes.items():
    run.record("between datasets", "CNN–LSTM", name, values)
tested = len(on_oulad.splits[0].test)
for model, accuracies in on_oulad.by_split("accuracy")[names].items():
    ends = proportion_confint(accuracies * tested, tested)
    for end, values in zip(("lower", "upper"), ends, strict=True):
        run.record("intervals", model, end, values)
run.record("sizes", "OULAD", "rows", len(ou.enrolments))
run.record("sizes", "WOU", "rows", len(course))
for module in ("AAA", "BBB", "CCC", "DDD"):
    own = ou.enrolments.query("code_module == @module")
    run.record("sizes", module, "presentations", own["course"].nunique())
    run.record("sizes", module, "enrolments", len(own))

# %% [markdown]
# The paper's test never finds the hybrid ahead at its level of p < 0.001. Pairing the splits shows
# no lead either. The paper's test between the datasets is significant in
# {glue:text}`between_significant` of {glue:text}`repeats` splits, though for us it is WOU that has
# the higher scores.
#
# Four metrics from one confusion matrix are not four samples, and the third exercise shows what
# that can do. The paper's confidence intervals move with its accuracies, so ours are lower too.

# %% tags=["remove-input"]
verdict_table(run.verdicts(so_far=True), "Table 7's intervals", matching="Table 7", fold=True)

# %% [markdown]
# ### How long does it take?

# %% tags=["remove-input", "nbval-ignore-output"]
stages = {"training": "fit_seconds", "prediction": "predict_seconds"}
times = {}
for stage, column in stages.items():
    for model in names:
        claimed = run.ledger.claim(f"{model}: {stage} time in seconds").claimed
        own = [each.durations.groupby("model")[column].mean()[model] for each in (on_oulad, on_wou)]
        times[f"{model}, {stage}"] = float(claimed), *own
timing = pd.DataFrame(times, ["Claimed", "Ours on OULAD", "Ours on WOU"]).T.rename_axis("Seconds")
table(timing, "One split on one core. Our prediction is two passes: labels, then probabilities")

# %% [markdown]
# A time belongs to its machine, so these get no verdict. The text that we had doesn't say which
# dataset was timed. The paper's training times are of the size of ours on WOU, and far below ours
# on OULAD.
#
# ## Do they mean what they seem to?
#
# ### Two ways to 99% on OULAD
#
# The paper leaves enough open that other readings are possible. We know of two that reach about
# 99%, and we can't know whether the authors used either. Both run here with the preprocessing
# inside the split, so that each shows one {term}`leak` alone.


# %%
def inside_the_split(models, *last_steps):
    steps = [encode, MinMaxScaler(), SMOTE(), *last_steps]
    prepared = {name: make_pipeline(*steps, model) for name, model in models.items()}
    return prepared | {"Do nothing": yardsticks()["Do nothing"]}


lightgbm = {"LightGBM": yardsticks()["LightGBM"]}
contenders = inside_the_split({"CNN–LSTM": networks(1)["CNN–LSTM"]} | lightgbm, select)

# %% [markdown]
# The first predicts *Withdrawn* against the rest, and keeps the date of unregistration among the
# columns. Those who never unregistered get a day long after the course. To save time we use a fifth
# of the rows.

# %%
sample = data.sample(frac=run.sized(0.2, smoke=0.5), random_state=seed)
withdrew = ou.outcomes["final_result"][sample.index] == "Withdrawn"
dated = sample.assign(date_unregistration=ou.outcomes["date_unregistration"].fillna(999))
with_date = evaluate("withdrawal with its date", contenders, dated, withdrew, few)
undated = evaluate("withdrawal without its date", contenders, sample, withdrew, few)

# %% [markdown]
# The second joins OULAD's tables on the student, which gives one row for each *submission*. A
# student's background, clicks and result are then copied to several rows, and a random split puts
# copies on both sides. The correction keeps each student on one side. The networks are slow on a
# table this long, so we take one student in twenty.

# %%
handed_in = ou.submissions.query("assessment_type != 'Exam'")
joined = handed_in[["enrolment", "score", "date_submitted", "weight"]].join(data, on="enrolment")
joined = joined.dropna().set_index("enrolment")
chosen = students.drop_duplicates().sample(frac=run.sized(0.05, smoke=0.1), random_state=seed)
some = joined[students[joined.index].isin(chosen)]

by_student = run.repeated(GroupShuffleSplit(1, test_size=0.2), few.repeats, quick=2, smoke=1)
problem = some, passed[some.index]
copies = evaluate("submissions at random", contenders, *problem, few)
apart = evaluate(
    "submissions by student", contenders, *problem, by_student, groups=students[some.index]
)

# %% [markdown]
# A small table is easier to memorise, so a larger LightGBM also gets the whole one, with all of its
# columns.

# %%
large = yardsticks()
large["LightGBM"][-1].set_params(
    num_leaves=255, learning_rate=0.3, n_estimators=run.sized(150, smoke=3)
)
problem = joined, passed[joined.index]
all_copies = evaluate("all submissions at random", large, *problem, few)
all_apart = evaluate(
    "all submissions by student", large, *problem, by_student, groups=students[joined.index]
)

# %% tags=["remove-input"]
trio = ["CNN–LSTM", "LightGBM", "Do nothing"]
claimed_accuracy = float(run.ledger.claim(run.ledger.headline).number)
readings = {
    "Withdrawal, with the date of unregistration": "withdrawal with its date",
    "… without the date": "withdrawal without its date",
    "A sample of submissions, split at random": "submissions at random",
    "… split by student": "submissions by student",
    "All submissions, split at random": "all submissions at random",
    "… split by student ": "all submissions by student",
}
plot_ladder(
    run.summary,
    readings,
    trio,
    "accuracy",
    "Two leaks reach 99%, and neither score survives its correction",
    claimed=claimed_accuracy,
)

# %% [markdown]
# With the date of unregistration the hybrid scores {glue:text}`dated_hybrid`, as it is being told
# who withdrew. Without it the score is {glue:text}`undated_hybrid`, where doing nothing gets
# {glue:text}`undated_nothing`.
#
# On submissions split at random, LightGBM scores {glue:text}`all_copies_lightgbm` by recognising
# students whom it has met in training, and {glue:text}`all_apart_lightgbm` on strangers. Our hybrid
# does not take that bait: on the sample it scores {glue:text}`copies_hybrid` at random and
# {glue:text}`apart_hybrid` by student. Ten epochs on {glue:text}`kept_features` columns may be too
# little to learn a student by heart. So this reading shows how a 99% can arise, but only the first
# gave us one with the paper's own model.
#
# ### The ladder for OULAD
#
# Back to our own reading, and down a {term}`ladder`, one correction a rung. First the
# preprocessing moves inside the split, so that no test row is invented or helps to invent a
# training row. Then a student who enrolled twice stays on one side.

# %%
inside = evaluate("inside the split", contenders, data, target, few)
grouped = evaluate("by student", contenders, data, target, by_student, groups=students[data.index])

# %% [markdown]
# Last, we stand a quarter of the way through the course, when a warning could still help. We use
# only what was known by then, and predict only for those still enrolled. A tutor can't drop a
# student for having no mark yet, so such a student's marks count as zero.

# %%
quarter = ou.at(share=0.25)
early = features(quarter)[quarter.enrolled].fillna(dict.fromkeys(marks, 0)).dropna()
problem = early, passed[early.index], by_student
last_rung = evaluate("first quarter", contenders, *problem, groups=students[early.index])

# %% tags=["remove-input"]
plot_ladder(
    run.summary,
    {
        "As described": "OULAD",
        "Preprocessing inside the split": "inside the split",
        "Each student on one side": "by student",
        "Only the first quarter of the course": "first quarter",
    },
    trio,
    "accuracy",
    "On OULAD, the correction that matters is the calendar",
    claimed=claimed_accuracy,
)

# %% [markdown]
# The two textbook leaks hardly matter here: the hybrid scores {glue:text}`inside_hybrid` with the
# preprocessing inside the split, and {glue:text}`grouped_hybrid` on new students. The classes are
# not far from balanced, so most weak rows were real all along. What matters is the date. At a
# quarter of the course the hybrid scores {glue:text}`quarter_hybrid` and LightGBM
# {glue:text}`quarter_lightgbm`, against {glue:text}`quarter_nothing` for doing nothing. That is a
# useful warning, and it is what a school would see.
#
# ### The ladder for WOU
#
# A WOU student is weak exactly when the total is under 60, and the total is one of the columns. So
# we move SMOTE inside the split, remove the total and the course grade, and then remove the marks
# from the last to the first.
#
# With so few weak students, accuracy says little. We add their *recall* (the share of them that we
# find) and *precision* (the share of our alarms that are right). One test set holds only four or
# five of them, so each of 20 repeats pools five 80/20 folds, which tests every student once.

# %%
folds = run.repeated(StratifiedKFold(5, shuffle=True), 20, quick=20, smoke=1)
small = {"CNN–LSTM": networks(10)["CNN–LSTM"]}
small_inside = inside_the_split(small | lightgbm)
rungs = {
    "As described": (small | yardsticks(), wou_rows, ~wou_labels),
    "SMOTE inside the split": (small_inside, wou_data, ~is_good),
    "Without total and grade": (small_inside, course[wou.MARKS], ~is_good),
}
removed = ["final exam", "assignment 3", "assignment 2", "midterm", "assignment 1"]
for count, mark in enumerate(removed, start=1):
    rungs[f"… and {mark}"] = small_inside, course[wou.MARKS[:-count]], ~is_good

for rung, problem in rungs.items():
    result = evaluate(f"WOU: {rung}", *problem, folds, metrics=["accuracy"])
    pooled = score(result.predictions, ["recall", "precision"], by=["model", "repeat"])
    for (model, metric), values in pooled.groupby(["model", "metric"])["value"]:
        run.record(result.name, model, metric, values)

# %% tags=["remove-input"]
plot_ladders(
    run.summary,
    {rung: f"WOU: {rung}" for rung in rungs},
    trio,
    ["accuracy", "recall", "precision"],
    "On WOU, the earlier the warning, the more of it is false alarms",
)

# %% [markdown]
# Here SMOTE before the split matters a great deal, and accuracy hides it. Tested on real students,
# the hybrid's accuracy slips from {glue:text}`rung1_accuracy` to {glue:text}`rung2_accuracy`, but
# its precision falls from {glue:text}`rung1_precision` to {glue:text}`rung2_precision`. It flags
# about the same share of good students as before, but they now far outnumber the weak. From the
# third rung down it is less accurate than calling everyone good, which scores
# {glue:text}`good_share`.
#
# That doesn't make it useless. With only the first quiz and the first assignment it still finds
# {glue:text}`rung7_recall` of the weak students, though only {glue:text}`rung7_precision` of its
# alarms are right. Whether that is a good trade depends on what an alarm costs.
#
# ### Columns are not a time series
#
# The paper credits its LSTM with capturing dependencies over time. But nothing in our rows is in
# order of time: a module's name comes before a count of clicks only because we listed it first. If
# the order carried meaning, shuffling it would destroy that meaning. So each split gets a random
# order of its own, the same for its training and test rows.

# %%
readers = {name: make_pipeline(ColumnShuffle(), networks(2)[name]) for name in names[2:]}
shuffled = evaluate("shuffled columns", readers, rows, labels, few)
changes = (shuffled.by_split("accuracy") - on_oulad.by_split("accuracy")[names[2:]]).dropna()
plot_ranges(
    column_ranges(changes),
    "Shuffling the columns changes little",
    "Change in accuracy from one shuffle",
    zero=True,
)

# %% [markdown]
# The LSTM barely notices. No shuffle moved an accuracy by more than {glue:text}`shuffle_most`, and
# both ranges include zero. These networks do learn from the columns, but not from their order, and
# the plain DNN does at least as well.
#
# ## Do the paper's numbers agree with each other?
#
# These [checks](../book/arithmetic.md) need no training, only the figures as printed. First, does
# each row's F-score follow from its precision and recall, under any way of averaging?

# %% tags=["hide-input"]
printed = {
    dataset: pd.DataFrame(
        {
            metric: [run.ledger.printed(dataset, model, metric) for model in names]
            for metric in four
        },
        index=names,
    )
    for dataset in ("OULAD", "WOU")
}
checks = {
    f"{dataset}, {model}": arithmetic.f1_agrees(row.precision, row.recall, row.f1)
    for dataset, scores in printed.items()
    for model, row in scores.iterrows()
}
table(arithmetic.as_table(checks).drop(columns="Question"))

# %% [markdown]
# Most rows do. OULAD's DNN misses by so little that figures rounded to one decimal and padded with
# a zero would explain it. The LSTM's F-score on WOU is too low for any averaging, and may be a slip
# in copying.
#
# Second, an accuracy is a whole number of rows out of the test set. A fifth of WOU is 97 or 98
# rows, or 186 after SMOTE.

# %% tags=["hide-input"]
answers = {
    f"Of {size} rows": [
        arithmetic.whole_rows(each, size).answer for each in printed["WOU"].accuracy
    ]
    for size in (97, 98, 186)
}
table(pd.DataFrame(answers, printed["WOU"]["accuracy"].rename("WOU accuracy")))

# %% [markdown]
# At two decimals, none of the four can come from one test set of those sizes, though the LSTM's 96%
# can if its zeros are padding. They could be means over several runs, or come from a larger table,
# such as the 305,933 instances that the paper also mentions.
#
# Third, the width of a confidence interval tells how many rows were tested.

# %% tags=["hide-input"]
checks = {
    model: arithmetic.rows_from_interval(
        accuracy, *(run.ledger.printed("intervals", model, end) for end in ("lower", "upper"))
    )
    for model, accuracy in printed["OULAD"]["accuracy"].items()
}
table(arithmetic.as_table(checks).drop(columns="Question"))

# %% [markdown]
# Each interval is sound in itself, and one size of test set fits all four. It is far below our
# {glue:text}`tested` rows. So the paper's OULAD table may have been much smaller than ours, which
# is one more sign that our reading of its rows is not the authors'.
#
# Last, the t-tests. We run them on the paper's own tables, with the four metrics as four pairs.

# %% tags=["hide-input"]
table_4, table_5 = (each.map(lambda text: float(text[:-1])) for each in printed.values())
pairs = {"Hybrid: OULAD against WOU": (table_4.loc["CNN–LSTM"], table_5.loc["CNN–LSTM"])}
for dataset, scores in {"OULAD": table_4, "WOU": table_5}.items():
    for rival in names[:3]:
        pairs[f"{dataset}: hybrid against {rival}"] = scores.loc["CNN–LSTM"], scores.loc[rival]
redone = pd.DataFrame(
    {name: ttest_rel(*pair)[:2] for name, pair in pairs.items()}, ["Statistic t", "Its p-value"]
)
redone = redone.T.assign(**{"Its p-value": redone.loc["Its p-value"].map(p_text)})
table(redone.rename_axis("Test"), digits=2)

# %% [markdown]
# The paper's t of 3.35 and p of 0.044 come back exactly, and so do its three p-values below 0.001
# on OULAD. That is how we know what its tests paired.
#
# ## Every claim, and what we had to assume
#
# Of the {glue:text}`fits` networks that we trained, {glue:text}`diverged` diverged. A fit that
# diverges keeps its last finite weights, and is scored like any other.

# %% tags=["remove-input"]
verdicts = run.finish().verdicts
verdict_counts(verdicts)

# %% tags=["remove-input"]
verdict_table(verdicts, "Every claim")

# %% tags=["remove-input"]
assumption_table(run.ledger.assumptions)

# %% tags=["remove-input"]
verdict_table(verdicts.query("verdict == 'not testable'"), "What we could not test", fold=True)

# %% tags=["remove-cell"]
means = run.summary.set_index(["metric", "experiment", "model"])["mean"].sort_index()
short = {"CNN–LSTM": "hybrid", "Do nothing": "nothing"}
quoted = {
    "oulad": "OULAD",
    "wou": "WOU",
    "wide": "every column",
    "dated": "withdrawal with its date",
    "undated": "withdrawal without its date",
    "copies": "submissions at random",
    "apart": "submissions by student",
    "all_copies": "all submissions at random",
    "all_apart": "all submissions by student",
    "inside": "inside the split",
    "grouped": "by student",
    "quarter": "first quarter",
    "shuffled": "shuffled columns",
}
for key, experiment in quoted.items():
    own = means["accuracy"][experiment]
    quote(**{f"{key}_{short.get(model, model.lower())}": own[model] for model in own.index})
for number, rung in enumerate(rungs, start=1):
    own = means.xs((f"WOU: {rung}", "CNN–LSTM"), level=[1, 2])
    quote(**{f"rung{number}_{metric}": f"{value:.0%}" for metric, value in own.items()})
endings = last_epochs(experiments.values())
quote(
    claimed_oulad=f"{table_4.loc['CNN–LSTM', 'accuracy'] / 100:.4f}",
    claimed_wou=f"{table_5.loc['CNN–LSTM', 'accuracy'] / 100:.4f}",
    repeats=len(on_oulad.splits),
    kept_features=kept_features,
    enrolments=len(ou.enrolments),
    complete=len(data),
    lost_passed=f"{passed.drop(data.index).mean():.0%}",
    wou_rows=len(course),
    weak=(~is_good).sum(),
    good_share=f"{is_good.mean():.0%}",
    tested=tested,
    early_rows=len(early),
    submissions=len(joined),
    search_best=validated["mean"].max(),
    search_paper=validated["mean"][label(**table_3)],
    between_t=f"{between.statistic.mean():.1f}".replace("-", "−"),
    between_significant=(between.pvalue < 0.05).sum(),
    shuffle_most=changes.abs().max(axis=None),
    fits=len(endings),
    diverged=endings["diverged"].sum(),
    headline=plot_claims(
        verdicts,
        {f"{d}, {model}": f"{d}, {model}: accuracy" for d in printed for model in names},
        "Accuracy as claimed, and as we found it",
        "Accuracy on one 80/20 split",
    ),
)

# %% [markdown]
# ## What to take away
#
# - A score means nothing until you know the row, the label, the columns and the day of prediction.
#   Write those four down before you compare two numbers.
# - Near 99% on human behaviour, look for a column that restates the label, and for one person on
#   both sides of the split.
# - With a rare class, report its recall and precision on real rows.
# - A sequence model needs a sequence. Shuffle the order to find out whether you have one.
#
# ## Exercises
#
# ```{exercise}
# :label: cnn-lstm-rule
# Match the claim on WOU with no network at all: write a rule on one column, and score it.
# ```
#
# ```{solution-start} cnn-lstm-rule
# :class: dropdown
# ```

# %%
is_right = (course["Total [100]"] >= 60) == is_good
print(f"The rule is right about {is_right.sum()} of {len(course)} students.")

# %% [markdown]
# The class was computed from the total. A network that is given the total can only approximate this
# rule.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: cnn-lstm-invented
# With SMOTE before the split, how many of WOU's weak test rows are real students? SMOTE puts its
# new rows after the old ones, and `on_wou.predictions` gives each test row's position.
# ```
#
# ```{solution-start} cnn-lstm-invented
# :class: dropdown
# ```

# %%
weak_rows = on_wou.predictions.query("model == 'CNN–LSTM' and not truth")
is_invented = (weak_rows["row"] >= len(course)).map({True: "Invented", False: "Real"})
found = (~weak_rows["predicted"]).groupby(is_invented.rename("Weak test rows"))
per_split = found.size() / len(on_wou.splits)
table(pd.DataFrame({"In one split": per_split, "Recall": found.mean()}), digits=2)

# %% [markdown]
# Nearly all are invented, each on a line between two real weak students who are probably in the
# training set. The test mostly measures how well the network recognises SMOTE's work.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: cnn-lstm-t-test
# Suppose that a model beats a rival by two test rows, one of each class. Can the paper's t-test
# call that significant? Try 1,000 good and 1,000 weak students.
# ```
#
# ```{solution-start} cnn-lstm-t-test
# :class: dropdown
# ```


# %%
def four_metrics(good_missed, weak_missed):
    found = 1000 - good_missed
    precision, recall = found / (found + weak_missed), found / 1000
    accuracy = 1 - (good_missed + weak_missed) / 2000
    return accuracy, precision, recall, 2 * precision * recall / (precision + recall)


test = ttest_rel(four_metrics(100, 199), four_metrics(101, 200))
print(f"p = {test.pvalue:.5f}")

# %% [markdown]
# Yes, and by far. All four metrics move by nearly the same tiny amount, so their differences have
# almost no spread, and the test mistakes that for certainty. It never learns how many students were
# tested.
#
# ```{solution-end}
# ```
#
# ## Rerun it
#
# ```console
# $ edubook run cnn_lstm --scale quick -p seed 7
# ```
