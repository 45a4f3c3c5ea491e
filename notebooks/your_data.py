# %% [markdown] tags=["tutorial"]
# # And on my students?
#
# One command checks a table of your own for the leaks that this book has met, runs the papers'
# models on it beside some plain rivals, and writes a report that you can share:
#
# ```console
# $ edubook compare marks.xlsx --target passed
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
data_path = ""  # your table; if empty, the tutorial's
target = ""  # the column to predict
group = ""  # rows with the same value of this column stay on one side of a split
time = ""  # models train on earlier values of this column, and are tested on later ones
positive = ""  # the bad outcome, or several between commas; if empty, found by name
task = "auto"  # auto, classes or numbers
drop = ""  # columns to leave out, between commas
keep = ""  # columns to use whatever the checks say, between commas
by = ""  # columns in whose groups to show the errors, between commas
predict_path = ""  # new students to predict for
identifier = ""  # the column that names the new students; if empty, the likeliest
sheet = ""  # the worksheet, if several hold data
predict_sheet = ""  # the same, for the new students
skip_rows = ""  # rows to pass over, as a spreadsheet numbers them, such as 1,3-5
predict_skip_rows = ""  # the same, for the new students
encoding = ""  # for text that is not UTF-8, UTF-16 or Windows-1252
decimal = ""  # a point or a comma, if the numbers don't show which
day_first = ""  # True or False as text, if the dates don't show which
missing = ""  # more spellings of an empty cell, between commas
text = ""  # columns to read as they are written, between commas

# %% tags=["remove-input"]
from edubook.chapters import Chapter
from edubook.compare.question import Question
from edubook.display import theme
from edubook.run import Run

run = Run("your_data", **{name: globals()[name] for name in Chapter("your_data").parameters})
question = Question.from_parameters(run.parameters)
if data_path and scale == "smoke":
    theme.use("Smoke test: the models are barely trained")

# %% [markdown] tags=["tutorial"]
# Our school is [two Portuguese ones](../book/datasets.md). Their table has each pupil's background
# and three marks out of 20: `G1` and `G2` from the first two periods, and the final `G3`. We add a
# pupil number and a `result`, which is Pass from 10 marks up. A random tenth of the pupils, without
# their later marks, stand in for next year's.
#
# We want to warn teachers after the *first* period, when `G2` doesn't exist yet. No check can know
# that, so we drop it ourselves. We leave `G3` in, as if we had overlooked it. The command is:

# %% tags=["tutorial", "remove-input"]
from edubook.compare import tutorial

if not data_path:
    question = tutorial.on_public_table(question, run.simulated)
print(question.command())
run.banner()

# %% [markdown]
# ## The checks
#
# A score means little if the answer was among the columns, which is called *data leakage*. So
# before any training, the table is searched for a column, or a sum or rule on several, that all but
# gives the answer; a column whose emptiness does; students with several rows; copied rows; columns
# that name people; and outcomes too rare to learn from.

# %% tags=["remove-input"]
from edubook.compare import page
from edubook.compare.study import prepare

study = prepare(question)
page.show_findings(study.problem)

# %% [markdown] tags=["tutorial"]
# We made the result from `G3`, and the checks see it, so no model will get that column. They have
# nothing against `G1`, which predicts well without being the answer. They can't know when a column
# was recorded, so the report also says how to overrule them.

# %% tags=["remove-input"]
page.show_alternatives(study.problem)

# %% [markdown]
# ## The contest
#
# The rows are cut into five parts, called *folds*. Each model learns from some and is tested on one
# that it has not seen, in turn (*cross-validation*). A *95% range* shows how far a score might be
# from the truth, given only this many students.
#
# Logistic or linear regression is a weighted sum of the columns, and LightGBM is many small
# decision trees. The *blend* averages a weighted sum with three kinds of trees, and is recommended
# unless another leads it by a fair margin. *Do nothing* always answers the commonest class, or the
# mean. The others come from research papers, and none is tuned beyond what its own method does.

# %% tags=["remove-input"]
from edubook.compare import figures
from edubook.compare.comparison import Comparison

comparison = Comparison(study.problem, run)
figures.plot_contest(comparison)

# %% tags=["remove-input"]
page.show_scores(comparison)

# %% [markdown] tags=["tutorial"]
# Most of the ranges overlap, which is usual with a few hundred pupils. Note that doing nothing has
# a fine accuracy and finds none of the failing pupils. That is what the recall column is for.

# %% [markdown]
# ## Are the differences real?
#
# Some model always comes first. Subtracting two models' scores fold by fold shows whether a lead is
# more than luck. Two are *level* if the range of their gap takes in zero, and a gap is *clear* if
# it stands after allowing for how many models were tried.

# %% tags=["remove-input"]
page.show_leads(comparison)

# %% [markdown] tags=["tutorial"]
# That is the {term}`corrected resampled t-test` with {term}`Holm's correction`. And what if nobody
# had noticed `G3`? The report shows the scores both ways, as a chapter's {term}`ladder` does.

# %% tags=["remove-input"]
page.show_ladder(comparison)

# %% [markdown]
# ## Can its predictions be taken at their word?
#
# Sort the tested students by what was predicted, cut them into bands, and compare each band's mean
# prediction with what happened. A model is *calibrated* if the two agree: of the students given a
# risk of 0.3, three in ten have the bad outcome. New students' risks are corrected for any gap.

# %% tags=["remove-input"]
figures.show_calibration(comparison)

# %% [markdown] tags=["tutorial"]
# A model can be right on average and still miss more of one group. `--by sex` asks that question.

# %% tags=["remove-input"]
page.show_errors_by(comparison)

# %% [markdown]
# ## Which columns matter?
#
# Shuffle one column among the tested students, and see how much worse the recommended model gets.
# This shows what the model leans on, not what causes a result. Two columns that say the same thing
# can both look unimportant.

# %% tags=["remove-input"]
page.show_importances(comparison)

# %% [markdown] tags=["tutorial"]
# The first period's mark does most of the work. A school might fairly ask whether it needs a model
# at all, or could just sort its pupils by `G1`.
#
# With `--predict`, the recommended model learns once more, from all the rows. Each new pupil gets a
# risk, a rank, and up to three reasons such as "G1 is low (7)".

# %% tags=["remove-input"]
if study.new:
    predictions = comparison.predict(study.new)
    run.save("predictions.csv", predictions)
page.show_predictions(comparison, study)

# %% [markdown]
# ## How the table was read

# %% tags=["remove-input"]
page.show_reading(study)

# %% [markdown] tags=["tutorial"]
# ## The half page
#
# Few readers want all of that, so the report opens with this box, and the terminal repeats it.

# %% tags=["opening", "remove-input"]
page.show_opening(comparison)

# %% tags=["remove-input"]
from edubook.compare import opening
from edubook.evaluation.checks import as_table

run.save("checks.csv", as_table(study.problem.findings))
results = run.finish(**opening.record(comparison))
page.show_origin(results.run)

# %% [markdown] tags=["tutorial"]
# ## What to take away
#
# - Read the checks before the scores, and then ask of every column when it was recorded.
# - The top of a table of scores is not a finding. A lead that is clear of chance is.
# - A risk is a reason to look at a pupil sooner. It says nothing of causes, or of what would help.
#
# ## Exercises
#
# ```{exercise}
# :label: your-data-resit
# Add a column with the room in which each pupil resat the exam. The rooms are dealt out in turn, so
# they can't say anything about the result. Or can they?
# ```
#
# ```{solution-start} your-data-resit
# :class: dropdown
# ```

# %% tags=["tutorial"]
import pandas as pd

from edubook.compare.problem import pose

pupils = tutorial.pupils(run.simulated).drop(columns=["G2", "G3"])
rooms = pd.Series(pupils.index % 4 + 1).where(pupils["result"] == "Fail")
page.show_findings(pose(pupils.assign(resit_room=rooms), Question("result")))

# %% [markdown] tags=["tutorial"]
# The values say nothing, but only those who failed have one. OULAD's date of unregistration leaks
# in the same way.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: your-data-copies
# Give each pupil three rows, one for each of three homeworks. What does LightGBM score with each
# pupil kept on one side of a split, as the command does unasked? And with rows split at random?
# ```
#
# ```{solution-start} your-data-copies
# :class: dropdown
# ```

# %% tags=["tutorial"]
from edubook.compare.contest import score_ranges
from edubook.compare.folds import Folds
from edubook.display.tables import score_table
from edubook.models.baselines import yardsticks

long = pose(pupils.merge(pd.DataFrame({"homework": [1, 2, 3]}), how="cross"), Question("result"))
five = run.repeated(Folds(classes=True), 1, quick=5, smoke=3)
setting = (yardsticks(), long.data, long.target, five)
by_pupil = run.evaluate("split by pupil", *setting, metrics=["auc"], groups=long.students)
at_random = run.evaluate("split at random", *setting, metrics=["auc"])
both = pd.concat([score_ranges(by_pupil), score_ranges(at_random)])
score_table(both, "AUC on three rows a pupil", rows="experiment", columns="model")

# %% [markdown] tags=["tutorial"]
# At random, nearly every test row has a twin in training, and the model need only remember it.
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
from edubook.datasets import pe

page.show_findings(pose(pe.load(simulated=run.simulated), Question("Performance")))

# %% [markdown] tags=["tutorial"]
# They name the formula's inputs, with no knowledge of that file, and leave out the fewest that
# break it.
#
# ```{solution-end}
# ```
#
# ## Rerun it
#
# The first command predicts the final mark as a number. The second is the one to adapt.
#
# ```console
# $ edubook run your_data --scale quick -p target G3 -p drop G2
# $ edubook compare last_year.csv --target result --drop G2 --by sex --predict next_year.csv
# ```
