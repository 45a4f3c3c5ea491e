# %% [markdown] tags=["finding"]
# # HybridStackNet: 99% on a label that is a rule
#
# A paper in *Scientific Reports* {cite}`hybridstacknet` stacks a random forest and a support vector
# machine, and sorts 500 physical education pupils into three levels with an accuracy of
# {glue:text}`claimed / HybridStackNet accuracy`. Its four baselines come back almost exactly, while
# the stack as described gives us {glue:text}`as described / HybridStackNet / accuracy`. We tried
# {glue:text}`readings / count` ways of reading the paper. The {glue:text}`readings / reaching` that
# reach the claim either leave out its oversampling of the rare class, or let that leak into the
# test rows.
#
# The label, though, turns out to be a formula of three of the inputs. Without those three and the
# final grade, the stack scores {glue:text}`without four columns / HybridStackNet / accuracy`, no
# better than always giving the same answer.
#
# {glue}`headline`

# %% [markdown] tags=["worksheet", "remove-cell"]
# # HybridStackNet: can a model grade pupils with 99% accuracy?
#
# A paper in *Scientific Reports* stacks a random forest and a support vector machine, and sorts 500
# physical education pupils into three levels with an accuracy of
# {glue:text}`claimed / HybridStackNet accuracy`. You will build its model and rerun its test. Does
# the number come back? And if it does, should a school use the model?

# %% tags=["parameters"]
scale = "paper"  # paper, quick or smoke
seed = 0  # decides every split and every model's random draws
repeats = 20  # how many times the five-fold cross-validation is repeated
top_features = 15  # how many features the forest's ranking keeps

# %%
from edubook.run import Run

run = Run("hybridstacknet", scale=scale, seed=seed, repeats=repeats, top_features=top_features)
run.require(1 <= top_features <= 18, f"top_features must be from 1 to 18, not {top_features}.")
run.banner()

# %% [markdown]
# ## The paper's idea
#
# Can a teacher tell from fitness tests, attendance and grades who is doing well in physical
# education? The paper's answer is **stacking**: train two different classifiers, the *base
# learners*, and let a third, the *meta-learner*, learn how far to trust each.

# %% tags=["remove-input"]
from edubook.display.figures.diagram import plot_diagram

steps_in_words = [
    ["A pupil's record: 18 columns"],
    ["Encode, standardise, keep the top features,\nand balance the classes with SMOTE"],
    ["Random forest\n3 probabilities", "Support vector machine\n3 probabilities"],
    ["Logistic regression"],
    ["Low, Average or High"],
]
plot_diagram(steps_in_words, "Two base learners feed one meta-learner")

# %% [markdown]
# ## The data
#
# The file is a public [Kaggle dataset](../book/datasets.md). A *task* says which of its columns are
# known, which is to be predicted, and how a model is tested. Here that is five-fold
# cross-validation, with each class spread evenly over the folds.

# %%
from edubook.display.page import quote, show_source
from edubook.tasks import hybridstacknet

show_source(hybridstacknet.task)

# %% [markdown]
# We load it, and look at where the three classes lie in two of the columns.

# %%
from edubook.display.figures.classification import plot_classes

task = hybridstacknet.task(run.simulated)
data, target, classes = task.data, task.target, ["Low", "Average", "High"]
attendance, overall = "Attendance_Rate", "Overall_PE_Performance_Score"
quote(rare=(target == "High").sum(), youngest=data["Age"].min(), oldest=data["Age"].max())
title = "Two columns already pull the classes apart"
plot_classes(data[[attendance, overall]], target, classes, title)

# %% [markdown]
# Only {glue:text}`rare` pupils are High performers, so a test fold holds two or three of them. The
# paper speaks of higher education, but the ages in the file run from {glue:text}`youngest` to
# {glue:text}`oldest`.
#
# ## The model
#
# Four steps come before any classifier. *Label encoding* replaces each word by a whole number, and
# numbers become {term}`z-scores <z-score>`. A forest then ranks the features, and the best are
# kept. Last, {term}`SMOTE` *oversamples* the smaller classes: it invents pupils between real ones
# until all the classes are equally large. All four learn from the rows that they are given, so they
# must only ever be given training rows. Anything else is *data leakage*.

# %% tags=["model"]
from edubook.models.hybridstacknet import base_learners, preprocessing

show_source(preprocessing, base_learners)

# %% [markdown]
# `Forest` is scikit-learn's random forest, made faster, and `SVC` is its support vector machine
# (SVM). The paper tunes each by a *grid search*, which tries every listed setting and keeps the
# best. The search is *nested*: the training rows are split five ways again, so the test rows have
# no say in the settings.
#
# That leaves very few High performers to learn from. Of the 12, an outer training fold keeps 9 or
# 10, and an inner one 7 or 8. SMOTE needs a pupil and five neighbours, so this is just enough.
# Where a class is smaller still, our `ThinSMOTE` takes fewer neighbours.
#
# For a pupil $\mathbf x$, the forest and the SVM each give a probability $h(\mathbf x)$ for every
# class. Joined into one vector $\mathbf z$, these are all that the meta-learner sees. It is a
# logistic regression, with learned weights $\boldsymbol\theta_c$ for each class $c$:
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
# In code, `meta_features` is the first equation, and `predict_proba` the second.

# %%
from edubook.models.hybridstacknet import HybridStackNet, Layout, Stack

show_source(Layout, Stack.predict_proba)

# %% [markdown]
# A forest is almost always right about the rows that it was trained on, so a meta-learner that
# watched it there would trust it blindly. It is trained on {term}`out-of-fold` outputs instead:
# each row's $\mathbf z$ comes from base learners that never saw that row.

# %%
show_source(HybridStackNet.fit, HybridStackNet.out_of_fold, HybridStackNet.fit_meta_learner)

# %% [markdown]
# The paper sets its stack against five more models: a decision tree, nearest neighbours (KNN), two
# kinds of boosted trees, and a small neural network (a multilayer perceptron, or MLP). Each comes
# with its grid, which is empty if it is not tuned.

# %%
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

trees = run.sized(100, smoke=8)
rivals = {
    "Decision tree": (DecisionTreeClassifier(), {"max_depth": [None, 5, 10]}),
    "KNN": (KNeighborsClassifier(), {"n_neighbors": [3, 5, 7]}),
    "Gradient boosting": (GradientBoostingClassifier(n_estimators=trees), {}),
    "XGBoost": (XGBClassifier(n_estimators=trees, n_jobs=1), {}),
    "MLP": (MLPClassifier(), {}),
}

# %% [markdown]
# One fit trains all of these on the same prepared rows, and stacks the two base learners. The paper
# also has {term}`ablations <ablation>`, which stack one base learner alone to see what the other
# adds. We add a stack on *hard labels*, because the paper's equation 11 hands the meta-learner the
# two predicted classes, where its prose speaks of probabilities. All three variants reuse the
# trained learners, so they cost almost nothing.

# %%
from edubook.models.grid_search import NestedSearch

steps, bases = preprocessing(top_features, trees), base_learners(trees)
variants = {
    "Stack on hard labels": Layout(on="labels"),
    "Forest stacked alone": Layout(["Random forest"]),
    "SVM stacked alone": Layout(["SVM"]),
}
stack_and_rivals = HybridStackNet(NestedSearch(steps, bases | rivals), variants=variants)

# %% [markdown]
# ## Do the numbers come back?

# %% [markdown] tags=["worksheet", "remove-cell"]
# **Before you run this,** guess the stack's accuracy, and how far it will move from one shuffle of
# the pupils to the next.

# %% [markdown]
# The paper reports the mean of one five-fold cross-validation. Another shuffle would give another
# mean, so we repeat it, and give the {term}`prediction range` in which one more such mean would
# fall. The *yardsticks* run beside it: a baseline that always answers the commonest class, and
# {term}`LightGBM` with its default settings.

# %%
from edubook.evaluation.inspectors import keep_first_folds
from edubook.models.baselines import yardsticks

models = {"HybridStackNet": stack_and_rivals} | yardsticks()
splits = run.splits_of(task, quick=5, smoke=1)
others = ["precision_weighted", "recall_weighted", "jaccard_weighted", "kappa", "hamming_loss"]
keep = {"HybridStackNet": keep_first_folds}  # fitted models, to open up later
described = run.evaluate_task(
    "as described", models, task, splits, metrics=[*others, "auc_micro"], inspect=keep
)

# %% [markdown]
# The paper reports eight metrics. Here are the three that it leans on: accuracy, {term}`F1` with
# each class weighted by its size, and {term}`AUC`. The rest are folded below.

# %%
from edubook.display.tables import score_table

is_main = described.summary["metric"].isin(task.metrics)
score_table(described.summary[is_main], "Mean scores, with the range of 95% of reruns below each")

# %% tags=["remove-input"]
score_table(described.summary[~is_main], "The other metrics", fold=True)

# %% [markdown] tags=["finding"]
# The paper's baselines come back well. Our accuracies are
# {glue:text}`as described / Decision tree / accuracy` for the tree,
# {glue:text}`as described / Random forest / accuracy` for the forest,
# {glue:text}`as described / SVM / accuracy` for the SVM and
# {glue:text}`as described / KNN / accuracy` for KNN. That suggests that we have the same data, and
# much the same preprocessing.
#
# The stack's accuracy does not come back. Its mean is
# {glue:text}`as described / HybridStackNet / accuracy`, and the range in which 95% of reruns would
# fall is {glue:text}`as described / HybridStackNet / accuracy / range`.

# %% [markdown]
# ### Could the paper be read another way?

# %% [markdown] tags=["finding"]
# When a replication falls short, the first suspect is the replication.

# %% [markdown]
# Five choices could move the headline. We listed the options for each before running them together,
# and ours comes first:
#
# 1. Does the meta-learner see probabilities, or labels?
# 2. Does SMOTE run on the training rows, inside each base learner, before the split into folds, or
#    nowhere? The paper says that it ran on training rows only, so the last two depart from it.
# 3. At each branch of a tree (scikit-learn calls this a *split* too), does the forest try a random
#    few features, or all?
# 4. Are the settings tuned on our grids, or left at the library's defaults?
# 5. Is the pupil's ID left out, or kept as a feature?
#
# The first four change the model.

# %%
from edubook.models.hybridstacknet import with_own_smote


def build_stack(meta_learner_sees, oversampling, features_per_split, settings):
    learners = base_learners(trees, max_features=None if features_per_split == "all" else "sqrt")
    strengths = (0.1, 1, 10)
    if settings == "library defaults":
        learners, strengths = {name: (model, {}) for name, (model, _) in learners.items()}, (1,)
    if oversampling == "in each base learner":
        learners = with_own_smote(learners)
    shared = steps if oversampling == "on the training rows" else steps[:-1]  # SMOTE is the last
    search = NestedSearch(shared, learners)
    return HybridStackNet(search, Layout(on=meta_learner_sees), strengths)


# %% [markdown]
# The fifth changes the table, and so does SMOTE if it runs before the split into folds. That option
# is a {term}`leak`, because test rows then have near-copies among the training rows.

# %%
from edubook.models.grid_search import ThinSMOTE


def smote_before_the_split(rows):
    scaled = preprocessing()[:2].fit_transform(rows)
    return ThinSMOTE(random_state=seed).fit_resample(scaled, target)


# %% [markdown]
# A *reading* takes one option for each. We run every combination, and give each one five-fold
# cross-validation, as the paper did.

# %%
from dataclasses import replace

from edubook.claims.readings import Reading


def reading(row_number, **model_options):
    rows = data.assign(ID=range(len(data))) if row_number == "kept" else data
    labels = target
    if model_options["oversampling"] == "before the split":
        rows, labels = smote_before_the_split(rows)
    return Reading(build_stack(**model_options), rows, labels, replace(splits, repeats=1))


readings = run.read_every_way(reading, most=64)

# %% [markdown] tags=["worksheet", "remove-cell"]
# **Guess first:** which one of the five choices will move the accuracy most, and which way?

# %% [markdown]
# A *specification curve* shows them all. Each column is one reading, with its score at the top and
# its options marked below. These scores come from the first repeat alone, so that of our
# {term}`primary reading` differs a little from the mean above.

# %%
from edubook.display.figures.readings import plot_readings_curve

inside_folds = readings.table.query("oversampling not in ['before the split', 'nowhere']")
quote(best_inside_folds=inside_folds["value"].max())
plot_readings_curve(readings, "No reading with SMOTE inside the folds reaches the claim")

# %% tags=["remove-input"]
from edubook.display.tables import choice_table

choice_table(readings)

# %% [markdown] tags=["finding"]
# The readings score from {glue:text}`readings / worst` to {glue:text}`readings / best`. Of the
# {glue:text}`readings / count`, {glue:text}`readings / reaching` come within 0.01 of the claim, and
# {glue:text}`readings / reaching without a leak` of those have no leak.
#
# Those without a leak share one recipe: no SMOTE, every feature tried at each branch, and
# probabilities for the meta-learner. It takes all three together, which the table of mean changes
# can't show. The others run SMOTE before the split, which the paper says that it avoided. With
# SMOTE inside the folds, where the paper says that it ran, the best reading scores
# {glue:text}`best_inside_folds`. On average, the grids and the pupil's ID hardly matter.

# %% [markdown]
# One cross-validation is one draw, so we repeat one reading in full: no SMOTE, and every feature
# tried at each branch. It is not the paper's protocol.

# %% [markdown] tags=["finding"]
# We had found that recipe before we listed the readings, knowing what we were looking for.

# %%
from edubook.display.tables import verdict_table

no_smote = {"HybridStackNet": build_stack("probabilities", "nowhere", "all", "our grids")}
run.evaluate("no SMOTE", no_smote, data, target, splits, metrics=[*task.metrics, *others])
verdicts = run.verdicts(so_far=True)
verdict_table(verdicts, "The paper's headline figures", matching="^HybridStackNet:.*Abstract")

# %% [markdown] tags=["finding"]
# Its accuracy is {glue:text}`no SMOTE / HybridStackNet / accuracy`, and the notes in the table show
# how closely it gives the paper's other scores too. So the claimed figures are well within this
# model's reach.

# %% [markdown]
# ### Is the stack better than its parts?
#
# We go back to the stack as described. The models were tested on the same folds, so we can subtract
# their accuracies fold by fold. A lead whose interval crosses zero could be luck.

# %%
import pandas as pd

from edubook.display.figures.ranges import plot_ranges

names = [*bases, *rivals, *variants]
leads = [described.compare("HybridStackNet", name, "accuracy") for name in names]
leads = pd.DataFrame(leads, names).sort_values("mean")
title = "The stack is ahead of the SVM, KNN and MLP, and of no tree-based model"
plot_ranges(leads, title, "The stack's lead in accuracy", zero=True, bars="interval")

# %% [markdown] tags=["finding"]
# The stack is far ahead of the SVM, KNN and the MLP, as the paper says. But we can't tell it from
# the forest inside it, so the ablation shows no gain from adding the SVM or the meta-learner.
# Gradient boosting ({glue:text}`as described / Gradient boosting / accuracy`) and XGBoost
# ({glue:text}`as described / XGBoost / accuracy`) are ahead of it, untuned.

# %% [markdown]
# ### Which pupils are misjudged?
#
# A *confusion matrix* counts the pupils of each true class by the answer that they were given.

# %%
from edubook.display.figures.classification import plot_confusions
from edubook.evaluation.curves import confusion_counts

paper_models = ["HybridStackNet", "Random forest", "Decision tree", "SVM", "KNN"]
counts = confusion_counts(described.predictions).loc[paper_models]
mean_counts = counts.groupby(["model", "truth"]).mean()
matrices = {name: mean_counts.loc[name].loc[classes, classes] for name in paper_models}
high = matrices["HybridStackNet"].loc["High"]
quote(high_found=f"{high['High'] / high.sum():.0%}")
plot_confusions(matrices, "Pupils in an average test fold: the rare class is the hard one")

# %% [markdown] tags=["finding"]
# The stack finds {glue:text}`high_found` of the High performers, which barely shows in its
# accuracy because they are so few.

# %% [markdown]
# The paper's matrices name the rare class *Medium*, where the file calls it High. Label encoding
# numbers the classes alphabetically (Average, High, Low), and reading those numbers as Low, Medium,
# High would give just the matrices that the paper describes. So we match its classes to ours by
# their sizes.
#
# A *ROC curve* looks past the answers to the probabilities. As we lower the probability at which a
# class is named, the curve shows how many of its true members are found (upwards), and how many
# other pupils are taken for members (to the right). The area under the curve is the AUC.

# %%
from edubook.display.figures.classification import plot_roc
from edubook.evaluation.curves import roc_curves

curves = roc_curves(described.predictions)
plot_roc(curves[paper_models], "The tree-based models separate the classes almost perfectly")

# %% [markdown] tags=["finding"]
# The stack's and the forest's curves all but coincide.

# %% [markdown]
# ### What does the model respond to?
#
# The paper opens up one fitted model in three ways. We do the same for the first fold of every
# repeat, to see which findings stay put. First comes the forest's own ranking of the features, by
# how much each one helps its trees to separate the classes.

# %%
from edubook.evaluation.statistics import column_ranges

fits = [kept for kept in described.inspections["HybridStackNet"] if kept]
stacks = [stack for stack, _ in fits]
importances = pd.DataFrame([stack.importances() for stack in stacks])
importances = importances.reindex(columns=data.columns).fillna(0)  # a dropped feature gets 0
top_ten = column_ranges(importances).nlargest(10, "mean")
plot_ranges(top_ten, "Three features lead the ranking", "Share of the forest's importance")

# %% [markdown] tags=["finding"]
# These are the paper's three, though it puts attendance first. The pipeline has a second forest,
# the one that selects the features, which sees the rows before SMOTE. That one does give the
# paper's order, and about its shares for the overall score and motivation.

# %% [markdown]
# Next, **partial dependence**: give every test pupil the same value of one feature, and average
# the predicted probabilities. We draw the paper's six features, in their own units.

# %%
from edubook.display.figures.explanations import plot_dependence
from edubook.evaluation.explanations import dependence_by_fit

motivation = "Motivation_Level"
next_three = ["Improvement_Rate", "Speed_Agility_Score", "Health_Fitness_Knowledge_Score"]
features = [attendance, overall, motivation, *next_three]
dependence = {name: dependence_by_fit(fits, data[name]) for name in features}
title = "The predictions move in steps with three features, and ignore the others"
plot_dependence(dependence, classes, title)

# %% [markdown] tags=["finding"]
# The paper finds a peak and a V in the curves for motivation, and so do we. It takes the middle of
# that axis to be moderate motivation. But alphabetical codes run High, Low, Medium. With those the
# middle is *Low*, and the finding is a plain one: pupils with low motivation are called Low
# performers.

# %% [markdown] tags=["worksheet", "remove-cell"]
# **What do you see?** Describe the shape of the curves for attendance and the overall score. Is
# that how you would expect children to behave?

# %% [markdown]
# Last, **LIME** explains a single prediction. It scatters made-up pupils around a real one, and
# fits a linear model to the stack's answers. We ask about two test pupils of the first fitted
# model: the one whom it most confidently calls Low, and the one whom it most confidently calls
# High. The scatter is random, so we ask with ten seeds.

# %%
from edubook.evaluation.explanations import lime_weights


def explain_surest(label):
    stack, test = fits[0]
    code = list(stack.classes_).index(label)
    surest = stack.predict_proba(test.data)[:, code].argmax()
    row, seeds = stack.search_.prepare(test.data)[surest], range(run.sized(10, smoke=1))
    return column_ranges(lime_weights(stack.stack_.learner, stack.search_.table_, row, code, seeds))


# %% [markdown]
# LIME gives a weight to *conditions* on the features, and a positive weight pushes toward the class
# in question. The conditions are in z-scores. Take care with motivation: High comes first in the
# alphabet, so it has the lowest z-score.

# %%
from edubook.display.figures.explanations import plot_local_weights

cases = {"Why Low?": explain_surest("Low").head(6), "Why High?": explain_surest("High").head(6)}
plot_local_weights(cases, "LIME's leading conditions barely move from seed to seed")

# %% [markdown] tags=["finding"]
# Poor attendance and a poor score make the first pupil Low, in spite of high motivation. For the
# second, flexibility is among the first three conditions, though we shall see that it has no part
# in the label. LIME explains the model and not the pupils, and a model that has seen so few High
# performers picks up their accidents too.

# %% [markdown]
# ## Do they mean what they seem to?

# %% [markdown] tags=["finding"]
# Steps as sharp as those of the partial dependence are not how children behave. The paper calls the
# label a composite of physical and academic performance, so perhaps it was *computed*.

# %% [markdown]
# A very small tree can show what the label depends on. We fit it to all the rows, because we want
# to describe the file rather than predict.

# %%
from edubook.display.figures.diagram import plot_rule

columns = pd.get_dummies(data, prefix_sep="=")
small_tree = DecisionTreeClassifier(max_leaf_nodes=7, random_state=seed).fit(columns, target)
right = (small_tree.predict(columns) == target).sum()
plot_rule(small_tree, f"A tree with seven leaves gives {right} of the {len(target)} labels")

# %% [markdown] tags=["finding"]
# The thresholds are all but round numbers. A pupil is Low with attendance under 80, an overall
# score under 60 or low motivation; High with attendance over 90, a score over 80 and high
# motivation; and Average otherwise. The models have been learning a formula whose inputs they were
# handed.

# %% [markdown] tags=["worksheet", "remove-cell"]
# **Read the tree.** What do you notice about its thresholds? Guess what the stack will score
# without the columns that the tree uses.

# %% [markdown]
# Now we build a {term}`ladder`, which corrects one thing at each *rung*. The paper already keeps
# its preprocessing inside the folds, and each pupil has one row, so no pupil is both trained and
# tested on. What is left to correct is the columns. The first rung removes the overall score and
# the final grade, which exist only when the term is over. The second also removes attendance and
# motivation. These two rungs take the first ten repeats.

# %%
without_marks = data.drop(columns=[overall, "Final_Grade"])
without_four = without_marks.drop(columns=[attendance, motivation])
models = {"HybridStackNet": HybridStackNet(NestedSearch(steps, bases))} | yardsticks()
first_ten = replace(splits, repeats=min(repeats, 10))
tables = {"without final marks": without_marks, "without four columns": without_four}
for rung, known in tables.items():
    run.evaluate(rung, models, known, target, first_ten, metrics=task.metrics)

# %% tags=["remove-input"]
from edubook.display.figures.ranges import plot_ladder

rungs = {
    "As described": "as described",
    "Without the overall score and the final grade": "without final marks",
    "Also without attendance and motivation": "without four columns",
}
title = "Without the rule's inputs, nothing is left to predict from"
shown = ["HybridStackNet", "LightGBM", "Do nothing"]
plot_ladder(run.summary, rungs, shown, "accuracy", title, claimed=readings.claimed)

# %% [markdown] tags=["finding"]
# Without the final marks the stack still scores
# {glue:text}`without final marks / HybridStackNet / accuracy`, because two of the rule's three
# inputs remain. With those two gone as well, it scores
# {glue:text}`without four columns / HybridStackNet / accuracy` and LightGBM
# {glue:text}`without four columns / LightGBM / accuracy`, where always giving the same answer
# scores {glue:text}`without four columns / Do nothing / accuracy`. Neither finds anything in the
# fitness tests, last term's grade or the rest. The high scores are real, but a teacher who has
# these three columns can work out the label with no model.

# %% [markdown]
# ## Do the paper's numbers agree with each other?
#
# These [checks](../book/arithmetic.md) need no training, only the stack's figures as printed.

# %%
printed = run.ledger.printed
accuracy = printed("as described", "HybridStackNet", "accuracy")
recall = printed("as described", "HybridStackNet", "recall_weighted")
hamming_loss = printed("as described", "HybridStackNet", "hamming_loss")
diagonal = [printed("confusion", "HybridStackNet", f"{name} called {name}") for name in classes]

# %% [markdown]
# The Hamming loss is the share of wrong answers. Recall can be averaged over the classes in two
# ways: *weighted* by their sizes, or as a plain mean, which is called *macro*. To check the second,
# we also need the sizes of the real file's three classes.

# %%
from edubook.claims import arithmetic
from edubook.display.tables import paper_table

checks = [
    arithmetic.whole_rows(accuracy, rows=500, folds=5),
    arithmetic.hamming_agrees(accuracy, hamming_loss),
    arithmetic.weighted_recall_agrees(recall, accuracy),
    arithmetic.macro_recall_agrees(recall, diagonal, [245, 243, 12], folds=5),
]
paper_table(arithmetic.as_table(checks), "The stack's printed figures, checked against each other")

# %% [markdown] tags=["finding"]
# The figures agree. The accuracy comes to a whole number of pupils. The one "impossible" only tells
# us which recall was used: the weighted one that the paper's text names, and not the plain mean
# that its equation shows. One sentence slips: it calls the stack's AUC of
# {glue:text}`claimed / HybridStackNet AUC` the highest, beside the forest's
# {glue:text}`claimed / Random forest AUC`.

# %% [markdown]
# ## Every claim, and what we had to assume
#
# The paper also reads numbers and shapes off its figures, so we read the same off ours, once for
# each repeat. Then one [rule](../book/verdicts.md) gives every claim its verdict.

# %%
from edubook.claims.derived import hybridstacknet as derived
from edubook.display.tables import verdict_counts

run.record_all(derived.confusion_cells(counts))
run.record_all(derived.importance_findings(stacks, importances))
run.record_all(derived.dependence_findings(dependence, data))
run.record_all(derived.lime_edges(stacks))
verdicts = run.finish().verdicts
verdict_counts(verdicts, run.ledger)

# %% tags=["remove-input"]
verdict_table(verdicts, "Every claim")

# %% tags=["remove-input"]
from edubook.display.tables import assumption_table

assumption_table(run.ledger.assumptions)

# %% tags=["remove-input"]
verdict_table(verdicts.query("verdict == 'not testable'"), "What we could not test")

# %% tags=["remove-cell"]
from edubook.display.figures.ranges import plot_claims

claims = {name: f"{name}: accuracy" for name in paper_models}
title = "The four baselines come back, and the stack as described falls short"
quote(headline=plot_claims(verdicts, claims, title, "Accuracy, as the mean of five folds"))

# %% [markdown] tags=["finding"]
# ## What to take away
#
# - A careful protocol can't rescue a label that is computed from the inputs. Before you trust a
#   near-perfect score, fit a tiny tree and read it.
# - Compare an ensemble with its best member on the same folds, and look at the interval of the
#   difference.
# - Label encoding is alphabetical. Check the order before you name a row or read an axis.

# %% [markdown]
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
import numpy as np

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
from imblearn.pipeline import make_pipeline

encode, standardise, _, smote = preprocessing()
one_tree = {
    "With SMOTE": make_pipeline(encode, standardise, smote, DecisionTreeClassifier()),
    "Without": make_pipeline(encode, standardise, DecisionTreeClassifier()),
}
compared = run.evaluate("one tree", one_tree, data, target, splits)
score_table(compared.summary, "One tree does better without SMOTE")

# %% [markdown]
# Without SMOTE, a single tree does as well as the paper's claim for the whole stack. SMOTE draws a
# line between two pupils of a class, and puts a new one on it. But a pupil is Low for *any one* of
# three reasons. Halfway between one with poor attendance and one with a poor score, the rule may
# say Average, and SMOTE says Low. SMOTE also blurs the codes of motivation into fractions.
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
rows, labels = smote_before_the_split(without_four)
forest, _ = bases["Random forest"]
models = {"Random forest": forest, "Do nothing": yardsticks()["Do nothing"]}
leaky = run.evaluate("SMOTE before the split", models, rows, labels, first_ten)
score_table(leaky.summary, "With SMOTE before the split, a forest seems to learn from noise")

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
