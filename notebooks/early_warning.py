# %% [markdown]
# # Early warning: which of these would a school want?
#
# We put all five papers' models on one task: in the first weeks of a course, find the students who
# will fail or withdraw. Given the same rows they land near plain logistic regression, with AUCs
# from {glue:text}`equal4_stack` to {glue:text}`equal4_dkbne` in week 4 against its
# {glue:text}`equal4_logistic`. We recommend a blend of three simple learners, which scores
# {glue:text}`later4_ours` on next year's students: of every hundred that it flags first,
# {glue:text}`hits_ours` are really at risk.
#
# {glue}`headline`

# %% tags=["parameters"]
scale = "paper"  # paper, quick or smoke
seed = 0  # decides every split and every model's random draws
repeats = 5  # how many random splits of the students are drawn
device = "cpu"  # where PyTorch trains the networks

# %% tags=["hide-input"]
import pandas as pd
from sklearn.model_selection import GroupShuffleSplit

from edubook.datasets import oulad
from edubook.datasets.oulad.pace import pace_features
from edubook.display.figures.calibration import plot_calibration
from edubook.display.figures.diagram import plot_diagram
from edubook.display.figures.early_warning import plot_panels, plot_weeks
from edubook.display.page import quote
from edubook.display.tables import score_table, table
from edubook.evaluation.calibration import calibration_summary, reliability
from edubook.evaluation.flagging import error_rates, intervals, resampled_scores, scores_by_split
from edubook.evaluation.group_splits import LastPeriod
from edubook.evaluation.metrics import score
from edubook.evaluation.statistics import column_ranges, corrected_t_test
from edubook.evaluation.untested import never_testing
from edubook.models.contestants import PAPERS, capped, contestants
from edubook.models.early_warning import RiskBlend
from edubook.run import Run

run = Run("early_warning", scale=scale, seed=seed, repeats=repeats, device=device)
run.banner()

# %% [markdown]
# ## One task for all
#
# The five papers' scores can't be compared, because each has its own data, target and day of
# prediction. So we set them the question that a tutor asks. It is the end of week 2, 4, 6 or 8 of
# an Open University course ([OULAD](../book/datasets.md)): **of the students who are still here,
# who will fail or withdraw?** We call them *at risk*. Those who have left already are not counted,
# since there is no skill in predicting them.
#
# Every model gets the same columns: who the student is, how the course is built, clicks and their
# trend, deadlines met and missed, marks and their ranks, and results on earlier courses. All are as
# they stood at the {term}`cutoff`.

# %%
university = oulad.load(simulated=run.simulated)
at_risk = university.outcomes["final_result"].isin(["Fail", "Withdrawn"])
students = university.enrolments["id_student"]
weeks = run.sized([2, 4, 6, 8], smoke=[4, 8])
pace = {week: pace_features(university, day=7 * week - 1) for week in weeks}


def known_by(week, mark_delay=0):
    """A row for each enrolment that is still running at the end of the week."""
    seen = university.at(day=7 * week - 1, mark_delay=mark_delay)
    columns = seen.select(*seen.groups).drop(columns="code_presentation")
    return columns.join(pace[week])[seen.enrolled]


known = {week: known_by(week) for week in weeks}

# %% tags=["remove-input"]
cohorts = [
    (week, len(data), at_risk[data.index].mean(), data["mean_mark"].notna().mean())
    for week, data in known.items()
]
headings = ["Week", "Still enrolled", "Share at risk", "Share with a mark"]
table(pd.DataFrame(cohorts, columns=headings), "The students at each cutoff", digits=2)

# %% [markdown]
# ```{admonition} Four small leaks that these columns avoid
# :class: dropdown
# - Counting a student's enrolments over the whole file sees retakes that haven't happened yet.
# - An *earlier* course may still be running, so its result counts only from its calendar date.
# - A mark is ranked among the marks that were out by the cutoff, and not among all of them.
# - Work carried over from an earlier attempt is dated day −1. It is not an early submission.
#
# The package's tests rewrite everything after a cutoff, and check that no column moves.
# ```
#
# ### Two ways to test
#
# In a **random split**, a fifth of the students are tested and the rest train. A student with
# several enrolments stays on one side. In the **next year** split we train on the courses of 2013,
# and test on those students of 2014 who were not there in 2013.
#
# We also needed students on whom to try out ideas for a model of our own. We took two in every
# five, by their student number, and **no test set on this page contains them**. They include
# students of 2014, so that year was not wholly new to us.

# %%
tried_on = students % 5 < 2
year = university.enrolments["code_presentation"].str[:4]
returning = students.isin(students[year == "2013"])
a_third = run.repeated(GroupShuffleSplit(1, test_size=1 / 3), repeats, quick=1, smoke=1)
once = {"repeats": 1, "quick": 1, "smoke": 1}


def random_splits(rows):
    """A third of the three in five who may be tested."""
    splits = a_third.split(rows, None, students[rows])
    return never_testing(splits, tried_on[rows], train_on=True)


def next_year(rows):
    splits = run.repeated(LastPeriod(year[rows]), **once).split(rows, None)
    return never_testing(splits, (tried_on | returning)[rows], train_on=False)


# %% [markdown]
# We judge a model by how it orders the students. The **AUC** is the chance that a student at risk
# is ranked above one who is not, so guessing scores 0.5. **Average precision** cares most about
# the top of the list, and guessing scores the share at risk.


# %%
def contest(name, models, data, splitter):
    rows = data.index
    options = {"groups": students[rows], "metrics": ["auc", "brier"]}
    result = run.evaluate(name, models, data, at_risk[rows], splitter(rows), **options)
    for model, own in scores_by_split(result.predictions).groupby("model", sort=False):
        for metric, values in own.drop(columns="auc").items():
            run.record(name, model, metric, values)
    return result


# %% [markdown]
# ## The contestants
#
# Each paper's model comes with its own way of choosing columns and balancing classes, as in its
# chapter. The tuning budget is the same for all of them and for their plain rivals: nothing, beyond
# what the method does by itself inside the training rows.
#
# - [HybridStackNet](hybridstacknet.ipynb) keeps the 15 columns that a forest ranks highest,
#   balances the classes with {term}`SMOTE`, and runs its nested grid search.
# - The [RBE ensemble](rbe_ensemble.ipynb) chooses columns by correlation and then by recursive
#   elimination. Its networks stop early, and take batches of 128 rows here instead of 32.
# - The [CNN–LSTM](cnn_lstm.ipynb) balances the classes with SMOTE, keeps 16 columns by recursive
#   elimination, and trains for 10 epochs.
# - [FDPN](fdpn.ipynb) cuts every column into levels, and stops early.
# - [DKBNE-AlexNet](dkbne_alexnet.ipynb) reads every column, rounded to a quarter of a standard
#   deviation for speed, and stops early. It was made to predict a mark, so we gave it a class
#   output.
# - Logistic regression and {term}`LightGBM` read every column, with their default settings.
#
# FDPN and the boosted trees take the columns as they are. The others get {term}`z-scores
# <z-score>`, with long tails such as clicks on a logarithmic scale.
#
# Ours is the exception, since we did tune it, on the students set aside for that. It is three plain
# learners that make different mistakes.

# %% tags=["remove-input"]
plot_diagram(
    [
        ["What is known about an enrolment at the cutoff"],
        [
            "600 small boosted trees\nwith random thresholds",
            "A network with one\nhidden layer of 64",
            "A strongly penalised\nlogistic regression",
        ],
        ["The mean of their log-odds, weighted 3 : 1 : 1"],
        ["The risk of failing or withdrawing"],
    ],
    "Our blend of three plain learners",
)

# %%
ours = RiskBlend(trees=run.sized(600, smoke=10), epochs=run.sized(15, smoke=1), device=device)
everyone = contestants(known[4].shape[1], tiny=run.simulated, device=device) | {"Our blend": ours}
fast = {name: model for name, model in everyone.items() if name not in PAPERS}

# %% [markdown]
# ## Round one: the same few thousand rows
#
# Some of the papers' models are slow to fit to all the rows, split after split. So in this round
# **every model trains on the same {glue:text}`sample` enrolments**, drawn from each split's
# training rows, at weeks 4 and 8 only. That is about what a college would have from one year.

# %%
sample = run.sized(3000, smoke=200)
on_sample = {name: capped(model, sample) for name, model in everyone.items()}
equal = {w: contest(f"week {w}, sample", on_sample, known[w], random_splits) for w in (4, 8)}

# %% tags=["remove-input"]
two = ["auc", "average precision"]
headings = {"auc": "AUC", "average precision": "average precision"}


def side_by_side(summaries, caption, metrics=two):
    """A table with a column for each metric in each week."""
    rows = pd.concat(summaries, names=["week"]).reset_index("week").query("metric in @metrics")
    rows["metric"] = "Week " + rows["week"].astype(str) + ": " + rows["metric"].replace(headings)
    return score_table(rows, caption)


def summary_of(experiment):
    return run.summary.query("experiment == @experiment.name")


side_by_side(
    {week: summary_of(each) for week, each in equal.items()},
    "Random splits, equal rows: means, over the range in which 95% of further splits would fall",
)

# %% [markdown]
# Those ranges are mostly the luck of the split, which all the models share. Subtracting split by
# split removes it. Here is each model's lead over the simplest one.

# %%
simplest = "Logistic regression"
rivals = [name for name in everyone if name not in (simplest, "Do nothing")]
leads = {
    week: pd.DataFrame([each.compare(name, simplest, "auc") for name in rivals], rivals)
    for week, each in equal.items()
}
panels = {f"Week {week}": {"Lead": lead} for week, lead in leads.items()}
title = "No paper's model is far ahead of logistic regression"
plot_panels(panels, title, "Lead in AUC, with its 95% range", zero=True)

# %% [markdown]
# DKBNE-AlexNet is the best of the five, and leads logistic regression by {glue:text}`lead4_dkbne`
# in week 4. The RBE ensemble is level with logistic regression. Both are ahead of LightGBM's
# defaults on so few rows. The two models that were published with 99% are behind, and both keep
# only 15 or 16 of the {glue:text}`columns` columns. Four more weeks of waiting gain more than any
# choice of model: the worst score of week 8 is above the best of week 4.
#
# ## Round two: next year's students
#
# A school can only ever train on the past. Now each model gets all {glue:text}`last_year` or so
# enrolments of 2013, except HybridStackNet, whose kernel SVM and nested search keep it to the same
# sample size as before. There is one such split, so the intervals come from drawing the test
# students again and again with replacement. They leave out the luck of a model's own {term}`seed`.

# %%
entrants = everyone | {"HybridStackNet": on_sample["HybridStackNet"]}
later, drawn = {}, {}
for week, data in known.items():
    models = entrants if week in (4, 8) else fast
    later[week] = contest(f"week {week}, next year", models, data, next_year)
    drawn[week] = resampled_scores(later[week].predictions, students[data.index], seed=seed)

# %% tags=["remove-input"]
forward = {week: intervals(each).reset_index() for week, each in drawn.items()}
side_by_side({w: forward[w] for w in (4, 8)}, "From 2013 to 2014: scores, over their 95% intervals")

# %% tags=["remove-input"]
gaps = {}
for week in (4, 8):
    aucs = drawn[week].xs("auc", axis=1, level="metric").drop(columns="Do nothing")
    gaps[week] = intervals(aucs.sub(aucs.pop("Our blend"), axis=0))
plot_panels(
    {f"Week {week}": {"Gap": gap} for week, gap in gaps.items()},
    "On next year's students, every model is behind our blend",
    "Gap in AUC, 95% interval",
    zero=True,
)

# %% [markdown]
# Every model that had more rows than in round one still scores lower. Next year's courses are not
# last year's, and one module is entirely new. Logistic regression suffers most in week 4, at
# {glue:text}`later4_logistic`, and yet is second in week 8. FDPN holds up best of the papers'
# models in week 4, at {glue:text}`later4_fdpn`. Our blend leads in both weeks, though it alone was
# tuned.
#
# One caution: the autumn courses of 2013 had not ended when those of February 2014 began, so their
# results came too late for those students. On October 2014 alone, where this can't matter, the
# blend scores {glue:text}`autumn` in week 4.
#
# ## How early, and how well?
#
# The fast models can have every training row, in every week.

# %%
full = {week: contest(f"week {week}", fast, data, random_splits) for week, data in known.items()}

# %% tags=["remove-input"]
by_week = {
    "Random splits": {week: summary_of(each) for week, each in full.items()},
    "Next year": forward,
}
lines = ["Our blend", "LightGBM", simplest]
curves = {
    name: pd.concat(summaries, names=["week"])
    .reset_index("week")
    .query("metric == 'auc' and model in @lines")
    .sort_values("model", key=lambda models: models.map(lines.index), kind="stable")
    for name, summaries in by_week.items()
}
plot_weeks(curves, "Every fortnight of waiting makes the warning better", "AUC, with its 95% range")

# %% tags=["remove-input"]
side_by_side(
    {week: by_week["Random splits"][week] for week in (4, 8)},
    "Random splits, all training rows: means, over their 95% ranges",
)

# %% [markdown]
# Is that good? The best careful figures that we found for this task are those of a
# [public audit of OULAD](https://github.com/undagie/oulad-early-warning-audit), which uses the same
# days and almost the same students. We quote its best model in each setting, and did not rerun it.
# Before building ours we also set ourselves an aim.

# %% tags=["hide-input"]
marks_to_beat = pd.DataFrame(
    [(0.784, 0.810), (0.832, 0.850), (0.754, 0.780), (0.805, 0.835)],
    pd.MultiIndex.from_product([curves, (4, 8)], names=["Test", "week"]),
    ["Public audit", "Our aim"],
)
reached = pd.concat(curves, names=["Test"]).query("model == 'Our blend'").reset_index("Test")
reached = reached.set_index(["Test", "week"])["mean"].rename("Our blend")
beside = marks_to_beat.join(reached)
table(beside.set_axis([f"{test}, week {week}" for test, week in beside.index]), "AUC")

# %% [markdown]
# We are ahead of the audit in all four settings. We reach our aim on the random splits, and miss it
# a little on next year's students. Notice where the gain comes from. With these columns even
# logistic regression scores {glue:text}`full4_logistic` in week 4, and the blend adds only
# {glue:text}`over4_logistic_mean` to that. The work that paid was in the columns.
#
# ## What does a tutor get?
#
# Suppose that there is time to call one student in ten, and we flag those with the highest risk.

# %% tags=["remove-input"]
found = ["flagged who are at risk", "at risk who are flagged"]
score_table(forward[4].query("metric in @found"), "Week 4 of next year: shares, with 95% intervals")

# %% [markdown]
# Of a hundred students that the blend flags, {glue:text}`hits_ours` go on to fail or withdraw,
# against {glue:text}`hits_nothing` of a hundred picked at random. Most of the other models come
# close to the blend. Logistic regression gets only {glue:text}`hits_logistic`, a weakness that its
# AUC understates.
#
# The tutor still reaches only {glue:text}`reached` of those at risk. A perfect model would reach
# {glue:text}`reachable`, so here the limit is the tutor's time.
#
# ### Can the risks be taken at their word?
#
# A model has good {term}`calibration` if, of the students to whom it gives a risk of 0.7, seven in
# ten do fail or withdraw. We sort the students into tenths by their predicted risk, and count.

# %%
predictions = later[4].predictions.query("model != 'Do nothing'")
plot_calibration(reliability(predictions), "Most risks hold up in week 4 of next year")

# %% tags=["remove-input"]
calibration = calibration_summary(predictions)
same_year = calibration_summary(equal[4].predictions)["calibration error"]
columns = {
    "Error in round one": same_year.drop("Do nothing"),
    "Error next year": calibration["calibration error"],
    "Mean risk next year": calibration["mean predicted"],
}
table(pd.DataFrame(columns, same_year.index.drop("Do nothing")), "The mean gap, in week 4")

# %% [markdown]
# The blend's risks can be read as they stand. It expects a share of {glue:text}`predicted` to be at
# risk, and {glue:text}`observed` are. HybridStackNet's run too high, as one would expect of a model
# trained on balanced classes. And logistic regression's line bends down at the right: the students
# of whom it is surest are not those most at risk, which is what spoiled its list.
#
# ### What does it cost?

# %% tags=["remove-input", "nbval-ignore-output"]
rounds = {"Round one": equal[4], "All of 2013": later[4], "All training rows": full[4]}
seconds = pd.DataFrame(
    {name: each.durations.groupby("model")["fit_seconds"].mean() for name, each in rounds.items()}
).loc[lambda costs: [name for name in everyone if name != "Do nothing"]]
seconds.loc["HybridStackNet", "All of 2013"] = None  # it saw only a sample
quote(1, our_seconds=seconds.loc["Our blend", "All training rows"])
table(seconds, "Seconds on one processor core for one fit, in week 4", digits=1)

# %% [markdown]
# Cost need not decide anything. The blend learns from about {glue:text}`all_rows` rows in
# {glue:text}`our_seconds` seconds, and no fit in the table takes a minute. But on this task the
# slower models buy nothing with their time.
#
# ### What if marks come late?
#
# OULAD says when work was handed in, but not when it was marked. So far a mark has counted from
# the day of submission, which flatters every model. Now each one takes 14 days to arrive.

# %%
alone = {"Our blend": ours}
late = {w: contest(f"week {w}, late marks", alone, known_by(w, 14), random_splits) for w in (4, 8)}


def change(after, before, model="Our blend"):
    """The change in AUC between two experiments on the same splits."""
    differences = after.by_split("auc")[model] - before.by_split("auc")[model]
    return corrected_t_test(differences, before.test_to_train)


# %% tags=["remove-input"]
delay = {week: change(each, full[week]) for week, each in late.items()}
rows = [
    (week, full[week].mean("Our blend", "auc"), each.mean("Our blend", "auc"), delay[week].mean)
    for week, each in late.items()
]
headings_of_delay = ["Week", "Marks at once", "14 days late", "Change"]
table(pd.DataFrame(rows, columns=headings_of_delay), "Our blend's AUC on the random splits")

# %% [markdown]
# A fortnight's delay costs {glue:text}`delay4` of AUC in week 4, when it hides most of the first
# marks, and {glue:text}`delay8` in week 8. In week 4 of these random splits, marking promptly is
# worth more than our blend's lead over logistic regression.
#
# ## Who bears the mistakes?
#
# Call a student flagged when the risk is above one half. There are two ways to be wrong: a student
# at risk is **missed**, or one who goes on to pass gets a **false alarm**. We count both by gender,
# disability, age and the deprivation of the student's home area, with those four columns as inputs
# and without them.

# %%
personal = ["gender", "disability", "age_band", "imd_band"]
blind = contest("week 4, blind", alone, known[4].drop(columns=personal), random_splits)

# %% tags=["hide-input"]
learner = known[4][personal].astype("str")
percentile = pd.to_numeric(learner["imd_band"].str.extract(r"^(\d+)")[0])
areas = ["Most deprived 30%", "Middle 40%", "Least deprived 30%"]
traits = pd.DataFrame(
    {
        "gender": learner["gender"].map({"F": "Women", "M": "Men"}),
        "disability": learner["disability"].map({"Y": "Disability", "N": "No disability"}),
        "age": (learner["age_band"] == "0-35").map(
            {True: "Aged under 35", False: "Aged 35 or more"}
        ),
        "area": pd.cut(percentile, [0, 30, 70, 100], right=False, labels=areas),
    }
)
groups = ["Women", "Men", "Disability", "No disability", "Aged under 35", "Aged 35 or more", *areas]
rates = {
    name: error_rates(each.predictions.query("model == 'Our blend'"), traits)
    for name, each in {"With the four columns": full[4], "Without them": blind}.items()
}
panels = {
    rate: {name: column_ranges(each[rate][groups]) for name, each in rates.items()}
    for rate in ("Missed", "False alarms")
}
title = "In week 4, groups that are missed less get more false alarms"
plot_panels(panels, title, "Share, with its 95% range", shared=False)

# %% tags=["remove-cell"]
words = ["women", "men", "disabled", "others", "young", "old", "deprived", "middle", "well_off"]
short = dict(zip(groups, words, strict=True))
for prefix, experiment, each in zip(("", "blind_"), (full[4], blind), rates.values(), strict=True):
    for (rate, group), values in each.items():
        run.record(experiment.name, "Our blend", f"{rate}: {group}", values)
        quote(**{f"{prefix}{rate.split()[-1].lower()}_{short[group]}": f"{values.mean():.0%}"})
for group in groups:
    share = at_risk[traits.index][(traits == group).any(axis=1)].mean()
    quote(**{f"risk_{short[group]}": f"{share:.0%}"})

# %% [markdown]
# The mistakes are not shared equally. In the most deprived areas {glue:text}`alarms_deprived` of
# those who will pass get a false alarm, against {glue:text}`alarms_well_off` in the least deprived.
# The misses run the other way, at {glue:text}`missed_deprived` and {glue:text}`missed_well_off`.
# Disability shows the same pattern. This follows in part from the groups' different shares at risk
# ({glue:text}`risk_deprived` and {glue:text}`risk_well_off`): honest risks with one threshold flag
# more of the group that is more at risk.
#
# Dropping the four columns costs only {glue:text}`blind_cost` of AUC. It narrows the gaps for
# disability and deprivation, partly by missing more of those students. It does nothing for gender:
# women at risk are missed {glue:text}`missed_women` of the time and men {glue:text}`missed_men`, or
# {glue:text}`blind_missed_women` and {glue:text}`blind_missed_men` without the columns. Other
# columns probably carry the same information. Which mistake is worse depends on what a flag brings,
# an offer of help or a label, and no metric settles that.
#
# ## What to take away
#
# - Use a blend of plain learners (`RiskBlend`), since no single one was best everywhere. Spend the
#   rest of your effort on the columns, and on prompt marking.
# - Test on next year. A random split flattered every model, and hid logistic regression's weakness.
# - Count the mistakes by group, whether or not the model is told the groups.
#
# ## Exercises
#
# ```{exercise}
# :label: early-warning-course
# A tutor ranks the students of one course, but our AUC also earns credit for knowing which
# courses are hard. Score each {term}`presentation` of 2014 by itself. How much is left?
# ```
#
# ```{solution-start} early-warning-course
# :class: dropdown
# ```

# %%
tested = later[4].predictions.query("model == 'Our blend'")
about = university.records.loc[known[4].index[tested["row"]]].set_axis(tested.index)
by_course = score(tested.assign(course=about["course"]), ["auc"], by=["course"])["value"]
print(
    f"From {by_course.min():.3f} to {by_course.max():.3f}, with a mean of {by_course.mean():.3f}."
)

# %% [markdown]
# Most of it, on average, so the model mainly tells students apart and not courses. But the spread
# is wide. On some courses a tutor would get a much weaker list than the headline promises.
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
    kept = tested[about["final_result"].isin([outcome, "Pass", "Distinction"])]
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
# happens to LightGBM's AUC in week 4, and why could no school have it?
# ```
#
# ```{solution-start} early-warning-leak
# :class: dropdown
# ```

# %%
attempts = university.enrolments.groupby(["id_student", "code_module"]).transform("size")
leaky = known[4].assign(attempts=attempts)
leak = contest("week 4, leak", {"LightGBM": fast["LightGBM"]}, leaky, random_splits)
print(f"The AUC changes by {change(leak, full[4], 'LightGBM').mean:+.3f}.")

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
words = ["stack", "rbe", "cnn", "fdpn", "dkbne", "logistic", "lightgbm", "nothing", "ours"]
keys = dict(zip(everyone, words, strict=True))
for week in weeks:
    for prefix, experiments in {"equal": equal, "later": later, "full": full, "late": late}.items():
        aucs = experiments[week].by_split("auc").mean() if week in experiments else {}
        quote(**{f"{prefix}{week}_{keys[model]}": value for model, value in dict(aucs).items()})
for week in (4, 8):
    quote(**{f"lead{week}_{keys[model]}": value for model, value in leads[week]["mean"].items()})
    quote(**{f"gap{week}_{keys[model]}": -value for model, value in gaps[week]["mean"].items()})
    for rival in ("LightGBM", simplest):
        lead = full[week].compare("Our blend", rival, "auc")
        quote(**{f"over{week}_{keys[rival]}_{end}": getattr(lead, end) for end in lead._fields[:3]})
    quote(**{f"delay{week}": -delay[week].mean})
for week, summary in forward.items():
    for row in summary.query("metric in @two").itertuples():
        for end in ("low", "high"):
            name = f"{row.metric}, {end} end"
            run.record(later[week].name, row.model, name, getattr(row, end))
tutor = forward[4].set_index(["metric", "model"])["mean"]
for model in tutor[found[0]].index:
    quote(0, **{f"hits_{keys[model]}": 100 * tutor[found[0], model]})
autumn = tested[about["code_presentation"] == "2014J"]
quote(
    sample=sample,
    repeats=len(full[4].splits),
    columns=known[4].shape[1],
    last_year=round(len(later[4].splits[0].train), -2),
    all_rows=round(len(full[4].splits[0].train), -2),
    newcomers=len(tested),
    reached=f"{tutor[found[1], 'Our blend']:.0%}",
    reachable=f"{0.1 / tested['truth'].mean():.0%}",
    observed=tested["truth"].mean(),
    predicted=tested["p_True"].mean(),
    autumn=score(autumn, ["auc"])["value"].item(),
    blind=blind.mean("Our blend", "auc"),
    blind_cost=-change(blind, full[4]).mean,
)

# %% tags=["remove-cell"]
order = equal[4].by_split("auc").mean().drop("Do nothing").sort_values(ascending=False).index
sampled = {week: summary_of(each) for week, each in equal.items()}
panels = {
    f"Week {week}": {
        name: summaries[week].query("metric == 'auc'").set_index("model").reindex(order)
        for name, summaries in {
            f"Random splits, {sample:,} training rows": sampled,
            "Trained on 2013, tested on 2014": forward,
        }.items()
    }
    for week in (4, 8)
}
title = "Who will fail or withdraw? Eight models on one task"
quote(headline=plot_panels(panels, title, "AUC, with its 95% range"))
results = run.finish()
