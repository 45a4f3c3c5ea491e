"""From a user's question to folds, a recommendation and predictions."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from edubook.compare import contest, risk
from edubook.compare.folds import Folds, time_order
from edubook.compare.importance import shuffled_losses
from edubook.compare.options import joined, listed
from edubook.compare.predict import predict, read_new_rows
from edubook.compare.problem import Question, pose
from edubook.errors import EdubookError
from edubook.evaluation.experiment import Experiment
from edubook.evaluation.fitting import fit_splits
from edubook.evaluation.splits import Repeated, Split
from edubook.models.scaling import scaled_table
from edubook.results import write_csv

READING = {"text": [], "missing": []}
MODEL = make_pipeline(scaled_table(), LogisticRegression())


@pytest.fixture(scope="module")
def pupils():
    rng = np.random.default_rng(0)
    mark = rng.normal(50, 10, 200).round(1)
    columns = {
        "student_id": [f"S{number:03}" for number in range(200)],
        "mark": mark,
        "form": rng.choice(["1", "2", "Élite"], 200),
        "passed": np.where(mark + rng.normal(0, 7, 200) > 45, "Pass", "Fail"),
    }
    return pd.DataFrame(columns)


@pytest.fixture(scope="module")
def problem(pupils):
    return pose(pupils, Question("passed"))


def test_the_class_of_interest_is_the_rarest_unless_named(pupils, problem):
    assert problem.classes == ["Pass", "Fail"]
    named = pose(pupils, Question("passed", positive="pass"))
    assert (named.target == (pupils["passed"] == "Pass")).all()


def test_only_predictors_and_answered_rows_reach_the_models(pupils):
    table = pupils.assign(school="A", note=pupils["mark"] % 7)
    table.loc[:1, "passed"], table.loc[2, "passed"] = None, "Absent"
    posed = pose(table, Question("passed", drop=["note"]))
    assert list(posed.data) == ["mark", "form"]
    assert posed.data["mark"].tolist() == pupils["mark"][3:].tolist()
    assert posed.notes == ["Rows without 'passed', left out: 2."]


def test_few_numbers_are_classes_unless_the_task_says_otherwise(pupils):
    table = pupils.assign(passed=pupils.index % 3 + 1.0)
    assert sorted(pose(table, Question("passed")).classes) == ["1", "2", "3"]
    assert pose(table, Question("passed", task="numbers")).regression


def test_copies_of_a_row_share_a_group(pupils):
    groups = pose(pd.concat([pupils, pupils[:5]]), Question("passed")).groups
    assert groups.tolist() == [*range(200), *range(5)]


@pytest.mark.parametrize(
    ("change", "question", "message"),
    [
        (lambda t: t, Question("pased"), "nearest names are 'passed'"),
        (lambda t: t, Question("passed", drop=["marks"]), "nearest names are 'mark'"),
        (lambda t: t, Question("passed", group="passed"), "only one role"),
        (lambda t: t, Question("passed", positive="Merit"), "one of .*'Pass'.*not 'Merit'"),
        (lambda t: t, Question("mark", positive="50"), "predicted as a number"),
        (lambda t: t, Question("student_id"), "200 classes, and the limit is 20"),
        (lambda t: t, Question("passed", task="numbers"), "holds words"),
        (lambda t: t, Question("passed", group="form"), "Too few groups"),
        (lambda t: t, Question("passed", time="form"), "order of 'form' is not clear"),
        (lambda t: t, Question("passed", drop=["mark", "form"]), "No column is left"),
        (lambda t: t[:29], Question("passed"), "Too few rows: there are 29"),
        (lambda t: t.assign(passed="Pass"), Question("passed"), "only one class"),
    ],
)
def test_a_question_that_cannot_be_answered_says_why(pupils, change, question, message):
    with pytest.raises(EdubookError, match=message):
        pose(change(pupils), question)


@pytest.mark.parametrize("seed", range(3))
def test_folds_keep_groups_whole_and_share_out_a_rare_class(seed):
    groups = np.random.default_rng(seed).integers(0, 60, 400)
    target = np.where(groups < 5, 2, groups % 2)
    folds = Folds(classes=True, random_state=seed).split(None, target, groups)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(400))
    for train, test in folds:
        assert not set(groups[train]) & set(groups[test])
        assert len(set(groups[test][target[test] == 2])) == 1


@pytest.mark.parametrize("periods", [2, 7, 400])
@pytest.mark.parametrize("students", [20, 400])
def test_timed_folds_train_on_the_past_and_on_other_students(periods, students):
    rng = np.random.default_rng(0)
    times, groups = rng.permutation(400) % periods, rng.permutation(400) % students
    folds = Folds(classes=False, times=times).split(None, rng.random(400), groups)
    assert len(folds) == 5
    for train, test in folds:
        assert times[train].max() < times[test].min()
        assert not set(groups[train]) & set(groups[test])


def test_a_class_that_appears_only_late_cannot_be_split_by_time():
    with pytest.raises(EdubookError, match="only 0 of 5 folds"):
        Folds(classes=True, times=np.arange(100)).split(None, np.arange(100) // 90, None)


@pytest.mark.parametrize(
    "terms",
    [
        ["2013B", "2013J", "2014B"],
        ["Term 2", "Term 9", "Term 10"],
        ["T2 2023", "T1 2024", "T2 2024"],
    ],
)
def test_terms_are_put_in_order(terms):
    assert time_order(pd.Series(terms[::-1])).tolist() == [2, 1, 0]


def decided(metric, **by_fold):
    by_fold["Do nothing"] = by_fold.pop("nothing")
    scores = pd.DataFrame(by_fold).rename_axis(index="fold", columns="model").stack()
    scores = scores.reset_index(name="value").assign(repeat=0, metric=metric)
    splits = [Split(0, 0, np.arange(80), np.arange(20), 0)]
    return contest.decide(Experiment(splits, None, None, {}, "", scores), metric, "simple")


@pytest.mark.parametrize(("metric", "sign"), [("auc", 1), ("rmse", -1)])
def test_only_a_lead_clear_of_chance_unseats_the_simple_model(metric, sign):
    simple = np.array([0.70, 0.72, 0.68, 0.71, 0.69])
    lucky = simple + sign * np.array([0.25, -0.05, 0.2, 0, 0.1])
    steady = simple + sign * np.array([0.05, 0.04, 0.05, 0.06, 0.05])
    plain = {"simple": simple, "nothing": [0.7 - 0.2 * sign] * 5, "worse": 2 * simple - steady}
    outcome = decided(metric, lucky=lucky, **plain)
    assert (outcome.winner, outcome.recommended) == ("lucky", "simple")
    assert outcome.over_nothing.low > 0
    assert decided(metric, lucky=lucky, steady=steady, **plain).recommended == "steady"


def test_calibration_corrects_an_overconfident_model():
    rng = np.random.default_rng(0)
    chance = rng.uniform(0.05, 0.6, 4000)
    said = 5 * chance**2 / (5 * chance**2 + (1 - chance) ** 2)
    known = {"model": "m", "repeat": 0, "fold": np.arange(4000) // 800, "p_0": 1 - said}
    predictions = pd.DataFrame(known).assign(p_1=said, truth=rng.binomial(1, chance))
    assert np.abs(said - chance).mean() > 0.1
    assert np.abs(risk.recalibrated(predictions)["p_1"] - chance).mean() < 0.02


@pytest.fixture(scope="module")
def fits(problem):
    splits = Repeated(Folds(classes=True), 1).split(problem.data, problem.target)

    def inspect(fitted, test):
        return shuffled_losses(fitted, test, ["mark", "form"])

    return fit_splits({"m": MODEL}, problem.data, problem.target, splits, inspect=inspect, jobs=1)


def test_the_column_with_the_signal_matters(fits):
    losses = pd.DataFrame(fits.inspections["m"]).mean()
    assert losses["mark"] > 0.2 > 0.03 > abs(losses["form"])


@pytest.fixture
def read_new(pupils, problem, tmp_path):
    def read(content, posed=problem, identifier=""):
        (tmp_path / "new.csv").write_text(content, "utf-8")
        return read_new_rows(str(tmp_path / "new.csv"), pupils, posed, identifier, READING)

    return read


def test_new_students_keep_their_order_and_identifiers(read_new, problem, fits):
    new = read_new("form,mark,student_id\n elite ,70,09\n2,25,01\n9z,?,1.50\nNA,50,7\n")
    assert new.data["form"].fillna("gap").tolist() == ["Élite", "2", "9z", "gap"]
    assert new.notes == ["'form' has categories that the model never saw."]
    predictions = predict(MODEL, problem, new, fits.predictions, 0)
    assert predictions["student_id"].tolist() == ["09", "01", "1.50", "7"]
    assert predictions["risk"][0] < 0.1 < predictions["risk"][3] < 0.9 < predictions["risk"][1]
    assert set(predictions["risk_of"]) == {"Fail"}


def test_new_students_without_an_identifier_are_numbered(read_new):
    content = "form,mark,seat\n1,70,a\n2,25,b\n"
    assert read_new(content).identifiers.tolist() == [1, 2]
    assert read_new(content, identifier="seat").identifiers.tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("form,marks\n1,70\n", "new.csv, the file to predict: There is no column 'mark'"),
        ("student_id,mark\nS1,70\n", "There is no column 'form'"),
        ("form,mark\n1,high\n", "'mark' should hold numbers"),
    ],
)
def test_a_faulty_file_of_new_students_names_the_column(read_new, content, message):
    with pytest.raises(EdubookError, match=message):
        read_new(content)


def test_a_giveaway_stops_predictions_until_it_is_dropped_or_kept(pupils, read_new):
    table = pupils.assign(passed=pupils["mark"] > 45)
    content = "form,mark\n1,70\n"
    with pytest.raises(EdubookError, match=r"give 'passed' away:\n  mark"):
        read_new(content, pose(table, Question("passed")))
    assert read_new(content, pose(table, Question("passed", keep=["mark"]))).data.shape == (1, 2)
    assert read_new(content, pose(table, Question("passed", drop=["mark"]))).data.shape == (1, 1)


def test_formulas_stay_text_and_negative_numbers_stay_numbers(tmp_path):
    write_csv(pd.DataFrame({"=a": ["=1+1", " @b", "c"], "n": [-1, 2, 3]}), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "'=a,n\n'=1+1,-1\n' @b,2\nc,3\n"


@pytest.mark.parametrize("names", [[], ["a"], ["a, b", 'c "d"', "e"]])
def test_a_list_of_names_survives_as_one_parameter(names):
    assert listed(joined(names)) == names
