# %% [markdown] tags=["finding"]
# # Early warning: which of these would a school want?
#
# We put all five papers' models on one task: after four weeks of a course, find the students who
# will fail or withdraw in the next intake. With the same tuning their AUCs run from
# {glue:text}`week 4, October 2014 / CNN–LSTM / auc` to
# {glue:text}`week 4, October 2014 / DKBNE-AlexNet / auc`, where logistic regression scores
# {glue:text}`week 4, October 2014 / Logistic regression / auc` and our blend of four plain
# learners {glue:text}`week 4, October 2014 / Our blend / auc`. If each tutor calls the tenth of
# their course that the blend ranks highest,
# {glue:text}`week 4, October 2014 / Our blend / called who are at risk / percent` of those called
# go on to fail or withdraw, against
# {glue:text}`week 4, October 2014 / Do nothing / called who are at risk / percent` of a tenth
# picked at random.
#
# {glue}`headline`

# %% [markdown] tags=["worksheet", "remove-cell"]
# # Early warning: after four weeks, can we tell who will need help?
#
# You will put all five papers' models on one task: after four weeks of a course, find the students
# who will fail or withdraw. Then you will see what a tutor would get from the list, and who bears
# its mistakes.

# %% tags=["parameters"]
scale = "paper"  # paper, quick or smoke
seed = 0  # decides every split and every model's random draws
repeats = 5  # how many seeds each forward test has
device = "cpu"  # where PyTorch trains the networks

# %%
from edubook.run import Run

run = Run("early_warning", scale=scale, seed=seed, repeats=repeats, device=device)
run.banner()

# %% [markdown]
# ## One task for all
#
# The five papers' scores can't be compared, because each has its own data, target and day of
# prediction. So we set them the question that a tutor asks. It is the end of week 4 or 8 of an Open
# University course ([OULAD](../book/datasets.md)): **of the students who are still here, who will
# fail or withdraw?** We call them *at risk*. Those who have left already are not counted, since
# there is no skill in predicting them.
#
# A school can only train on the past. OULAD has four intakes, in February (B) and October (J) of
# 2013 and 2014. We test on the last, and train on the other three, whose courses had all ended by
# then. This is a *forward test*, also called temporal validation. No paper made a claim about it,
# so this chapter has no [verdicts](../book/verdicts.md).

# %%
from edubook.display.page import quote, show_source
from edubook.tasks import early_warning
from edubook.tasks.early_warning import known_by, set_aside

show_source(early_warning.task, known_by, set_aside)

# %% [markdown]
# Every model gets the same columns: who the student is, how the course is built, clicks and their
# trend, deadlines met and missed, marks and their ranks, and results on earlier courses. All are as
# they stood at the {term}`cutoff`. A student who comes back has their earlier course among the
# training rows, as they would at a school.

# %%
import pandas as pd

from edubook.display.tables import score_table, table

tasks = {week: early_warning.task(week, run.simulated) for week in (4, 8)}
sizes = []
for week, task in tasks.items():
    split = run.splits_of(task, quick=1, smoke=1).split(task.data, task.target)[0]
    sizes.append((week, len(split.train), len(split.test), task.target.iloc[split.test].mean()))
headings = ["Week", "Training rows", "Test rows", "Share of those at risk"]
table(pd.DataFrame(sizes, columns=headings), "Enrolments at each cutoff", digits=2)

# %% [markdown]
# ```{admonition} Five traps that these columns avoid
# :class: dropdown
# The first three would be {term}`data leakage`: a column that knows what no school could know yet.
#
# - Counting a student's enrolments over the whole file sees retakes that haven't happened yet.
# - An *earlier* course may still be running, so its result counts only from its calendar date.
# - A mark is ranked among the marks that were out by the cutoff, and not among all of them.
# - Work carried over from an earlier attempt is dated day −1. It is not an early submission.
# - Three modules date a whole class's computer-marked work some days after its deadline. That is
#   not lateness, and until the class's work is on record nobody has missed it.
#
# The package's tests rewrite everything after a cutoff, and check that no column moves.
# ```
#
# We judge a model by how it orders the students. The {term}`AUC` is the chance that a student at
# risk is ranked above one who is not, so guessing scores 0.5. **Average precision** cares most
# about the top of the list, and guessing scores the share at risk.
#
# ## Choosing without the test
#
# Columns and settings have to be chosen somehow, and a choice made on the test rows flatters the
# test. So we set aside two students in every five, by their student number, and **no test set on
# this page contains them**.

# %%
from edubook.datasets import oulad

university = oulad.load(run.simulated)
students = university.enrolments["id_student"]
intakes = university.enrolments["code_presentation"]
at_risk = university.outcomes["final_result"].isin(["Fail", "Withdrawn"])
aside = set_aside(university.enrolments)


def evaluate(name, models, data, splits):
    """Score the models on some of the enrolments, keeping a student's rows together."""
    target, groups = at_risk[data.index], students[data.index]
    return run.evaluate(name, models, data, target, splits, groups=groups, metrics=["auc"])


# %% [markdown]
# ### Columns that last
#
# Courses change. A module gets new pages, a deadline moves, and last year's "200 clicks" or "70
# marks" means something else. This is called *drift*. Our remedy is to measure behaviour against
# classmates, as a {term}`z-score` within the {term}`presentation`.

# %%
from edubook.datasets.events import relative_to_course

show_source(relative_to_course)

# %% [markdown]
# A random split can't show whether that helps, because it trains on the very courses that it tests.
# So we leave out one whole intake at a time, among the students set aside.

# %%
from sklearn.model_selection import LeaveOneGroupOut

from edubook.models.contestants import contestants

relative, counted = tasks[4].data, known_by(university, 4, relative=False)
untuned = contestants(relative.shape[1])
simple = {name: untuned[name] for name in ("Logistic regression", "LightGBM")}
rows = relative.index[aside[relative.index]]
left_out = run.repeated(LeaveOneGroupOut(), 1, quick=4, smoke=4).split(rows, None, intakes[rows])

# %%
aucs = {}
for kind, data in {"as counted": counted, "relative": relative}.items():
    aucs[kind] = evaluate(f"set aside, {kind}", simple, data.loc[rows], left_out).by_split("auc")
gains = aucs["relative"] - aucs["as counted"]
gains.index = pd.Index(sorted(intakes.unique()), name="Intake left out")
table(gains, "AUC gained by relative columns in week 4, on the students set aside")

# %% [markdown] tags=["finding"]
# On two intakes it makes little difference. On the other two it mends a large loss for logistic
# regression, and a smaller one for LightGBM. Over all four, logistic regression goes from
# {glue:text}`set aside, as counted / Logistic regression / auc` to
# {glue:text}`set aside, relative / Logistic regression / auc`. So every model gets the relative
# columns.

# %% [markdown]
# ### The same tuning for all
#
# Each paper's model comes with its own way of choosing columns and balancing classes, as in its
# chapter. FDPN and LightGBM take the columns as they are. The others get z-scores, and a column for
# each category.
#
# - [HybridStackNet](hybridstacknet.ipynb) keeps the columns that a forest ranks highest, balances
#   the classes with {term}`SMOTE`, and runs its nested grid search, here over three folds. Its
#   support vector machine is slow on long tables, so **it trains on a sample of 3,000 rows**.
# - The [RBE ensemble](rbe_ensemble.ipynb) filters columns by correlation, and then eliminates them
#   one by one. Its networks stop early, and take batches of 128 rows here instead of 32. They are
#   slow too, so **it trains on a sample of 5,000 rows**.
# - The [CNN–LSTM](cnn_lstm.ipynb) balances the classes with SMOTE, keeps some columns by recursive
#   elimination, and trains for 10 epochs (in batches of 128 on the contest's longer table).
# - [FDPN](fdpn.ipynb) cuts every column into levels, and stops early.
# - [DKBNE-AlexNet](dkbne_alexnet.ipynb) reads every column, rounded to a quarter of a standard
#   deviation for speed, and stops early. It was made to predict a mark, so we gave it a class
#   output.
#
# Settings that suited a paper's own table may not suit this one. So each of the five gets four
# tries, and so do logistic regression and {term}`LightGBM`. Every try trains on the students set
# aside in 2013, and is scored on those of February 2014. (Only a paper-scale run repeats the
# tries of the papers' models.) We wrote each list with some of its scores already in view, and had
# also tried the CNN–LSTM in larger batches on these students, where it did worse.

# %%
from edubook.evaluation.group_splits import OneSplit
from edubook.tasks import Task

year_to_year = OneSplit(train=intakes[rows] < "2014B", test=intakes[rows] == "2014B")
once = run.repeated(year_to_year, 1, quick=1, smoke=1)
tuning = Task("tuning", relative.loc[rows], at_risk[rows], once, ["auc"], students[rows])
options = {"columns": relative.shape[1], "tiny": run.simulated, "device": device}

# %%
from edubook.models.early_warning import CHOSEN, candidates

tries = []
for name in CHOSEN if scale == "paper" else simple:
    for settings, auc in run.try_out(f"tuning {name}", candidates(name, **options), tuning).items():
        tries.append((name, settings, auc, "yes" if settings == CHOSEN[name] else ""))
table(
    pd.DataFrame(tries, columns=["Model", "Settings", "AUC", "Used"]), "Four tries each, in week 4"
)

# %% [markdown] tags=["finding"]
# Every model can do better than its first try, which has its chapter's or its library's settings.
# HybridStackNet does best with most of the columns, as its paper kept 15 of 18, and the CNN–LSTM
# with twice the 16 that its chapter keeps. Logistic regression gains most, from
# {glue:text}`tuning Logistic regression / C = 1 / auc` to
# {glue:text}`tuning Logistic regression / C = 0.001 / auc`, through a stronger penalty on its
# weights (a smaller C). An untuned baseline would have flattered all the others.

# %% [markdown]
# ### A model of our own
#
# Ours averages four plain learners that make different mistakes. *Boosted* trees are grown one
# after another, each to correct those before it. Thresholds drawn at random make their answer
# *smooth*, and the best thresholds make it *sharp*. *Extra* trees are grown independently of each
# other. Each learner is first tried on training students that it has not seen, and the better it
# does there, the more weight it gets. This is a simple form of *stacking*.

# %% tags=["remove-input"]
from edubook.display.figures.diagram import plot_diagram

members = [
    "Smooth\nboosted\ntrees",
    "Sharp\nboosted\ntrees",
    "Penalised\nlogistic\nregression",
    "Extra\ntrees",
]
steps = [
    ["What is known about an enrolment, as scaled numbers"],
    members,
    ["A weighted mean of their probabilities"],
    ["The risk of failing or withdrawing"],
]
plot_diagram(steps, "Our blend of four plain learners")

# %% [markdown]
# The blend takes any table, and runs here with its default settings. But we designed it, and the
# columns, on the students set aside, including those of October 2014, and took more than four
# tries. It has that advantage over the others. Its sharp trees and its learnt weights were added
# after we had seen this test, and were chosen on public and simulated tables from outside the book.
#
# ## The contest: October 2014
#
# There is one split, and each model is trained on it under
# {glue:text}`week 4, October 2014 / Our blend / auc / repeats` {term}`seeds <seed>`. We also score
# the blend's members by themselves, and the blend on HybridStackNet's sample, to show what the
# smaller sample costs.

# %%
from edubook.models.blend import BlendClassifier
from edubook.models.contestants import capped
from edubook.models.early_warning import ROW_CAPS, entrants

blend = BlendClassifier(trees=run.sized(400, smoke=12))
row_caps = ROW_CAPS | {"Our blend on a sample": ROW_CAPS["HybridStackNet"]}
everyone = entrants(**options) | {
    "Our blend": BlendClassifier(trees=blend.trees, score_members=True),
    "Our blend on a sample": capped(blend, row_caps["Our blend on a sample"]),
    "Do nothing": untuned["Do nothing"],
}

# %% [markdown] tags=["worksheet", "remove-cell"]
# **Before you run this,** put the five papers' models, logistic regression and the blend in the
# order that you expect. How far apart will the first and the last be?

# %% [markdown]
# An interval should cover the luck of who was tested, and of the seeds. We draw both again and
# again with replacement, in a {term}`bootstrap`, and keep the middle 95% of the scores.

# %%
from edubook.evaluation.flagging import resampled_scores

october, drawn = {}, {}
for week, task in tasks.items():
    splits = run.splits_of(task, quick=1, smoke=1)
    october[week] = run.evaluate_task(f"week {week}, October 2014", everyone, task, splits)
    drawn[week] = resampled_scores(october[week].predictions, task.groups, seed=seed)

# %%
from edubook.display.figures.early_warning import plot_contest, weeks_table
from edubook.evaluation.group_tests import intervals

scores = {week: intervals(drawn[week]) for week in tasks}
quote(
    headline=plot_contest(scores, row_caps, "In October 2014, the week matters more than the model")
)
weeks_table(scores, "October 2014: mean scores, with their 95% intervals below them")

# %% [markdown]
# Those intervals are mostly the luck of who was tested, which all the models share. Subtracting
# draw by draw removes it. Here is the blend's lead over each of the others, paired by student.

# %%
from edubook.display.figures.early_warning import plot_leads
from edubook.evaluation.flagging import leads

blend_leads = {week: leads(drawn[week], "Our blend") for week in tasks}
plot_leads(blend_leads, row_caps, "The blend leads, but the nearest models by little")

# %% [markdown] tags=["finding"]
# The blend leads every other model in both weeks, but the nearest ones by little. In week 4 it is
# {glue:text}`week 4, October 2014 / DKBNE-AlexNet / AUC behind our blend` ahead of DKBNE-AlexNet,
# the best of the papers' models, which scores about the same as LightGBM and logistic regression.
# Remember that the blend had more tries than they did.
#
# The blend adds less still to its own members. Its smooth trees alone score
# {glue:text}`week 4, October 2014 / Blend's smooth boosting / auc` in week 4 and its linear model
# {glue:text}`week 4, October 2014 / Blend's linear model / auc`, and the interval of its lead over
# the linear model includes zero. What blending buys is not having to know beforehand which member
# will do best.
#
# HybridStackNet and the RBE ensemble are held back by their samples. Training on HybridStackNet's
# sample costs the blend
# {glue:text}`week 4, October 2014 / Our blend on a sample / AUC behind our blend`, which is less
# than half of HybridStackNet's gap of
# {glue:text}`week 4, October 2014 / HybridStackNet / AUC behind our blend`. And four more weeks of
# waiting gain more than any choice of model: the lowest score of week 8,
# {glue:text}`week 8, October 2014 / CNN–LSTM / auc`, is above the highest of week 4.

# %% [markdown]
# ## What does a tutor get?
#
# Suppose that there is time to call one student in ten. A tutor has one course, and so calls the
# tenth of that course with the highest risks. For comparison we also make one list for the whole
# university.

# %% [markdown] tags=["worksheet", "remove-cell"]
# **Guess first:** which list will hold more students at risk? Which would you rather a university
# used?

# %%
from edubook.evaluation.flagging import resampled_calls

task, predictions = tasks[4], october[4].predictions
courses = university.enrolments["course"][task.data.index]
by_course = intervals(resampled_calls(predictions, task.groups, courses, seed=seed))
one_list = intervals(resampled_calls(predictions, task.groups, ["all"] * len(courses), seed=seed))
one_list = one_list.drop("at risk who are called", level="metric")
one_list = one_list.rename({"called who are at risk": "at risk on one list for all courses"})
calls = pd.concat([by_course, one_list]).reset_index()
score_table(calls, "Week 4 of October 2014: shares, with their 95% intervals", digits=2)

# %% [markdown] tags=["finding"]
# Of the students whom tutors call from the blend's lists,
# {glue:text}`week 4, October 2014 / Our blend / called who are at risk / percent` go on to fail or
# withdraw, against
# {glue:text}`week 4, October 2014 / Do nothing / called who are at risk / percent` at random. Most
# of the other models are within a point or two of that, so a tutor would hardly notice the choice.
# One list for all courses looks better, at
# {glue:text}`week 4, October 2014 / Our blend / at risk on one list for all courses / percent`, but
# only by moving calls from some courses to others. It is not what a tutor gets.
#
# The calls still reach only
# {glue:text}`week 4, October 2014 / Our blend / at risk who are called / percent` of those at risk.
# Even a perfect list of one student in ten could reach only about a quarter of them, so here the
# limit is the tutor's time.

# %% [markdown]
# ### Can the risks be taken at their word?
#
# A model has good {term}`calibration` if, of the students to whom it gives a risk of 0.7, seven in
# ten do fail or withdraw. We sort the students into tenths by their predicted risk, and count.

# %%
from edubook.display.figures.calibration import plot_calibration
from edubook.evaluation.calibration import calibration_summary, reliability

contenders = [*CHOSEN, "Our blend"]
risks = predictions[predictions["model"].isin(contenders)]
plot_calibration(reliability(risks), "Most models' risks run a little high in week 4")

# %%
calibration = calibration_summary(risks)
table(calibration.drop(columns="Brier score"), "Shares at risk, and the mean gap from the line")

# %% [markdown] tags=["finding"]
# DKBNE-AlexNet's and logistic regression's risks are the nearest to the truth. The blend's run a
# little high, by about three points on average. HybridStackNet's and the CNN–LSTM's run highest, as
# one would expect of models trained on balanced classes. That does no harm to a ranking, but such a
# risk should not be read to a student as a probability.

# %% [markdown]
# ### What does it cost?

# %% tags=["nbval-ignore-output"]
seconds = october[4].durations.groupby("model")["fit_seconds"].mean()[contenders]
table(seconds.to_frame("Seconds"), "One fit on one processor core, in week 4", digits=1)

# %% [markdown] tags=["finding"]
# Cost need not decide anything, as no fit here takes a minute. But on this task time buys
# little: logistic regression and LightGBM need a small part of it, and are close to the best.

# %% [markdown]
# ### How early?
#
# We run the blend and those two plain rivals in weeks 2 and 6 too. From here on a single seed will
# often do, since their scores hardly depend on it.

# %%
from edubook.display.figures.early_warning import plot_weeks

fast = {"Our blend": blend} | {name: everyone[name] for name in simple}
every_week = dict(tasks)
for week in run.sized((2, 6), smoke=(2,)):
    task = every_week[week] = early_warning.task(week, run.simulated)
    once = run.repeated(task.splits.splitter, 1, quick=1, smoke=1)
    october[week] = evaluate(f"week {week}, October 2014", fast, task.data, once)
    scores[week] = intervals(resampled_scores(october[week].predictions, task.groups, seed=seed))
plot_weeks(scores, list(fast), "Every fortnight of waiting makes the warning better")

# %% [markdown]
# A later warning leaves less time to help, and a longer list takes more of the tutor's time. Here
# is what each of them buys, with every course keeping its own list.

# %%
from edubook.display.figures.calls import plot_calls
from edubook.evaluation.flagging import call_outcomes

lists = {}
for week, task in every_week.items():
    blended = october[week].predictions.query("model == 'Our blend'")
    lists[week] = call_outcomes(blended, university.enrolments["course"][task.data.index])
plot_calls(lists, "A longer list, or a later one, finds more of those at risk")

# %% [markdown] tags=["finding"]
# Calling a fifth of each course in week 2 finds
# {glue:text}`week 2, October 2014 / Our blend / at risk found by calling 20% / percent` of those at
# risk. That is more than calling a tenth finds in week 8, at
# {glue:text}`week 8, October 2014 / Our blend / at risk found by calling 10% / percent`, and it
# comes six weeks sooner. Each week counts only the students who are still there, so a late list has
# also lost those who left meanwhile.

# %% [markdown]
# ### What if marks come late?
#
# OULAD says when work was handed in, but not when it was marked. So far a mark has counted from
# the day of submission, which flatters every model. Now each one takes 14 days to arrive.

# %%
from edubook.evaluation.flagging import change_in_auc


def what_if(name, week, data):
    """The blend's predictions from other columns, and the change in its AUC."""
    once = run.repeated(tasks[week].splits.splitter, 1, quick=1, smoke=1)
    after = evaluate(f"week {week}, {name}", {"Our blend": blend}, data, once)
    change = change_in_auc(
        after.predictions, october[week].predictions, tasks[week].groups, seed=seed
    )
    run.record(after.name, "Our blend", "AUC lost", -change["mean"])
    return after.predictions, change


# %%
delays = {}
for week in tasks:
    _, delays[f"Week {week}"] = what_if(
        "late marks", week, known_by(university, week, mark_delay=14)
    )
ends = {"mean": "Change in AUC", "low": "From", "high": "To"}
table(pd.DataFrame(delays).T.rename(columns=ends), "Marks 14 days late, with 95% intervals")

# %% [markdown] tags=["finding"]
# A fortnight's delay costs {glue:text}`week 4, late marks / Our blend / AUC lost` of AUC in week 4,
# and {glue:text}`week 8, late marks / Our blend / AUC lost` in week 8. Marking promptly is worth at
# least as much as the blend's lead over logistic regression.

# %% [markdown]
# ## Is that good?
#
# The best careful figures that we found for this task are those of a
# [public audit of OULAD](https://github.com/undagie/oulad-early-warning-audit), which uses the same
# days and almost the same students. It has two other tests, so we run those too.
#
# - **From 2013 to 2014:** train on 2013, and test on those students of 2014 who were not there in
#   2013. No school could quite do this, as the autumn courses of 2013 had not ended when those of
#   February 2014 began.
# - **Random splits:** a fifth of the students are tested, and the rest train. We draw three.

# %%
alone = {"Our blend": blend}
next_year, year_splits = {}, {}
returning = students.isin(students[intakes < "2014B"])
for week, task in tasks.items():
    rows = task.data.index
    split = OneSplit(train=intakes[rows] < "2014B", test=~(returning | aside)[rows])
    year_splits[week] = run.repeated(split, repeats, quick=1, smoke=1, same_rows=True)
    next_year[week] = evaluate(f"week {week}, 2013 to 2014", alone, task.data, year_splits[week])

# %% [markdown]
# For the random splits we draw a third of the students, and give those who were set aside back to
# the training rows. That leaves a fifth.

# %%
from sklearn.model_selection import GroupShuffleSplit

from edubook.evaluation.untested import never_testing

a_third = run.repeated(GroupShuffleSplit(1, test_size=1 / 3), 3, quick=1, smoke=1)
at_random = {}
for week, task in tasks.items():
    splits = never_testing(a_third.split(task.data, None, task.groups), aside[task.data.index])
    at_random[week] = evaluate(f"week {week}, random splits", alone, task.data, splits)

# %% [markdown]
# We quote the audit's best model in each setting, and did not rerun it. Before building ours we
# also set ourselves an aim.

# %%
beside = [
    ("2013 to 2014, week 4", 0.754, 0.780, next_year[4].mean("Our blend", "auc")),
    ("2013 to 2014, week 8", 0.805, 0.835, next_year[8].mean("Our blend", "auc")),
    ("Random splits, week 4", 0.784, 0.810, at_random[4].mean("Our blend", "auc")),
    ("Random splits, week 8", 0.832, 0.850, at_random[8].mean("Our blend", "auc")),
]
headings = ["Test", "Public audit", "Our aim", "Our blend"]
table(pd.DataFrame(beside, columns=headings), "Mean AUC in the audit's two tests")

# %% [markdown] tags=["finding"]
# We are ahead of the audit in all four settings, and **we miss our own aim in all four**: narrowly
# on the random splits, and by about 0.01 from 2013 to 2014. That test is harder than October's,
# with fewer rows to train on and one module that is new in 2014. The random splits score highest,
# since they train on the final results of the tested students' classmates.

# %% [markdown]
# Did the relative columns pay on the test as well? We go from 2013 to 2014 once more, with the
# columns as counted, and with logistic regression both tuned and as it comes.

# %%
drifting = {"Our blend": blend, "Logistic regression": everyone["Logistic regression"]}
drifting["Untuned logistic regression"] = untuned["Logistic regression"]
once = run.repeated(year_splits[4].splitter, 1, quick=1, smoke=1)
aucs = {}
for kind, data in {"as counted": counted, "relative": relative}.items():
    aucs[kind] = evaluate(f"drift, {kind}", drifting, data, once).by_split("auc").mean()
table(pd.DataFrame(aucs), "AUC from 2013 to 2014 in week 4, with each kind of column")

# %% [markdown] tags=["finding"]
# They did, by a little: the blend goes from {glue:text}`drift, as counted / Our blend / auc` to
# {glue:text}`drift, relative / Our blend / auc` under this one seed. But they are no cure for
# drift. Untuned logistic regression still scores only
# {glue:text}`drift, relative / Untuned logistic regression / auc`, and a strong penalty does far
# more for it, at {glue:text}`drift, relative / Logistic regression / auc`.

# %% [markdown]
# ## Who bears the mistakes?
#
# Call a student flagged when the risk is above one half. There are two ways to be wrong: a student
# at risk is **missed**, or one who goes on to pass gets a **false alarm**. We count both by gender,
# disability, age and the deprivation of the student's home area.

# %%
people = tasks[4].data
groups = pd.DataFrame(
    {
        "Women": people["gender"] == "F",
        "Men": people["gender"] == "M",
        "Disability": people["disability"] == "Y",
        "No disability": people["disability"] == "N",
        "Aged under 35": people["age_band"] == "0-35",
        "Aged 35 or more": people["age_band"] != "0-35",
        "Most deprived 30%": people["imd_band"].isin(["0-10%", "10-20%", "20-30%"]),
        "Least deprived 30%": people["imd_band"].isin(["70-80%", "80-90%", "90-100%"]),
    }
)

# %% [markdown]
# It is tempting to hide those four columns from the model, so we try that too.

# %% [markdown] tags=["worksheet", "remove-cell"]
# **Guess first:** will hiding a column remove the gap between its groups?

# %%
from edubook.display.figures.early_warning import plot_errors
from edubook.evaluation.flagging import resampled_errors

personal = ["gender", "disability", "age_band", "imd_band"]
blind, _ = what_if("blind", 4, people.drop(columns=personal))
sighted = predictions.query("model == 'Our blend' and repeat == 0")
both = pd.concat([sighted.assign(model="With them"), blind.assign(model="Without them")])
errors = intervals(resampled_errors(both, tasks[4].groups, groups, seed=seed))
plot_errors(errors, "Hiding the four personal columns closes only some of the gaps in week 4")

# %% [markdown] tags=["finding"]
# The mistakes are not shared equally. In the most deprived areas
# {glue:text}`week 4, mistakes / With them / False alarms, Most deprived 30% / percent` of those who
# will pass get a false alarm, against
# {glue:text}`week 4, mistakes / With them / False alarms, Least deprived 30% / percent` in the
# least deprived. The misses run the other way, at
# {glue:text}`week 4, mistakes / With them / Missed, Most deprived 30% / percent` and
# {glue:text}`week 4, mistakes / With them / Missed, Least deprived 30% / percent`. Each of the
# other pairs shows the same trade: the group that is flagged more often is missed less, and gets
# more false alarms.
#
# Dropping the four columns costs only {glue:text}`week 4, blind / Our blend / AUC lost` of AUC. It
# narrows the gaps for disability and deprivation, partly by missing more of those students. It does
# nothing for gender: women at risk are missed
# {glue:text}`week 4, mistakes / With them / Missed, Women / percent` of the time and men
# {glue:text}`week 4, mistakes / With them / Missed, Men / percent`, or
# {glue:text}`week 4, mistakes / Without them / Missed, Women / percent` and
# {glue:text}`week 4, mistakes / Without them / Missed, Men / percent` without the columns. Other
# columns, such as the module, probably carry the same information. Which mistake is worse depends
# on what a flag brings, an offer of help or a label, and no metric settles that.

# %% [markdown] tags=["finding"]
# ## What to take away
#
# - Use a blend of plain learners (`BlendClassifier`), or a well-penalised logistic regression,
#   which is nearly as good. Spend the rest of your effort on prompt marking and on time for calls.
# - Tune the baselines as much as the new model, and never on the test rows.
# - Test on a later intake, and score the list that a tutor would really get. A random split and one
#   pooled list both promise more.
# - Count the mistakes by group, whether or not the model is told the groups.

# %% [markdown]
# ## Exercises
#
# ```{exercise}
# :label: early-warning-course
# A tutor ranks the students of one course, but our AUC also earns credit for knowing which
# courses are hard. Score each course of October 2014 by itself. How much is left?
# ```
#
# ```{solution-start} early-warning-course
# :class: dropdown
# ```

# %%
from edubook.evaluation.metrics import score

about = university.records.loc[people.index[sighted["row"]]].set_axis(sighted.index)
each_course = score(sighted.assign(course=about["course"]), ["auc"], by=["course"])
table(each_course[["course", "value"]].rename(columns={"value": "AUC"}), "The blend in week 4")

# %% [markdown]
# Most of it on average, so the model mainly tells students apart and not courses. But the spread is
# wide. On some courses a tutor would get a much weaker list than the headline promises.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: early-warning-kinds
# Which is easier to foresee in week 4, failing or withdrawing? Set each against those who pass.
# ```
#
# ```{solution-start} early-warning-kinds
# :class: dropdown
# ```

# %%
for outcome in ("Fail", "Withdrawn"):
    kept = sighted[about["final_result"].isin([outcome, "Pass", "Distinction"])]
    print(f"{outcome}: AUC {score(kept, ['auc'])['value'].item():.3f}")

# %% [markdown]
# They are about equally hard. Remember that those who left before week 4 are not counted here.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: early-warning-leak
# Add a harmless-looking column: how often the student appears on this module in the file. What
# happens to LightGBM's AUC on the random splits in week 4, and why could no school have it?
# ```
#
# ```{solution-start} early-warning-leak
# :class: dropdown
# ```

# %%
attempts = university.enrolments.groupby(["id_student", "code_module"]).transform("size")
leaky = people.assign(attempts=attempts)
for name, data in {"without attempts": people, "with attempts": leaky}.items():
    tested = evaluate(name, {"LightGBM": fast["LightGBM"]}, data, at_random[4].splits)
    print(f"AUC {name}: {tested.mean('LightGBM', 'auc'):.3f}")

# %% [markdown]
# The count includes next year's retake, and a student retakes a module only after failing or
# leaving it. Keeping each student on one side of the split is no defence, as the {term}`leak` is
# inside the row.
#
# ```{solution-end}
# ```
#
# ## Rerun it
#
# ```console
# $ edubook run early_warning --scale quick -p seed 7
# ```

# %% tags=["remove-cell"]
from edubook.claims.derived.early_warning import derived_figures, list_figures

run.record_all(derived_figures(scores, blend_leads, calls, errors, row_caps))
run.record_all(list_figures(lists))
results = run.finish()
