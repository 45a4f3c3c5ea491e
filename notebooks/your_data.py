# %% [markdown] tags=["tutorial"]
# # And on my students?
#
# One command checks a table of your own for the leaks that this book has met, runs the papers'
# models on it beside three plain rivals, and writes a report that you can share:
#
# ```console
# $ edubook compare marks.xlsx --target passed --group student_id
# ```
#
# That command runs this very notebook. Here it runs on a public table, so that you can learn to
# read the report. [The guide](../book/guide/your-data.md) has every option, and says what happens
# to your pupils' records.

# %% tags=["parameters", "hide-input"]
scale = "paper"  # paper, quick or smoke
seed = 0  # decides every split and every model's random draws
repeats = 3  # how many times the five folds are drawn
device = "cpu"  # where the networks train
data_path = ""  # your table, as CSV, TSV, xlsx or Parquet; if empty, the tutorial's
target = ""  # the column to predict
group = ""  # rows with the same value of this column stay on one side of a split
time = ""  # models train on earlier values of this column, and are tested on later ones
positive = ""  # the class of interest; if empty, the rarest
task = "auto"  # auto, classes or numbers
drop = ""  # columns to leave out, between commas
keep = ""  # columns to use whatever the checks say, between commas
predict_path = ""  # new students to predict for
identifier = ""  # the column that names the new students; if empty, the likeliest
sheet = ""  # the worksheet, if several hold data
predict_sheet = ""  # the same, for the new students
encoding = ""  # for text that is not UTF-8, UTF-16 or Windows-1252
decimal = ""  # a point or a comma, if the numbers don't show which
day_first = ""  # True or False as text, if the dates don't show which
missing = ""  # more spellings of an empty cell, between commas
text = ""  # columns to read as they are written, between commas

# %% tags=["hide-input"]
from dataclasses import replace
from functools import partial

import pandas as pd
from IPython.display import display

from edubook.chapters import Chapter
from edubook.compare import contest, importance, risk, tutorial
from edubook.compare.folds import Folds
from edubook.compare.options import listed, reading_options
from edubook.compare.predict import predict, read_new_rows
from edubook.compare.problem import Question, pose
from edubook.datasets import pe
from edubook.datasets.table import read_table
from edubook.display import theme
from edubook.display import your_data as page
from edubook.display.figures.calibration import plot_calibration
from edubook.display.figures.ranges import plot_ranges, plot_scores
from edubook.display.tables import score_table, table
from edubook.evaluation.calibration import calibration_summary, reliability
from edubook.evaluation.checks import as_table, check_table
from edubook.evaluation.checks import strongest_columns
from edubook.evaluation.metrics import metric_label
from edubook.run import Run

run = Run("your_data", **{name: globals()[name] for name in Chapter("your_data").parameters})
question = Question(target, group, time, positive, task, listed(drop), listed(keep))
reading = reading_options(
    sheet=sheet, encoding=encoding, decimal=decimal, day_first=day_first, missing=missing, text=text
)
is_tutorial = not data_path
if scale == "smoke" and not is_tutorial:
    theme.use("Smoke test: the models are barely trained")
run.banner() if is_tutorial else None

# %% [markdown] tags=["tutorial"]
# Our school is [two Portuguese ones](../book/datasets.md). Their table has each pupil's background
# and three marks out of 20: `G1` and `G2` from the first two periods, and the final `G3`. We add a
# pupil number and a `result`, which is Pass from 10 marks up. A random tenth of the pupils, without
# their later marks, stand in for next year's.

# %%
if is_tutorial:
    data_path, new_path = tutorial.write_files(run.simulated)
    question = replace(question, target=target or "result")
source = read_table(data_path, **reading)

# %% [markdown]
# ## The checks
#
# A score means little if the answer was among the columns. So before any training, the table is
# searched for a column, or a rule on two or three, that all but gives the target; a column whose
# emptiness does; students who recur; duplicate rows; identifiers; and classes too rare to split.

# %% [markdown] tags=["tutorial"]
# Here is the table as it came:

# %% tags=["tutorial"]
page.show_findings(check_table(source.data, question.target)) if is_tutorial else None

# %% [markdown] tags=["tutorial"]
# We made the result from `G3`, and the checks see it. They have nothing against `G2`, which
# predicts well without being the answer. But we want to warn teachers after the *first* period,
# when `G2` doesn't exist yet. No check can know that, so we drop both, as `--drop` would.

# %% tags=["tutorial"]
if is_tutorial and not target:
    question = replace(question, drop=["G2", "G3", *question.drop])
    predict_path = predict_path or new_path

# %%
problem = pose(source.data, question)
run.save("checks.csv", as_table(problem.findings))
page.show_findings(problem.findings)

# %% [markdown]
# ## The table

# %%
page.show_reading(source, problem)

# %% [markdown] tags=["tutorial"]
# The folds and the new pupils are prepared now, so that a fault in either shows before the wait.

# %%
folds = Folds(classes=not problem.regression, times=problem.times)
# Time allows only one way to cut the table, so there is nothing to repeat.
repeated = run.repeated(folds, 1 if time else repeats, quick=5, smoke=3)
splits = repeated.split(problem.data, problem.target, problem.groups)
if predict_path:
    new_reading = reading | {"sheet": predict_sheet or None}
    new = read_new_rows(predict_path, source.data, problem, identifier, new_reading)

# %% [markdown]
# ## The contest
#
# Every model is trained and tested on the same folds, and none is tuned beyond what its own method
# does inside the training rows. *Do nothing* always answers the commonest class, or the mean. A
# range is a 95% interval for the mean score, widened because the folds share training rows.
#
# Classes are judged by the AUC: the chance that a member of a class is ranked above a non-member.
# Numbers are judged by the RMSE, a typical error in the target's own units.

# %%
from edubook.models.contestants import PAPERS, contestants

# A kernel SVM's time grows with the square of the rows, and a network's in step with them.
most_for_svm, most_for_networks = (5000, 200_000) if scale == "paper" else (1500, 10_000)
caps = dict.fromkeys(PAPERS, most_for_networks) | {"HybridStackNet": most_for_svm}
build = partial(
    contestants,
    problem.data.shape[1],
    regression=problem.regression,
    tiny=run.simulated,
    device=device,
)
models = build(most_rows=caps)
evaluate = partial(
    run.evaluate,
    data=problem.data,
    target=problem.target,
    groups=problem.groups,
    metrics=problem.metrics,
)
compared = evaluate("contest", models, splits=splits)
page.show_protocol(problem, splits, {name: caps[name] for name in caps if name in models})

# %%
ranges, metric = contest.score_ranges(compared), problem.metrics[0]
better = "Lower is better" if problem.regression else "Higher is better, and 0.5 is guessing"
plot_scores(ranges, metric, f"{metric_label(metric)} on unseen rows. {better}")

# %% tags=["hide-input"]
score_table(ranges, "Means, over their 95% ranges")

# %% [markdown] tags=["tutorial"]
# Most of the ranges overlap, which is usual with a few hundred pupils. The CNN–LSTM is the
# exception, perhaps because ten epochs of so small a table are little training. Note too that doing
# nothing has a fine accuracy and finds none of the failing pupils. That is what the recall column
# is for.

# %% [markdown]
# ## Is the winner really better?
#
# Some model always comes first. Subtracting the simple model's score fold by fold shows whether a
# lead is more than luck. The simple model is recommended unless a rival's lead is clear of chance,
# after Holm's correction for the number of rivals.

# %%
simple = "Linear regression" if problem.regression else "Logistic regression"
outcome = contest.decide(compared, metric, simple)
best = outcome.recommended
page.show_outcome(outcome)

# %% [markdown]
# ## Can its predictions be taken at their word?
#
# Sort the test rows by what was predicted, cut them into bands, and compare each band's mean
# prediction with what happened. A model is *calibrated* if the two agree. Probabilities can be
# corrected by a logistic regression on the model's log-odds, learnt from other folds.

# %%
out_of_fold = compared.predictions.query("model == @best")
if problem.regression:
    display(table(risk.bands(out_of_fold), f"{best}, from its lowest predictions up", digits=2))
else:
    both, bands = (
        pd.concat([out_of_fold, risk.recalibrated(out_of_fold)]),
        risk.band_count(out_of_fold),
    )
    title = f"The chance of {problem.classes[-1]!r}, predicted and observed"
    display(plot_calibration(reliability(both, bins=bands), title))
    everyone = pd.concat([compared.predictions.query("model != @best"), both])
    display(
        table(
            calibration_summary(everyone, bins=bands), "For the last two columns, lower is better"
        )
    )

# %% [markdown]
# ## Which columns matter?
#
# Shuffle one column among the test rows, and see how much worse the recommended model gets. This
# shows what the model leans on, not what causes a result. Two columns that say the same thing can
# both look unimportant.

# %%
columns = strongest_columns(problem.data, problem.target, importance.MOST_COLUMNS)
shuffle = partial(importance.shuffled_losses, columns=columns)
opened = evaluate("importance", {best: models[best]}, splits=splits[:5], inspect=shuffle)
losses = contest.paired_ranges(pd.DataFrame(opened.inspections[best]), opened)
axis = f"{metric_label(metric)} {'gained' if problem.regression else 'lost'} by shuffling"
plot_ranges(losses.head(10), f"{best}: the columns that it leans on most", axis, zero=True)

# %% tags=["hide-input"]
page.show_importances(losses, problem.data.shape[1])

# %% [markdown] tags=["tutorial"]
# The first period's mark does nearly all the work. A school might fairly ask whether it needs a
# model at all, or could just sort its pupils by `G1`.
#
# ## Next year's pupils
#
# With `--predict`, the recommended model is fitted once more, on all the rows, and each new pupil
# gets a calibrated risk. Had we left `G3` in, the command would have refused.

# %%
if predict_path:
    most_rows = {"HybridStackNet": 5000}
    predictions = predict(build(most_rows=most_rows)[best], problem, new, out_of_fold, seed)
    run.save("predictions.csv", predictions)
    rows = min(len(problem.data), most_rows.get(best, len(problem.data)))
    display(page.show_predictions(len(predictions), best, rows, new.notes))

# %% tags=["remove-input"]
results = run.finish(recommended=best)
version = results.run["packages"]["edubook"]
page.together(f"Made by edubook {version}, at {scale} scale with seed {seed}.")

# %% [markdown] tags=["tutorial"]
# ## What to take away
#
# - Read the checks before the scores, and then ask of every column when it was recorded.
# - The top of a table of scores is not a finding. A lead whose corrected p-value is small is.
# - A risk is a reason to look at a pupil sooner. It says nothing of why, or of what would help.
#
# ## Exercises
#
# ```{exercise}
# :label: your-data-resit
# Add a column with the room in which each pupil resat the exam. The room is drawn at random, so it
# can't say anything about the result. Or can it?
# ```
#
# ```{solution-start} your-data-resit
# :class: dropdown
# ```

# %% tags=["tutorial"]
if is_tutorial:
    pupils = source.data.drop(columns=["G2", "G3"])
    rooms = pd.Series(pupils.index % 4 + 1).where(pupils["result"] == "Fail")
    display(page.show_findings(check_table(pupils.assign(resit_room=rooms), "result")))

# %% [markdown] tags=["tutorial"]
# The values say nothing, but only those who failed have one. OULAD's date of unregistration leaks
# in the same way.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: your-data-copies
# Give each pupil three rows, one for each of three homeworks. What does LightGBM score with a
# random split, and with each pupil kept on one side?
# ```
#
# ```{solution-start} your-data-copies
# :class: dropdown
# ```

# %% tags=["tutorial"]
if is_tutorial:
    long = pupils.merge(pd.DataFrame({"homework": [1, 2, 3]}), how="cross")
    booster, scores = contestants(long.shape[1])["LightGBM"], []
    for name, column in {"split at random": "", "split by pupil": "pupil"}.items():
        posed = pose(long, Question("result", group=column))
        five = run.repeated(Folds(classes=True), 1, quick=5, smoke=3)
        rows = {"data": posed.data, "target": posed.target, "groups": posed.groups}
        tried = run.evaluate(name, {name: booster}, splits=five, metrics=["auc"], **rows)
        scores.append(contest.score_ranges(tried))
    display(score_table(pd.concat(scores), "LightGBM on three rows a pupil"))

# %% [markdown] tags=["tutorial"]
# At random, nearly every test row has a twin in training, and the model need only remember it. This
# is why the checks ask for `--group` when students recur.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: your-data-rule
# The [HybridStackNet chapter](hybridstacknet.ipynb) had to read a tree to discover that its label
# was a formula. Would the checks have told us?
# ```
#
# ```{solution-start} your-data-rule
# :class: dropdown
# ```

# %% tags=["tutorial"]
if is_tutorial:
    display(page.show_findings(check_table(pe.load(simulated=run.simulated), "Performance")))

# %% [markdown] tags=["tutorial"]
# They name the formula's three inputs, with no knowledge of that file.
#
# ```{solution-end}
# ```
#
# ## Rerun it
#
# ```console
# $ edubook run your_data --scale quick -p target G3 -p drop G2,result
# $ edubook compare last_year.csv --target result --drop G2 --drop G3 --predict next_year.csv
# ```
