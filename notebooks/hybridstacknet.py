# %% [markdown]
# # HybridStackNet: 99% on a label that is a rule
#
# A paper in *Scientific Reports* {cite}`hybridstacknet` stacks a random forest and a support vector
# machine, and sorts 500 physical education pupils into three levels with an accuracy of
# {glue:text}`claimed`. Its four baselines come back almost exactly, while the stack gives us
# {glue:text}`stack` as described, and {glue:text}`no_smote` with two settings changed. But the
# label turns out to be a formula of three of the inputs, and without them the stack scores
# {glue:text}`corrected`, no better than guessing.
#
# {glue}`headline`

# %% tags=["parameters"]
scale = "paper"  # paper, quick or smoke
seed = 0  # decides every split and every model's random draws
repeats = 20  # how many times the five-fold cross-validation is repeated
top_features = 15  # how many features the forest's ranking keeps

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from imblearn.pipeline import make_pipeline
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.feature_selection import SelectFromModel
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from edubook.claims import arithmetic
from edubook.datasets import pe
from edubook.display.figures.classification import plot_classes, plot_confusions, plot_roc
from edubook.display.figures.diagram import plot_diagram, plot_rule
from edubook.display.figures.explanations import plot_dependence, plot_local_weights
from edubook.display.figures.ranges import plot_claims, plot_ladder, plot_ranges
from edubook.display.page import quote
from edubook.display.tables import (
    assumption_table,
    score_table,
    table,
    verdict_counts,
    verdict_table,
)
from edubook.evaluation.curves import confusion_counts, roc_curves
from edubook.evaluation.explanations import lime_weights, partial_dependence
from edubook.evaluation.inspectors import keep_first_folds
from edubook.evaluation.statistics import column_ranges
from edubook.models.baselines import LabelEncoding, yardsticks
from edubook.models.forest import Forest
from edubook.models.grid_search import NestedSearch, ThinSMOTE
from edubook.models.hybridstacknet import HybridStackNet, Layout
from edubook.run import Run

run = Run("hybridstacknet", scale=scale, seed=seed, repeats=repeats, top_features=top_features)
run.require(1 <= top_features <= 18, f"top_features must be from 1 to 18, not {top_features}.")
run.banner()

# %% [markdown]
# ## The paper's idea
#
# Can a teacher tell from fitness tests, attendance and grades who is doing well in physical
# education? The paper's answer is **stacking**: train two different classifiers, and let a third
# learn how far to trust each.

# %% tags=["remove-input"]
plot_diagram(
    [
        ["A pupil's record: 18 columns"],
        ["Encode, standardise, keep the top features,\nand balance the classes with SMOTE"],
        ["Random forest\n3 probabilities", "Support vector machine\n3 probabilities"],
        ["Logistic regression"],
        ["Low, Average or High"],
    ],
    "Two base learners feed one meta-learner",
)

# %% [markdown]
# The forest and the support vector machine (SVM) each give a probability for every class. Joined
# into one vector $\mathbf z$, these are all that the *meta-learner*, a logistic regression, sees:
#
# $$
# \mathbf z = [\,h_\text{forest}(\mathbf x),\; h_\text{SVM}(\mathbf x)\,]
# $$
#
# $$
# P(y = c \mid \mathbf z) =
# \frac{\exp(\boldsymbol\theta_c^\top \mathbf z)}{\sum_j \exp(\boldsymbol\theta_j^\top \mathbf z)}
# $$
#
# A forest is almost always right about the rows that it was trained on, so a meta-learner that
# watched it there would trust it blindly. It is trained on {term}`out-of-fold` outputs instead:
# each row's $\mathbf z$ comes from base learners that never saw that row.
#
# ## The data
#
# The file is a public [Kaggle dataset](../book/datasets.md). We leave out the row number and
# predict `Performance`.

# %%
pupils = pe.load(simulated=run.simulated)
data = pupils.drop(columns=["ID", "Performance"])
target = pupils["Performance"].str.removesuffix(" Performer")
attendance, overall = "Attendance_Rate", "Overall_PE_Performance_Score"
motivation, order = "Motivation_Level", ["Low", "Average", "High"]
plot_classes(
    data[[attendance, overall]], target, order, "Two columns already pull the classes apart"
)

# %% tags=["remove-cell"]
quote(rare=(target == "High").sum(), youngest=data["Age"].min(), oldest=data["Age"].max())

# %% [markdown]
# Only {glue:text}`rare` pupils are High performers, so a test fold holds two or three of them. The
# paper speaks of higher education, but the ages in the file run from {glue:text}`youngest` to
# {glue:text}`oldest`.
#
# ## The model
#
# Four steps come before any classifier. Words become numbers, numbers become z-scores, a forest
# ranks the features, and {term}`SMOTE` invents pupils between real ones until the classes are
# equally large. All four learn from the rows that they are given, so they must only ever be given
# training rows.

# %%
forest = Forest(n_estimators=run.sized(100, smoke=8))
selection = SelectFromModel(forest, max_features=top_features, threshold=-np.inf)
preprocessing = make_pipeline(LabelEncoding(), StandardScaler(), selection, ThinSMOTE())

# %% [markdown]
# The paper tunes each learner by a grid search that is *nested*: the training rows are split five
# ways again, so the test rows have no say in the settings. That makes the rare class thin. Of its
# 12 pupils, an outer training fold keeps 9 or 10, and an inner one 7 or 8. SMOTE needs a pupil and
# five neighbours, so this is just enough. With fewer, `ThinSMOTE` takes fewer neighbours and the
# search takes fewer folds.

# %%
depths = {"max_depth": [None, 5, 10]}
bases = {
    "Random forest": (forest, depths),
    "SVM": (SVC(), [{"kernel": ["rbf"], "C": [1, 10]}, {"kernel": ["linear"], "C": [0.1, 1]}]),
}
rivals = {
    "Decision tree": (DecisionTreeClassifier(), depths),
    "KNN": (KNeighborsClassifier(), {"n_neighbors": [3, 5, 7]}),
    "Gradient boosting": (GradientBoostingClassifier(n_estimators=forest.n_estimators), {}),
    "XGBoost": (XGBClassifier(n_estimators=forest.n_estimators, n_jobs=1), {}),
    "MLP": (MLPClassifier(), {}),
}

# %% [markdown]
# One fit of `HybridStackNet` trains all of these, tunes those with a grid, and stacks the two base
# learners. The paper's ablations are other layouts over the same learners, so they cost almost
# nothing. So does a second reading of the paper: its equation 11 hands the meta-learner two class
# labels, where its prose speaks of probabilities.

# %%
variants = {
    "Stack on hard labels": Layout(on="labels"),
    "Forest stacked alone": Layout(["Random forest"]),
    "SVM stacked alone": Layout(["SVM"]),
}
study = HybridStackNet(NestedSearch(preprocessing, bases | rivals), variants=variants)

# %% [markdown]
# ## Do the numbers come back?
#
# The paper reports the mean of one five-fold cross-validation. Another shuffle would give another
# mean, so we repeat it {glue:text}`repeats` times and give the range in which one more such mean
# would fall. A baseline that always answers the commonest class, and LightGBM with its default
# settings, run beside it.

# %%
splits = run.repeated(StratifiedKFold(5, shuffle=True), repeats, quick=5, smoke=1)
eight = ["accuracy", "f1_weighted", "auc", "precision_weighted", "recall_weighted"]
eight += ["jaccard_weighted", "kappa", "hamming_loss"]
models, keep = {"HybridStackNet": study} | yardsticks(), {"HybridStackNet": keep_first_folds}
described = run.evaluate(
    "as described", models, data, target, splits, metrics=[*eight, "auc_micro"], inspect=keep
)
score_table(described.summary.query("metric in @eight[:3]"), "Means, over their 95% ranges")

# %% tags=["remove-input"]
score_table(described.summary.query("metric in @eight[3:]"), "The other five metrics", fold=True)

# %% [markdown]
# The paper's baselines come back well: {glue:text}`tree` for the tree, {glue:text}`forest` for the
# forest, {glue:text}`svm` for the SVM and {glue:text}`knn` for nearest neighbours (KNN). That
# suggests that we have the same data, and much the same preprocessing. The stack does not come
# back. Our five-fold means range from {glue:text}`stack_low` to {glue:text}`stack_high`, and on
# hard labels the mean is {glue:text}`hard_labels`.
#
# When a replication falls short, the first suspect is the replication. So we looked for settings
# that do reach the claim, and found one: leave out SMOTE, and let each tree try every feature at
# every split. This is not the paper's protocol, and we found it knowing what we were looking for.
# Yet the notes below show how closely it gives the paper's other scores too, so the claimed figures
# are well within this model's reach.

# %%
greedy = Forest(n_estimators=forest.n_estimators, max_features=None)
search = NestedSearch(preprocessing[:-1], bases | {"Random forest": (greedy, depths)})
unbalanced = run.evaluate(
    "no SMOTE", {"HybridStackNet": HybridStackNet(search)}, data, target, splits, metrics=eight
)
verdict_table(
    run.verdicts(so_far=True), "The paper's headline figures", matching="^HybridStackNet:.*Abstract"
)

# %% [markdown]
# ### Is the stack better than its parts?
#
# The models were tested on the same folds, so we can subtract their accuracies fold by fold. A
# difference whose range crosses zero could be luck.

# %%
others = [*bases, *rivals, *variants]
leads = pd.DataFrame([described.compare("HybridStackNet", m, "accuracy") for m in others], others)
title = "The stack is ahead of the SVM, KNN and MLP, and of no tree-based model"
plot_ranges(leads.sort_values("mean"), title, "The stack's lead in accuracy", zero=True)

# %% [markdown]
# The stack is far ahead of the models that measure distances, as the paper says. But we can't tell
# it from the forest inside it, so the {term}`ablation` shows no gain from adding the SVM or the
# meta-learner. Gradient boosting ({glue:text}`boosting`) and XGBoost are ahead of it, untuned.
#
# ### Which pupils are misjudged?

# %%
counts = confusion_counts(described.predictions)
five = ["HybridStackNet", "Random forest", "Decision tree", "SVM", "KNN"]
matrices = {model: counts.loc[model].groupby("truth").mean().loc[order, order] for model in five}
plot_confusions(matrices, "Pupils in an average test fold: the rare class is the hard one")

# %% tags=["remove-cell"]
for (model, truth), rows in counts.loc[five].groupby(["model", "truth"]):
    for answer in order:
        run.record("confusion", model, f"{truth} called {answer}", rows[answer])
high = matrices["HybridStackNet"].loc["High"]
quote(high_found=f"{high['High'] / high.sum():.0%}")

# %% [markdown]
# The stack finds {glue:text}`high_found` of the High performers, which barely shows in its
# accuracy because they are so few.
#
# The paper's matrices name the rare class *Medium*. Label encoding numbers the classes
# alphabetically (Average, High, Low), and reading those numbers as Low, Medium, High would give
# just the matrices that it describes. We match its classes to ours by their sizes.

# %%
curves = roc_curves(described.predictions)
plot_roc(curves[five], "The tree-based models separate the classes almost perfectly")

# %% [markdown]
# ### What does the model respond to?
#
# The paper opens up one fitted model in three ways. We do the same for the first fold of every
# repeat, to see which findings stay put. First comes the forest's own ranking of the features.

# %%
fits = [kept for kept in described.inspections["HybridStackNet"] if kept]
importances = pd.DataFrame(model.importances() for model, _ in fits)
importances = importances.reindex(columns=data.columns).fillna(0)
top_ten = column_ranges(importances).nlargest(10, "mean")
plot_ranges(top_ten, "Three features lead the ranking", "Share of the forest's importance")

# %% tags=["remove-cell"]
leading = [attendance, overall, motivation]
flat = ["Improvement_Rate", "Speed_Agility_Score", "Health_Fitness_Knowledge_Score"]
rest = [*flat, "Flexibility_Score", "BMI", "Endurance_Score", "Skills_Score"]
selectors = pd.DataFrame(
    [model.search_.steps_[-1].estimator_.feature_importances_ for model, _ in fits],
    columns=data.columns,
)
for source, shares in {"Random forest": importances, "Selecting forest": selectors}.items():
    ranks = shares.rank(axis=1, ascending=False)
    findings = dict(shares[leading + rest]) | {
        "top three": ranks[leading].max(axis=1) == 3,
        "top three in order": (ranks[leading] == [1, 2, 3]).all(axis=1),
        "attendance above a quarter": shares[attendance] > 0.25,
        "rest of the top ten": ranks[rest].max(axis=1) == 10,
    }
    for name, values in findings.items():
        run.record("importance", source, name, values)

# %% [markdown]
# These are the paper's three, though it puts attendance first. We get its order, and its shares
# for the other two, from the forest that selects the features, which sees the rows before SMOTE.
#
# Next, **partial dependence**: give every test pupil the same value of one feature, and average
# the predicted probabilities. We draw the paper's six features, in their own units.

# %% tags=["hide-input"]
grids = {name: np.linspace(*data[name].quantile([0.02, 0.98]), 25) for name in leading[:2] + flat}
grids[motivation] = ["High", "Low", "Medium"]  # in the order of their codes
dependence = {
    name: pd.concat(
        [partial_dependence(model, test.data, name, grids[name]) for model, test in fits],
        keys=range(len(fits)),
    )
    for name in leading + flat
}
means = {name: curve.groupby(name).mean()[order] for name, curve in dependence.items()}
plot_dependence(means, "The predictions move in steps with three features, and ignore the others")

# %% tags=["remove-cell"]
for name in (attendance, overall):
    z_scores = (grids[name] - data[name].mean()) / data[name].std()
    midpoints = (z_scores[1:] + z_scores[:-1]) / 2
    for label in ("Low", "High"):
        steps = np.abs(np.diff(dependence[name][label].unstack()))
        run.record("dependence", label, name, midpoints[steps.argmax(axis=1)])
swings = pd.DataFrame(
    {name: c.groupby(level=0).agg(np.ptp).max(axis=1) for name, c in dependence.items()}
)
is_flatter = swings[flat].max(axis=1) < swings[leading].min(axis=1)
run.record("dependence", "HybridStackNet", "others are flatter", is_flatter)
by_code = {label: dependence[motivation][label].unstack().to_numpy() for label in order}
run.record("dependence", "Low", "peaks at the middle code", by_code["Low"].argmax(axis=1) == 1)
run.record(
    "dependence", "Average", "dips at the middle code", by_code["Average"].argmin(axis=1) == 1
)
run.record("dependence", "High", "falls over the codes", (np.diff(by_code["High"]) < 0).all(axis=1))

# %% [markdown]
# The paper finds a peak and a V in the curves for motivation, and so do we. It takes the middle of
# that axis to be moderate motivation. With alphabetical codes the middle is *Low*, and the finding
# is a plain one: pupils with low motivation are called Low performers.
#
# Last, **LIME** explains a single prediction. It scatters made-up pupils around a real one, and
# fits a linear model to the stack's answers. The scatter is random, so we ask with ten seeds about
# the test pupils of whom the first model is surest. The conditions are in z-scores, and for
# motivation the lowest of them is High.

# %%
model, test = fits[0]
rows, chances = model.search_.prepare(test.data), model.predict_proba(test.data)
seeds = range(seed, seed + run.sized(10, smoke=1))
weights = {}
for label in ("Low", "High"):
    code = list(model.classes_).index(label)
    surest = rows[chances[:, code].argmax()]
    weights[label] = lime_weights(model.stack_.learner, model.search_.table_, surest, code, seeds)

cases = {f"Why {label}?": column_ranges(each).head(6) for label, each in weights.items()}
plot_local_weights(cases, "LIME's leading conditions barely move from seed to seed")

# %% tags=["remove-cell"]
prepared = [model.search_.table_.reindex(columns=[attendance, overall]) for model, _ in fits]
for name in (attendance, overall):
    for edge, share in {"lower": 0.25, "middle": 0.5, "upper": 0.75}.items():
        run.record("LIME", name, edge, [rows[name].quantile(share) for rows in prepared])
for label, each in weights.items():
    is_leading = each.abs().rank(axis=1, ascending=False) <= 3
    quote(**{f"lime_{label.lower()}": is_leading.any().sum()})

# %% [markdown]
# LIME is stable here: over the ten seeds, only {glue:text}`lime_low` conditions ever take the Low
# performer's first three places, and {glue:text}`lime_high` the High performer's. Poor attendance
# and a poor score make the first pupil Low, in spite of high motivation. For the second,
# flexibility is among the three. LIME explains the model, and a model that has seen so few High
# performers picks up their accidents too.
#
# ## Do they mean what they seem to?
#
# Steps that sharp are not how children behave. The paper calls the label a composite of physical
# and academic performance, so perhaps it was *computed*. A very small tree can tell us. We fit it
# to all the rows, because we want to describe the file rather than predict.

# %%
columns = pd.get_dummies(data, prefix_sep="=")
rule = DecisionTreeClassifier(max_leaf_nodes=7, random_state=seed).fit(columns, target)
plot_rule(rule, f"A tree with seven leaves gives {rule.score(columns, target):.0%} of the labels")

# %% [markdown]
# The thresholds are all but round numbers. A pupil is Low with attendance under 80, an overall
# score under 60 or low motivation; High with attendance over 90, a score over 80 and high
# motivation; and Average otherwise. The models have been learning a formula whose inputs they were
# handed.
#
# So we climb down a {term}`ladder`. The paper already keeps its preprocessing inside the folds, and
# each pupil has one row, so neither of the usual leaks needs correcting. The first correction
# removes the two marks that exist only when the term is over. The second also removes the rule's
# other two inputs.

# %%
late = [overall, "Final_Grade"]
dropped = {"without final marks": late, "without the rule": [*late, attendance, motivation]}
for rung, names in dropped.items():
    kept = data.drop(columns=names)
    selection = SelectFromModel(
        forest, max_features=min(top_features, kept.shape[1]), threshold=-np.inf
    )
    steps = make_pipeline(LabelEncoding(), StandardScaler(), selection, ThinSMOTE())
    models = {"HybridStackNet": HybridStackNet(NestedSearch(steps, bases))} | yardsticks()
    last_rung = run.evaluate(rung, models, kept, target, splits, metrics=eight[:3])

# %% tags=["remove-input"]
plot_ladder(
    run.summary,
    {
        "As described": "as described",
        "Without the overall score and the final grade": "without final marks",
        "Also without attendance and motivation": "without the rule",
    },
    ["HybridStackNet", "LightGBM", "Do nothing"],
    "accuracy",
    "Without the rule's inputs, nothing is left to predict from",
    claimed=float(run.ledger.claim(run.ledger.headline).number),
)

# %% [markdown]
# Without the final marks the stack still scores {glue:text}`early`, because two of the rule's three
# inputs remain. Without all three it scores {glue:text}`corrected` and LightGBM
# {glue:text}`corrected_lightgbm`, where always giving the same answer scores {glue:text}`nothing`.
# Neither finds anything in the fitness tests, last term's grade or the rest. The high scores are
# real, but a teacher who has these three columns can work out the label with no model.
#
# ## Do the paper's numbers agree with each other?
#
# These [checks](../book/arithmetic.md) need no training, only the figures as printed.

# %%
printed = {name: run.ledger.printed("as described", "HybridStackNet", name) for name in eight}
diagonal = [run.ledger.printed("confusion", "HybridStackNet", f"{c} called {c}") for c in order]
sizes = [245, 243, 12]  # the classes of the real file
checks = [
    arithmetic.whole_rows(printed["accuracy"], rows=500, folds=5),
    arithmetic.hamming_agrees(printed["accuracy"], printed["hamming_loss"]),
    arithmetic.weighted_recall_agrees(printed["recall_weighted"], printed["accuracy"]),
    arithmetic.macro_recall_agrees(printed["recall_weighted"], diagonal, sizes, folds=5),
]
table(arithmetic.as_table(checks))

# %% [markdown]
# They do. The accuracy is a whole number of mistakes, and the recall is the weighted one that the
# text names rather than the plain mean that its equation shows. One sentence slips: it calls the
# stack's AUC of 0.9942 the highest, beside the forest's 0.9953.
#
# ## Every claim, and what we had to assume

# %% tags=["remove-input"]
verdicts = run.finish().verdicts
verdict_counts(verdicts)

# %% tags=["remove-input"]
verdict_table(verdicts, "Every claim")

# %% tags=["remove-input"]
assumption_table(run.ledger.assumptions)

# %% tags=["remove-input"]
verdict_table(verdicts.query("verdict == 'not testable'"), "What we could not test")

# %% tags=["remove-cell"]
accuracy = {model: described.mean(model, "accuracy") for model in described.summary["model"]}
stack = described.range("HybridStackNet", "accuracy")
quote(
    claimed=printed["accuracy"],
    repeats=len(fits),
    stack=stack.mean,
    stack_low=stack.low,
    stack_high=stack.high,
    hard_labels=accuracy["Stack on hard labels"],
    forest=accuracy["Random forest"],
    tree=accuracy["Decision tree"],
    svm=accuracy["SVM"],
    knn=accuracy["KNN"],
    boosting=accuracy["Gradient boosting"],
    lightgbm=accuracy["LightGBM"],
    no_smote=unbalanced.mean("HybridStackNet", "accuracy"),
    early=run.mean("without final marks", "HybridStackNet", "accuracy"),
    corrected=last_rung.mean("HybridStackNet", "accuracy"),
    corrected_lightgbm=last_rung.mean("LightGBM", "accuracy"),
    nothing=last_rung.mean("Do nothing", "accuracy"),
    headline=plot_claims(
        verdicts,
        {model: f"{model}: accuracy" for model in five},
        "Accuracy as claimed, and as we found it",
        "Accuracy, as the mean of five folds",
    ),
)

# %% [markdown]
# ## What to take away
#
# - A careful protocol can't rescue a label that is computed from the inputs. Before you trust a
#   near-perfect score, fit a tiny tree and read it.
# - Compare an ensemble with its best member on the same folds, and look at the range of the
#   difference.
# - Label encoding is alphabetical. Check the order before you name a row or read an axis.
#
# ## Exercises
#
# ```{exercise}
# :label: hybridstacknet-rule
# Write the rule down as code, with round thresholds and no training. How many labels does it miss?
# ```
#
# ```{solution-start} hybridstacknet-rule
# :class: dropdown
# ```

# %%
is_low = (data[attendance] < 80) | (data[overall] < 60) | (data[motivation] == "Low")
is_high = (data[attendance] > 90) & (data[overall] > 80) & (data[motivation] == "High")
by_hand = np.select([is_low, is_high], ["Low", "High"], "Average")
print(f"The rule misses {(by_hand != target).sum()} of {len(target)} labels.")

# %% [markdown]
# A fitted tree has to guess where in the gap between two pupils a threshold lies, which is why it
# misses a few test rows and this rule does not.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: hybridstacknet-smote
# Does SMOTE help a single decision tree here? Compare one with it and one without.
# ```
#
# ```{solution-start} hybridstacknet-smote
# :class: dropdown
# ```

# %%
trees = {
    "With SMOTE": make_pipeline(
        LabelEncoding(), StandardScaler(), ThinSMOTE(), DecisionTreeClassifier()
    ),
    "Without": make_pipeline(LabelEncoding(), DecisionTreeClassifier()),
}
score_table(run.evaluate("one tree", trees, data, target, splits).summary)

# %% [markdown]
# SMOTE draws a line between two pupils of a class, and puts a new one on it. Low is an *either-or*
# class: halfway between a pupil with poor attendance and one with a poor score there may be an
# Average pupil, now labelled Low. It also blurs the codes of motivation into fractions.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: hybridstacknet-leak
# The paper is careful to run SMOTE inside each fold. Suppose that it had not been. Resample the
# last rung's data first, cross-validate afterwards, and explain the score.
# ```
#
# ```{solution-start} hybridstacknet-leak
# :class: dropdown
# ```

# %%
scaled = make_pipeline(LabelEncoding(), StandardScaler()).fit_transform(kept)
rows, labels = ThinSMOTE(random_state=seed).fit_resample(scaled, target)
models = {"Random forest": forest, "Do nothing": yardsticks()["Do nothing"]}
score_table(run.evaluate("SMOTE before the split", models, rows, labels, splits).summary)

# %% [markdown]
# These columns say next to nothing about the label, yet the forest is far ahead of the baseline. A
# third of the rows are now blends of the same few High performers, so the test folds are full of
# near-copies of training rows.
#
# ```{solution-end}
# ```
#
# ## Rerun it
#
# ```console
# $ edubook run hybridstacknet --scale quick -p seed 7
# ```
