# %% [markdown] tags=["finding"]
# # CNN–LSTM: how a 99% can arise
#
# Adefemi and Mutanga {cite}`cnn_lstm` chain a convolutional network to an LSTM, and report an
# accuracy of {glue:text}`OULAD / CNN–LSTM / accuracy / claimed` on one dataset, OULAD, and
# {glue:text}`WOU / CNN–LSTM / accuracy / claimed` on another, WOU. The figure for WOU comes back:
# it is within the range of our reruns, whose mean is {glue:text}`WOU / CNN–LSTM / accuracy`. But in
# that table one column gives the label away.
#
# For OULAD we had to guess the rows, the columns and the label, and our guess gives
# {glue:text}`OULAD / CNN–LSTM / accuracy`. We tried {glue:text}`readings / count` ways of reading
# the paper, and the {glue:text}`readings / reaching` that reach the claim have a column that holds
# the answer. We can't know whether the authors' table had one.
#
# {glue}`headline`

# %% [markdown] tags=["worksheet", "remove-cell"]
# # CNN–LSTM: can a network tell who will pass, 99 times in 100?
#
# Adefemi and Mutanga {cite}`cnn_lstm` chain a convolutional network to an LSTM, and report an
# accuracy of {glue:text}`OULAD / CNN–LSTM / accuracy / claimed` on one dataset and
# {glue:text}`WOU / CNN–LSTM / accuracy / claimed` on another. You will build their model, see
# whether those numbers come back, and work out what they would mean for a school.

# %% tags=["parameters"]
scale = "paper"  # paper, quick or smoke
seed = 0  # decides every split and every model's random draws
repeats = 20  # 80/20 splits in each experiment that a claim is judged on
device = "cpu"  # where the networks train
kept_features = 16  # how many columns recursive feature elimination keeps
width = 100  # units in the LSTM, and in the dense layer after it
epochs = 10  # passes over the training rows

# %%
from edubook.run import Run

protocol = {"kept_features": kept_features, "width": width, "epochs": epochs}
run = Run("cnn_lstm", scale=scale, seed=seed, repeats=repeats, device=device, **protocol)
run.require(1 <= kept_features <= 50, f"kept_features must be from 1 to 50, not {kept_features}.")
run.require(width >= 1, f"width must be at least 1, not {width}.")
run.require(epochs >= 1, f"epochs must be at least 1, not {epochs}.")
run.banner()

# %% [markdown]
# ## The paper's idea
#
# A convolutional network (CNN) finds local patterns, and a long short-term memory network (LSTM)
# carries information along a sequence. The paper chains the two, and asks whether a student will
# be *good* or *weak*. Its input is a row of a table, read from left to right as if each column
# were a moment in time.

# %% tags=["remove-input"]
from edubook.display.figures.diagram import plot_diagram

layers_in_words = [
    [f"A student's row: {kept_features} columns, read as {kept_features} steps"],
    ["Convolution: 64 filters, each over 3 neighbouring columns"],
    ["Max pooling: the larger of each pair of steps"],
    [f"LSTM: {width} units, of which the last output is kept"],
    ["Dropout of half the units, then a dense layer"],
    ["Softmax: good or weak"],
]
plot_diagram(layers_in_words, "A convolution shortens the row, and an LSTM reads what is left")

# %% [markdown]
# ## The data
#
# The paper uses two [datasets](../book/datasets.md). OULAD follows the Open University's students
# through seven modules. The text that we had, which lacks the figures, does not say which results
# count as good, which columns are used, or what a row is. **So the task on OULAD is our guess.** We
# take the plainest one: a row is an {term}`enrolment`, passing is good, and the columns are
# background, clicks and coursework marks over the whole course. Other guesses come later.

# %%
from edubook.display.page import quote, show_source
from edubook.tasks import cnn_lstm

show_source(cnn_lstm.columns_of, cnn_lstm.passed, cnn_lstm.task)

# %% [markdown]
# Before any preprocessing, let us see who is left when incomplete rows are dropped, as they are in
# the paper.

# %%
from edubook.datasets import oulad

tables = oulad.load(run.simulated)
students, passed = tables.enrolments["id_student"], cnn_lstm.passed(tables)
whole_course = cnn_lstm.columns_of(tables.at())
data = whole_course.dropna()
target = passed[data.index]
quote(complete=len(data), lost_passed=f"{passed.drop(data.index).mean():.0%}")

# %% [markdown]
# That leaves {glue:text}`complete` of {glue:text}`sizes / OULAD / rows` enrolments. Most of those
# dropped never received a mark, and only {glue:text}`lost_passed` of them passed. So the weak
# students who are easiest to spot are gone.
#
# The second dataset, WOU, is one science course at Western University in Ontario. It has six marks,
# a total and a course grade for each of {glue:text}`sizes / WOU / rows` students.

# %%
from edubook.datasets import wou

course = wou.load(simulated=run.simulated)
wou_data, is_good = course[wou.MARKS + wou.TOTALS], course[wou.TARGET] == "G"
total = course["Total [100]"]
quote(weak=(~is_good).sum(), rule_right=((total >= 60) == is_good).sum())

# %% [markdown]
# Only {glue:text}`weak` of them are weak. How far does one column go in telling the classes apart?

# %%
from edubook.display.figures.cnn_lstm import plot_histograms

marks = {"OULAD: mean coursework mark": (data["mean_mark"], target)}
marks["WOU: total mark"] = total, is_good
title = "In OULAD the classes overlap; in WOU one column parts them"
plot_histograms(marks, {True: "Good", False: "Weak"}, title)

# %% [markdown] tags=["finding"]
# In WOU one column is enough. The rule "good means a total of 60 or more" is right about
# {glue:text}`rule_right` of the {glue:text}`sizes / WOU / rows` students, with no network at all.

# %% [markdown]
# ## The model
#
# The paper turns each category into a column of zeros and ones (*one-hot* encoding), scales each
# column to run from 0 to 1, balances the classes with {term}`SMOTE`, and keeps the best columns by
# *recursive feature elimination* (RFE): fit a simple model, drop the columns with the smallest
# weights, and repeat.

# %%
from edubook.models.cnn_lstm.preparation import preprocess_all_rows, preprocessing

show_source(preprocessing)

# %% [markdown]
# Its section 3.4 splits the rows only after all this, so the test rows have had a say in every
# step. That is *data leakage*. Its section 3.2 speaks of a balanced *training* set, which suggests
# the other order. We follow section 3.4, and will measure what the difference is worth. WOU has
# only eight columns, and keeps them all.

# %%
from textwrap import fill

task = cnn_lstm.task(run.simulated, kept_features, seed)
wou_rows, wou_labels = preprocess_all_rows(wou_data, is_good, kept=None, seed=seed)
print(fill(f"On OULAD, RFE keeps {', '.join(task.data.columns)}."))

# %% [markdown]
# The network begins with a convolution. Each of its filters is a weighted sum of three neighbouring
# columns, slid along the row $\mathbf r$. A ReLU turns negative answers into zero, and *max
# pooling* keeps the larger of each pair:
#
# $$
# \mathbf a_j = \operatorname{ReLU}(K\,[r_j, r_{j+1}, r_{j+2}] + \mathbf b)
# $$
#
# $$
# \mathbf x_t = \max(\mathbf a_{2t-1}, \mathbf a_{2t})
# $$

# %% tags=["model"]
from edubook.models.cnn_lstm.network import CNNLSTM, Head, PooledConvolution, ReluLSTM

show_source(PooledConvolution)

# %% [markdown]
# At step $t$ the LSTM sees $\mathbf x_t$ and its own last output $\mathbf h_{t-1}$. From them it
# computes a candidate $\mathbf g$ and three *gates*, each between 0 and 1. The gates decide how
# much of the candidate to write ($\mathbf i$), how much of the memory $\mathbf c$ to keep
# ($\mathbf f$), and how much of it to show ($\mathbf o$):
#
# $$
# \begin{aligned}
# \mathbf g &= \phi(W_g\,[\mathbf x_t, \mathbf h_{t-1}] + \mathbf b_g) \\
# \mathbf i, \mathbf f, \mathbf o &= \sigma(W\,[\mathbf x_t, \mathbf h_{t-1}] + \mathbf b) \\
# \mathbf c_t &= \mathbf f \odot \mathbf c_{t-1} + \mathbf i \odot \mathbf g \\
# \mathbf h_t &= \mathbf o \odot \phi(\mathbf c_t)
# \end{aligned}
# $$
#
# Here $\sigma$ is the sigmoid, and $\odot$ multiplies unit by unit. Usually $\phi$ is tanh, as in
# the paper's equations, but its settings say ReLU and we follow those. PyTorch has no such LSTM, so
# we write it out.

# %% tags=["model"]
show_source(ReluLSTM)

# %% [markdown]
# The last output goes through *dropout*, which silences a random half of its units in each training
# step, and a dense layer. The hybrid is these three parts in a row.

# %% tags=["model"]
show_source(Head, CNNLSTM)

# %% [markdown]
# Printing one shows its layers and their sizes.

# %%
print(CNNLSTM(filters=64, units=width, dense_units=width, dropout=0.5, classes=2))

# %% [markdown]
# The paper sets the hybrid against three baselines: a deep network of dense layers alone (DNN), a
# CNN, and an LSTM. We build those two as the hybrid with one part taken out. Each classifier below
# trains its network as the paper does, with Adam at a rate of 0.001 in batches of 32.

# %%
from edubook.models.cnn_lstm import CNNClassifier, CNNLSTMClassifier, DNNClassifier, LSTMClassifier

training = {"epochs": run.sized(epochs, smoke=1 + epochs // 10), "device": device}
networks = {
    "DNN": DNNClassifier(**training),
    "CNN": CNNClassifier(dense_units=width, **training),
    "LSTM": LSTMClassifier(units=width, dense_units=width, **training),
    "CNN–LSTM": CNNLSTMClassifier(units=width, dense_units=width, **training),
}

# %% [markdown]
# ## Do the numbers come back?
#
# The paper reports one 80/20 split. We draw such a split
# {glue:text}`OULAD / CNN–LSTM / accuracy / times` of each dataset, and give the range in which
# the score of one more would fall. A
# {term}`do-nothing baseline`, and {term}`LightGBM` with its default settings, run beside the
# networks. We also keep the *weighted* precision, recall and F1, which are worked out for each
# class in turn, and averaged by the classes' sizes.

# %% [markdown] tags=["worksheet", "remove-cell"]
# Before you run this, look at the histograms again, and guess the hybrid's accuracy on each
# dataset. Will it beat the plain DNN?

# %%
from edubook.evaluation.histories import keep_history
from edubook.models.baselines import yardsticks

models = networks | yardsticks()
splits = run.splits_of(task, quick=4, smoke=1)
weighted = ["precision_weighted", "recall_weighted", "f1_weighted"]
scoring = {"metrics": [*task.metrics, *weighted], "inspect": keep_history}
on_oulad = run.evaluate_task("OULAD", models, task, splits, **scoring)
on_wou = run.evaluate("WOU", models, wou_rows, wou_labels, splits, **scoring)

# %% [markdown]
# First OULAD, with good students as the positive class.

# %%
from edubook.display.tables import score_table

caption = "Our guess at OULAD's task: mean scores, with the range of 95% of reruns below each"
score_table(on_oulad.summary.query("metric not in @weighted"), caption)

# %% [markdown] tags=["finding"]
# Every network falls short of its claim, the hybrid most of all, and LightGBM is ahead of them all.
# Doing nothing scores one half, since SMOTE has balanced the test rows too.

# %% [markdown]
# Now WOU, where the paper leaves much less to guess.

# %%
caption = "WOU as described: mean scores, with the range of 95% of reruns below each"
score_table(on_wou.summary.query("metric not in @weighted"), caption)

# %% [markdown] tags=["finding"]
# The hybrid's accuracy comes back, and so does the LSTM's. The two simpler networks do much
# *better* than in the paper, and leave the hybrid no lead.
#
# Precision and recall depend on how they are averaged. The paper's equations take good students as
# the positive class, and then the hybrid's precision is {glue:text}`WOU / CNN–LSTM / precision` and
# its recall {glue:text}`WOU / CNN–LSTM / recall`, where the paper has
# {glue:text}`WOU / CNN–LSTM / precision / claimed` and
# {glue:text}`WOU / CNN–LSTM / recall / claimed`. Weighted over both classes, ours are
# {glue:text}`WOU / CNN–LSTM / precision_weighted` and
# {glue:text}`WOU / CNN–LSTM / recall_weighted`, and match the paper's closely.

# %% [markdown] tags=["worksheet", "remove-cell"]
# Your turn. Change the network in the cells above: use another activation in `ReluLSTM`, say, or
# add a layer to `Head`. Run those cells again, and then this one, which trains your version beside
# the paper's on WOU. Your LSTM starts from other random weights, so even unchanged it will differ
# a little. Is the difference larger than the ranges?
#
# ```python
# from sklearn.base import clone
#
#
# def my_network(columns, classes):
#     return CNNLSTM(64, width, width, 0.5, classes)
#
#
# mine = clone(networks["CNN–LSTM"]).set_params(network=my_network)
# versions = {"The paper's": networks["CNN–LSTM"], "Mine": mine}
# mine_on_wou = run.evaluate("my version", versions, wou_rows, wou_labels, splits)
# score_table(mine_on_wou.summary, "Accuracy on WOU")
# ```

# %% [markdown]
# ### Did we guess wrong?
#
# On OULAD we may have. So we listed the other reasonable guesses, or *readings* of the paper, and
# then ran them. The label could leave out those who withdrew, or could be withdrawal itself.

# %%
outcomes = tables.outcomes
stayed = outcomes["final_result"] != "Withdrawn"
labels = {"passed or not": passed, "passed or failed": passed[stayed], "stayed or withdrew": stayed}

# %% [markdown]
# The columns could lack our summary of the marks. They could also include one of two things that
# OULAD records and that are part of the result, and so are {term}`leaks <leak>`: the exam's mark,
# or the day on which a student left. A missing exam counts as zero, and those who never left get a
# day long after the course.

# %%
day_of_leaving = outcomes["date_unregistration"].fillna(999)
column_sets = {
    "clicks and marks": whole_course,
    "no summary of marks": whole_course.drop(columns=cnn_lstm.MARKS),
    "with the exam mark": whole_course.assign(exam=outcomes["exam_score"].fillna(0)),
    "with the day of leaving": whole_course.assign(day_of_leaving=day_of_leaving),
}

# %% [markdown]
# A row could be a *submission*, which is what joining OULAD's tables on the student gives. Each
# student's background, clicks and result are then copied to several rows, and a random split puts
# copies on both sides. That is a leak too.

# %%
coursework = tables.submissions.query("assessment_type != 'Exam'").set_index("enrolment")
submissions = coursework[["score", "date_submitted", "weight"]]


def table_of(rows, label, columns):
    table = column_sets[columns].loc[labels[label].index]
    if rows == "one a submission":
        table = submissions.join(table, how="inner")
    table = table.dropna()
    return table, labels[label][table.index]


# %% [markdown]
# To afford many readings, we train each on a **sample** of about 7,500 rows, which takes all of a
# student's rows or none. For our own guess SMOTE brings that to about 9,000, which is the size of
# table that the paper's confidence intervals imply, as we will see.

# %%
from sklearn.model_selection import GroupShuffleSplit


def sample_of(table, label):
    share = min(run.sized(7500, smoke=400) / len(table), 0.99)
    draw = GroupShuffleSplit(1, train_size=share, random_state=seed)
    chosen, _ = next(draw.split(table, groups=students[table.index]))
    return table.iloc[chosen], label.iloc[chosen]


# %% [markdown]
# Three choices remain: how many columns RFE keeps, whether SMOTE and the other steps run before the
# split or inside it, and whether the score counts each row or each class equally. One function
# turns a set of choices into an experiment with two splits. Its `stack_size`, the number of splits
# that train side by side, bears only on speed.

# %%
from imblearn.pipeline import make_pipeline
from sklearn.base import clone

from edubook.claims.readings import Reading

hybrid = clone(networks["CNN–LSTM"]).set_params(stack_size=1)
twice = run.repeated(splits.splitter, 2, quick=2, smoke=1)


def reading(rows, label, columns, columns_kept, SMOTE_runs, averaging):
    sample = sample_of(*table_of(rows, label, columns))
    metric = "accuracy" if averaging == "over rows" else "recall_macro"
    if SMOTE_runs == "before the split":
        model, sample = hybrid, preprocess_all_rows(*sample, columns_kept, seed)
    else:
        model = make_pipeline(*preprocessing(columns_kept), hybrid)
    return Reading(model, *sample, twice, metric=metric)


# %% [markdown]
# There are too many combinations to run them all, so we take a balanced sample, in which each
# option comes up about as often as its rivals. In this *specification curve* a column is one
# reading: its score is above, and its choices are below.

# %%
from edubook.display.figures.readings import plot_readings_curve

readings = run.read_every_way(reading, most=24)
quote(best_of_the_rest=readings.table["value"][~readings.reaching].max())
plot_readings_curve(readings, "The claim is reached only with a leak")

# %% [markdown] tags=["finding"]
# Our own guess scores {glue:text}`readings / primary` on the sample, a little less than with all
# the rows. The claim is reached by {glue:text}`readings / reaching` of the
# {glue:text}`readings / count` readings. Those predict withdrawal from a table that holds the day
# of leaving, and the best of the others scores {glue:text}`best_of_the_rest`.
#
# Preprocessing before the split counts as a leak too, even in our primary reading. So only
# {glue:text}`readings / without a leak` readings are free of any, and
# {glue:text}`readings / reaching without a leak` of those reach the claim.

# %% [markdown]
# Which choices move the score? The table shows how far the score moves, on average, when another
# option takes the place of ours. The changes come from one linear regression of the readings'
# scores on their options.

# %%
from edubook.display.tables import choice_table

choice_table(readings)

# %% [markdown] tags=["finding"]
# The columns matter most, and then the label and the rows. The averaging, the number of columns
# kept and the place of SMOTE are worth about one percentage point or less. An average hides that
# choices can act together: the day of leaving does little until the label is withdrawal.

# %% [markdown]
# ### Does the training hold the score back?
#
# Perhaps RFE throws away columns that matter. No reading kept more than 32, as each one costs the
# LSTM time. So we give every column, and all the rows, to the two fastest learners. No claim rests
# on this, so it has only three repeats.

# %%
few = run.repeated(splits.splitter, 3, quick=1, smoke=1)
every_column = preprocess_all_rows(data, target, kept=None, seed=seed)
fastest = {"DNN": clone(networks["DNN"]).set_params(stack_size=1), "LightGBM": models["LightGBM"]}
without_rfe = run.evaluate("every column", fastest, *every_column, few)
score_table(without_rfe.summary, "With every column: mean accuracy, and its range")

# %% [markdown] tags=["finding"]
# The extra columns are worth little, and even a strong learner is far from the claim.

# %% [markdown]
# Next come the settings. The paper tried three learning rates and some batch sizes, so we set its
# choice against four others, on the sample. Each holds back a fifth of its training rows for
# validation, and is judged on those, never on the test rows.

# %%
watched = clone(networks["CNN–LSTM"]).set_params(validation_share=0.2)
rates = {f"Rate {rate}": clone(watched).set_params(learning_rate=rate) for rate in (0.01, 0.0001)}
batches = {f"Batch {size}": clone(watched).set_params(batch_size=size) for size in (16, 64)}
papers = "The paper's settings"
settings = {papers: watched} | rates | batches
sample = preprocess_all_rows(*sample_of(data, target), kept_features, seed)
search = run.evaluate("search", settings, *sample, splits, inspect=keep_history)

# %% [markdown]
# The module `derived` works out the figures that the paper's claims need, such as which setting
# won on each split.

# %%
from edubook.claims.derived import cnn_lstm as derived
from edubook.display.figures.ranges import plot_scores

run.record_all(derived.search_findings(search, papers, list(rates), list(batches)))
validation = run.summary.query("experiment == 'validation'")
title = "No setting comes near the claim"
plot_scores(validation, "accuracy", title, axis="Validation accuracy on a sample of OULAD")

# %% [markdown] tags=["finding"]
# The paper's choice is as good as any, and the five are so close that the winner changes from split
# to split. Its rate is the best of the three on
# {glue:text}`best setting / CNN–LSTM / the paper's rate / count` of the
# {glue:text}`search / Batch 16 / accuracy / splits`, and its batch size on
# {glue:text}`best setting / CNN–LSTM / the paper's batch size / count`.

# %% [markdown]
# Last, there may be too few {term}`epochs <epoch>`, which the learning curves would show. Each line
# is the mean over the splits, and its band spans them all.

# %%
from edubook.display.figures.cnn_lstm import plot_learning_curves

wou_curves = run.evaluate(
    "WOU with validation", {papers: watched}, wou_rows, wou_labels, splits, inspect=keep_history
)
curves = {"A sample of OULAD": search.inspections[papers], "WOU": wou_curves.inspections[papers]}
run.record_all(derived.curve_findings(search.inspections[papers]))
plot_learning_curves(curves, "The hybrid learns steadily, and does not overfit")

# %% [markdown] tags=["finding"]
# As the paper says, both losses fall and stay together. On OULAD they are still creeping down, but
# accuracy has gained little since the third epoch. Nothing here suggests that the shortfall is a
# matter of training.

# %% [markdown]
# ### Is the hybrid significantly better?
#
# A *paired t-test* asks whether the differences within some pairs are too consistent to be chance.
# The paper's tests have four pairs: the two models' accuracy, precision, recall and F1 on one
# split. We do the same on each of our splits, and count a win when the hybrid is ahead at the
# paper's level of p < 0.001. The p-value shown is from the book's
# {term}`corrected resampled t-test`, which pairs the splits.

# %%
from edubook.display.figures.regression import p_text
from edubook.display.tables import table

run.record_all(derived.hybrid_wins(on_oulad))
run.record_all(derived.between_datasets(on_oulad, on_wou))
leads = derived.leads([on_oulad, on_wou])
leads["Its p-value"] = leads["Its p-value"].map(p_text)
table(leads, "The hybrid against each of its baselines")

# %% [markdown] tags=["finding"]
# The paper reports such a win over each baseline. It names no dataset, and we take it to mean
# OULAD, where its test never finds our hybrid ahead. Pairing the splits shows no lead on either
# dataset, and on OULAD it puts the hybrid a little behind the plain DNN.
#
# The paper also finds the hybrid significantly better on OULAD than on WOU, with a t of
# {glue:text}`between datasets / CNN–LSTM / t / claimed`. For us it is WOU that has the higher
# scores, and a difference in the other direction is not the same finding. So the paper's result
# holds on {glue:text}`between datasets / CNN–LSTM / higher on OULAD / count` of our splits.
#
# Four metrics from one confusion matrix are not four independent samples, and
# [an exercise](#cnn-lstm-t-test) shows what that can do.

# %% [markdown]
# ### How long does it take?
#
# A time belongs to its machine, so the paper's times get no verdict, but we can set ours beside
# them.

# %% tags=["nbval-ignore-output"]
caption = "One split on one core. Our prediction is two passes: labels, then probabilities"
table(derived.times(run.ledger, [on_oulad, on_wou]), caption)

# %% [markdown] tags=["finding"]
# The text that we had doesn't say which dataset was timed. The paper's training times are of the
# size of ours on WOU, and far below ours on OULAD.

# %% [markdown]
# ## Do they mean what they seem to?
#
# ### Two leaks on OULAD
#
# Two of the readings' leaks deserve a closer look, each beside its correction. We can't know
# whether the authors had either. From here on the preprocessing is inside the split, so that each
# leak shows alone.


# %%
def inside_the_split(network, kept):
    return {
        "CNN–LSTM": make_pipeline(*preprocessing(kept), network),
        "LightGBM": make_pipeline(*preprocessing(kept), models["LightGBM"]),
        "Do nothing": models["Do nothing"],
    }


contenders = inside_the_split(hybrid, kept_features)

# %% [markdown]
# The first predicts withdrawal, on a sample, with the day of leaving among the columns. Then we
# take that column away.

# %%
dated, label = sample_of(
    *table_of("one an enrolment", "stayed or withdrew", "with the day of leaving")
)
undated = dated.drop(columns="day_of_leaving")
with_day = run.evaluate(
    "withdrawal with its date", contenders, dated, label, few, metrics=task.metrics
)
without_day = run.evaluate("withdrawal without its date", contenders, undated, label, few)

# %% [markdown]
# The second has one row for each submission. We give the whole of that long table, with every
# column, to a larger LightGBM. The correction keeps each student on one side of the split.

# %%
large = yardsticks()
trees = run.sized(150, smoke=3)
large["LightGBM"][-1].set_params(num_leaves=255, learning_rate=0.3, n_estimators=trees)
copies, label = table_of("one a submission", "passed or not", "clicks and marks")
by_student = run.repeated(GroupShuffleSplit(1, test_size=0.2), 3, quick=1, smoke=1)
at_random = run.evaluate("submissions at random", large, copies, label, few)
who = students[copies.index]
apart = run.evaluate("submissions by student", large, copies, label, by_student, groups=who)

# %% [markdown]
# Here is each leak above its correction.

# %%
from edubook.display.figures.ranges import plot_ladder

leaks = {
    "Withdrawal, with the day of leaving": "withdrawal with its date",
    "… without that day": "withdrawal without its date",
    "Submissions, split at random": "submissions at random",
    "… split by student": "submissions by student",
}
title = "Two leaks reach 99%, and neither score survives its correction"
plot_ladder(run.summary, leaks, list(contenders), "accuracy", title, claimed=readings.claimed)

# %% [markdown] tags=["finding"]
# With the day of leaving the hybrid scores
# {glue:text}`withdrawal with its date / CNN–LSTM / accuracy`, as it is being told who withdrew.
# Without it the score is {glue:text}`withdrawal without its date / CNN–LSTM / accuracy`, where
# doing nothing gets {glue:text}`withdrawal without its date / Do nothing / accuracy`.
#
# On submissions split at random, LightGBM scores
# {glue:text}`submissions at random / LightGBM / accuracy` by recognising students whom it has met
# in training, and {glue:text}`submissions by student / LightGBM / accuracy` on students who are new
# to it. The hybrid did not profit in this way: none of our readings with a row for each submission
# came near the claim. A few epochs on a few columns may be too little to learn a student by heart.
# So this shows how a 99% can arise, but only the first leak gave us one with the paper's own model.

# %% [markdown]
# ### The ladder for OULAD
#
# We go back to our own guess, with all of its rows, and build a {term}`ladder`, which corrects one
# thing at each *rung*. First the preprocessing moves inside the split, so that no test row is
# invented or helps to invent a training row. Then a student who enrolled twice stays on one side of
# the split.

# %%
who = students[data.index]
second_rung = run.evaluate("inside the split", contenders, data, target, few)
third_rung = run.evaluate("by student", contenders, data, target, by_student, groups=who)

# %% [markdown]
# Next we stand a quarter of the way through the course, when a warning could still help. We use
# only the columns known by then, and predict only for those still enrolled. A tutor can't drop a
# student for having no mark yet, so such a student's marks count as zero.

# %%
quarter = tables.at(share=0.25)
no_marks_yet = dict.fromkeys(cnn_lstm.MARKS, 0)
early = cnn_lstm.columns_of(quarter)[quarter.enrolled].fillna(no_marks_yet).dropna()
label, who = passed[early.index], students[early.index]
fourth_rung = run.evaluate("first quarter", contenders, early, label, by_student, groups=who)

# %% [markdown]
# That model still learns from the final results of the tested students' classmates, which nobody
# has at a quarter of the course. So the last rung trains on the three earlier intakes, whose
# courses had ended, and tests on that of October 2014. There is only one such split, and its three
# repeats differ in the models' seeds alone.

# %%
from edubook.evaluation.group_splits import LastPeriod

last_intake = LastPeriod(early["code_presentation"])
forward = run.repeated(last_intake, 3, quick=1, smoke=1, same_rows=True)
last_rung = run.evaluate("next year", contenders, early, label, forward)

# %% [markdown]
# The first rung is the main experiment, and each of the others has three repeats. The students
# change on the way down, so read each rung against its own do-nothing baseline.

# %% [markdown] tags=["worksheet", "remove-cell"]
# Before you draw the ladder, guess which of the four corrections costs the most.

# %%
rungs = {
    "Our guess at the paper's task": "OULAD",
    "Preprocessing inside the split": "inside the split",
    "Each student on one side": "by student",
    "Only the first quarter of the course": "first quarter",
    "Trained on earlier intakes": "next year",
}
title = "On OULAD, the correction that matters most is the day of prediction"
plot_ladder(run.summary, rungs, list(contenders), "accuracy", title, claimed=readings.claimed)

# %% [markdown] tags=["finding"]
# The first two corrections hardly matter here: the hybrid scores
# {glue:text}`inside the split / CNN–LSTM / accuracy` with the preprocessing inside the split, and
# {glue:text}`by student / CNN–LSTM / accuracy` on new students. The classes are not far from
# balanced, so SMOTE had few rows to invent.
#
# What matters is the date. At a quarter of the course the hybrid scores
# {glue:text}`first quarter / CNN–LSTM / accuracy` and LightGBM
# {glue:text}`first quarter / LightGBM / accuracy`, against
# {glue:text}`first quarter / Do nothing / accuracy` for doing nothing. Trained on earlier intakes
# they score {glue:text}`next year / CNN–LSTM / accuracy` and
# {glue:text}`next year / LightGBM / accuracy`, against
# {glue:text}`next year / Do nothing / accuracy`. That smaller lead is what a school would see.

# %% [markdown]
# ### The ladder for WOU
#
# A WOU student is weak exactly when the total is under 60, and the total is one of the columns. So
# we move SMOTE inside the split, remove the total and the course grade, and then remove the marks
# from the last to the first. Here the weak students are the positive class.

# %%
in_tens = clone(hybrid).set_params(stack_size=10)
inside = inside_the_split(in_tens, kept=None)
wou_rungs = {
    "As described": ({"CNN–LSTM": in_tens} | yardsticks(), wou_rows, ~wou_labels),
    "SMOTE inside the split": (inside, wou_data, ~is_good),
    "Without total and grade": (inside, course[wou.MARKS], ~is_good),
}
removed = ["final exam", "assignment 3", "assignment 2", "midterm", "assignment 1"]
for count, mark in enumerate(removed, start=1):
    wou_rungs[f"… and {mark}"] = inside, course[wou.MARKS[:-count]], ~is_good

# %% [markdown]
# With so few weak students, accuracy says little. We add their *recall* (the share of them that we
# find) and *precision* (the share of our alarms that are right). One test set holds only four or
# five of them, so each of ten repeats is a five-fold cross-validation, which tests every student
# once, and we pool its folds.

# %% [markdown] tags=["worksheet", "remove-cell"]
# Before you run this, guess: once the test rows are all real students, what share of the alarms
# will be right?

# %%
from sklearn.model_selection import StratifiedKFold

folds = run.repeated(StratifiedKFold(5, shuffle=True), 10, quick=10, smoke=1)
for rung, models_and_rows in wou_rungs.items():
    experiment = run.evaluate(rung, *models_and_rows, folds)
    run.record_all(derived.pooled_over_folds(experiment, ["recall", "precision"]))
hybrids_scores = run.summary.query("experiment in @wou_rungs and model == 'CNN–LSTM'")
score_table(hybrids_scores, "The hybrid on WOU: mean scores, and their ranges", rows="experiment")

# %% [markdown] tags=["finding"]
# Here SMOTE before the split matters a great deal, and accuracy hides it. Tested on real students,
# the hybrid's accuracy slips from {glue:text}`As described / CNN–LSTM / accuracy / percent` to
# {glue:text}`SMOTE inside the split / CNN–LSTM / accuracy / percent`, but its precision falls from
# {glue:text}`As described / CNN–LSTM / precision / percent` to
# {glue:text}`SMOTE inside the split / CNN–LSTM / precision / percent`. It flags about the same
# share of good students as before, but they now far outnumber the weak. LightGBM, whose trees can
# cut the total at 60, keeps a precision of
# {glue:text}`SMOTE inside the split / LightGBM / precision / percent`.

# %%
title = "On WOU, the earlier the warning, the more of it is false alarms"
names, axis = {rung: rung for rung in wou_rungs}, "Share of alarms that are right"
plot_ladder(run.summary, names, list(inside), "precision", title, axis=axis)

# %% [markdown] tags=["finding"]
# From the third rung down the hybrid is less accurate than calling everyone good, which scores
# {glue:text}`SMOTE inside the split / Do nothing / accuracy / percent`. That doesn't make it
# useless. With only the first quiz and the first assignment it still finds
# {glue:text}`… and midterm / CNN–LSTM / recall / percent` of the weak students, though only
# {glue:text}`… and midterm / CNN–LSTM / precision / percent` of its alarms are right. Whether that
# is a good trade depends on what an alarm costs.

# %% [markdown]
# ### Are the columns a time series?
#
# The paper credits its LSTM with capturing dependencies over time. But nothing in our rows is in
# order of time: a module's name comes before a count of clicks only because we listed it first. If
# the order carried meaning, shuffling it would destroy that meaning. So we repeat the first eight
# splits of the search, each with a random order of its own for its training and test rows alike.

# %%
from edubook.models.column_shuffle import ColumnShuffle

eight = run.repeated(splits.splitter, min(repeats, 8), quick=4, smoke=1)
orders = {"Our order": watched, "Shuffled": make_pipeline(ColumnShuffle(), watched)}
shuffled = run.evaluate("column order", orders, *sample, eight, inspect=keep_history)
title = "Shuffling the columns changes little"
plot_scores(shuffled.summary, "accuracy", title, axis="The hybrid's accuracy on a sample of OULAD")

# %% [markdown] tags=["finding"]
# The hybrid scores {glue:text}`column order / Our order / accuracy` in our order, and
# {glue:text}`column order / Shuffled / accuracy` in a random one. Nearly all that it learns
# survives the shuffle, and in the main experiment the DNN, which knows no order, did at least as
# well.

# %% [markdown]
# ## Do the paper's numbers agree with each other?
#
# These [checks](../book/arithmetic.md) need no training, only the figures as printed. First, does
# each row's F1 follow from its precision and recall, under any way of averaging?

# %%
from edubook.claims import arithmetic
from edubook.display.tables import paper_table

printed = derived.printed_scores(run.ledger)
checks = {
    f"{dataset}, {model}: F1 of {row.f1}": arithmetic.f1_agrees(row.precision, row.recall, row.f1)
    for (dataset, model), row in printed.iterrows()
}
paper_table(arithmetic.as_table(checks)[["Answer", "Why"]], "Is each printed F1 possible?")

# %% [markdown] tags=["finding"]
# Most are. OULAD's DNN misses by so little that figures rounded to one decimal and padded with a
# zero would explain it. The LSTM's F1 on WOU is too low for any averaging, and may be a slip in
# copying.

# %% [markdown]
# Second, an accuracy is a whole number of rows out of the test set. A fifth of WOU is 97 or 98
# rows, or 186 after SMOTE.

# %%
import pandas as pd

answers = {
    f"{model}: {accuracy}": {
        f"Of {rows} rows": arithmetic.whole_rows(accuracy, rows).answer for rows in (97, 98, 186)
    }
    for model, accuracy in printed.loc["WOU", "accuracy"].items()
}
paper_table(pd.DataFrame(answers).T, "Is each accuracy on WOU a whole number of rows?")

# %% [markdown] tags=["finding"]
# At two decimals, none of the four can come from one test set of those sizes, though the LSTM's 96%
# can if its zeros are padding. They could be means over several runs, or come from a larger table,
# such as the 305,933 instances that the paper also mentions.

# %% [markdown]
# Third, the width of a confidence interval tells how many rows were tested.

# %%
checks = {}
for model, accuracy in printed.loc["OULAD", "accuracy"].items():
    low, high = (run.ledger.printed("intervals", model, end) for end in ("lower", "upper"))
    interval = f"{model}: {accuracy}, from {low} to {high}"
    checks[interval] = arithmetic.rows_from_interval(accuracy, low, high)
quote(tested=len(on_oulad.splits[0].test))
paper_table(
    arithmetic.as_table(checks)[["Answer", "Why"]], "How many rows does each interval imply?"
)

# %% [markdown] tags=["finding"]
# Each interval is sound in itself, and a test set of about 1,800 rows fits all four. That is a
# fifth of 9,000, and far below the {glue:text}`tested` rows that we test on. So the paper's OULAD
# table may have been much smaller than ours, which is one more sign that our guess at its rows is
# not the authors'.

# %% [markdown]
# Last, the t-tests. We run them on the paper's own tables, with the four metrics as four pairs.

# %%
from scipy.stats import ttest_rel

percent = printed.map(lambda figure: float(figure.removesuffix("%"))).T
pairs = {"Hybrid: OULAD against WOU": (percent["OULAD", "CNN–LSTM"], percent["WOU", "CNN–LSTM"])}
for dataset, rival in percent.drop(columns="CNN–LSTM", level=1):
    name = f"{dataset}: hybrid against {rival}"
    pairs[name] = percent[dataset, "CNN–LSTM"], percent[dataset, rival]
tests = {name: ttest_rel(*pair) for name, pair in pairs.items()}
redone = {name: (test.statistic, p_text(test.pvalue)) for name, test in tests.items()}
redone = pd.DataFrame(redone, ["Statistic t", "Its p-value"]).T
paper_table(redone, "The paper's t-tests, redone from its Tables 4 and 5", digits=2)

# %% [markdown] tags=["finding"]
# The paper's t of {glue:text}`between datasets / CNN–LSTM / t / claimed` and p of
# {glue:text}`between datasets / CNN–LSTM / p / claimed` come back exactly, and so do its three
# p-values below 0.001 on OULAD. That is how we know what its tests paired. On WOU the test against
# the LSTM would not be significant, which is why we take those three to be OULAD's.

# %% [markdown]
# ## Every claim, and what we had to assume
#
# A ReLU has no ceiling, so the LSTM's memory can grow until training *diverges*. Such a fit would
# keep its last finite weights, and be scored like any other. We count them, and add the last
# figures that the claims need.

# %%
from edubook.evaluation.histories import last_epochs

endings = last_epochs([on_oulad, on_wou, search])
quote(fits=len(endings), diverged=endings["diverged"].sum())
run.record_all(derived.sizes(tables.enrolments, course))
run.record_all(derived.intervals(on_oulad))

# %% [markdown] tags=["finding"]
# Of the {glue:text}`fits` networks that the verdicts rest on, {glue:text}`diverged` diverged.

# %% [markdown]
# One [rule](../book/verdicts.md) gives every claim its verdict, and a result counts once. The ends
# of the paper's intervals restate its accuracies, and the datasets' sizes are no result of the
# model, so those are counted apart. Every verdict on OULAD's scores rests on our guess at the task.

# %%
from edubook.display.tables import assumption_table, verdict_counts, verdict_table

verdicts = run.finish().verdicts
verdict_counts(verdicts, run.ledger)

# %% tags=["remove-input"]
verdict_table(verdicts, "Every claim")

# %% tags=["remove-input"]
assumption_table(run.ledger.assumptions)

# %% tags=["remove-input"]
verdict_table(verdicts.query("verdict == 'not testable'"), "What we could not test", fold=True)

# %% tags=["remove-cell"]
from edubook.display.figures.ranges import plot_claims

claims = {f"{dataset}, {name}": f"{dataset}, {name}: accuracy" for dataset, name in printed.index}
title = "The hybrid's accuracy comes back on WOU, and not on our guess at OULAD's task"
quote(headline=plot_claims(verdicts, claims, title, "Accuracy on one 80/20 split"))

# %% [markdown] tags=["finding"]
# ## What to take away
#
# - A score means nothing until you know the row, the label, the columns and the day of prediction.
#   Write those four down before you compare two numbers.
# - Near 99% on human behaviour, look for a column that restates the label, and for one person on
#   both sides of the split.
# - With a rare class, report its recall and precision on real rows.
# - A sequence model needs a sequence. Shuffle the order to find out whether you have one.

# %% [markdown]
# ## Exercises
#
# ```{exercise}
# :label: cnn-lstm-tanh
# The paper's equations have tanh where its settings have ReLU. Put PyTorch's own `nn.LSTM`, which
# uses tanh, into the hybrid, and train it on the sample of OULAD. Does that close the gap to the
# claim? A classifier's `network` may be any class that is made from the numbers of columns and
# classes.
# ```
#
# ```{solution-start} cnn-lstm-tanh
# :class: dropdown
# ```

# %%
from torch import nn


class TanhHybrid(nn.Module):
    def __init__(self, columns, classes):
        super().__init__()
        self.convolution = PooledConvolution(64)
        self.lstm = nn.LSTM(64, width, batch_first=True)
        self.head = Head(width, width, 0.5, classes)

    def forward(self, rows):
        outputs, _ = self.lstm(self.convolution(rows))
        return self.head(outputs[:, -1])


# %%
cells = {"ReLU": hybrid, "Tanh": clone(hybrid).set_params(network=TanhHybrid)}
once = run.repeated(splits.splitter, 1, quick=1, smoke=1)
score_table(run.evaluate("tanh", cells, *sample, once).summary, "Accuracy on one split")

# %% [markdown]
# No. The two differ by no more than one split differs from the next, and both are far from the
# claim.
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
origin = (weak_rows["row"] >= len(course)).map({True: "Invented", False: "Real"})
found = (~weak_rows["predicted"]).groupby(origin.rename("Weak test rows"))
counts = pd.DataFrame({"In one split": found.size() / len(on_wou.splits), "Recall": found.mean()})
table(counts, "WOU's weak test rows, and the share of them that the hybrid finds", digits=2)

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
