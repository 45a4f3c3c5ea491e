paper:
  name: CNN–LSTM
  title: A Robust Hybrid CNN–LSTM Model for Predicting Student Academic Performance
  authors: Adefemi and Mutanga
  venue: Digital
  year: 2025
  doi: 10.3390/digital5020016

headline: "OULAD, CNN–LSTM: accuracy"
primary: on our guess at its task
caution: The paper names neither OULAD's label, nor its rows, nor its columns, so that task is our guess.
corrected:
  says: accuracy on the next intake, a quarter of the way through the course
  score: next year / CNN–LSTM / accuracy
  baseline: next year / Do nothing / accuracy

claims:
  - says: "OULAD, CNN–LSTM: accuracy"
    source: Table 4
    claimed: "98.93%"
    score: OULAD / CNN–LSTM / accuracy
    readings:
      predicting withdrawal from the day of leaving, a leak, on a sample:
        withdrawal with its date / CNN–LSTM / accuracy
  - says: "OULAD, CNN–LSTM: {metric}"
    source: Table 4
    each:
      metric: &three [precision, recall, f1]
    claimed: "98.93%"
    score: OULAD / CNN–LSTM / {metric}
    readings:
      a weighted mean over both classes: OULAD / CNN–LSTM / {metric}_weighted
      predicting withdrawal from the day of leaving, a leak, on a sample:
        withdrawal with its date / CNN–LSTM / {metric}
  - says: "OULAD, {model}: accuracy"
    source: Table 4
    each:
      model: &baselines [DNN, CNN, LSTM]
    claimed: ["92.20%", "96.10%", "97.62%"]
    score: OULAD / {model} / accuracy
  - says: "OULAD, {model}: {metric}"
    source: Table 4
    each:
      model: *baselines
      metric: *three
    claimed:
      - ["91.70%", "92.00%", "91.90%"]
      - ["96.13%", "96.01%", "95.19%"]
      - ["97.61%", "97.62%", "97.61%"]
    score: OULAD / {model} / {metric}
    readings:
      a weighted mean over both classes: OULAD / {model} / {metric}_weighted

  - says: "WOU, {model}: accuracy"
    source: Table 5
    each:
      model: &networks [DNN, CNN, LSTM, CNN–LSTM]
    claimed: ["86.52%", "92.20%", "96.00%", "98.82%"]
    score: WOU / {model} / accuracy
  - says: "WOU, {model}: {metric}"
    source: Table 5
    each:
      model: *networks
      metric: *three
    claimed:
      - ["88.84%", "86.38%", "87.59%"]
      - ["91.80%", "92.00%", "91.90%"]
      - ["97.45%", "96.00%", "92.60%"]
      - ["97.53%", "97.61%", "97.56%"]
    score: WOU / {model} / {metric}
    readings:
      a weighted mean over both classes: WOU / {model} / {metric}_weighted

  - says: On {dataset}, the CNN–LSTM beats the {model} on accuracy
    source: Sections 4.1 and 4.2
    each:
      dataset: &datasets [OULAD, WOU]
      model: *baselines
    score: "{dataset} / CNN–LSTM / accuracy"
    beats: "{dataset} / {model} / accuracy"
  - says: On {dataset}, the CNN–LSTM has the best {metric}
    source: Sections 4.1 and 4.2
    each:
      dataset: *datasets
      metric: *three
    score: "{dataset} / CNN–LSTM / {metric}"
    beats: ["{dataset} / DNN / {metric}", "{dataset} / CNN / {metric}", "{dataset} / LSTM / {metric}"]
  - says: On {dataset}, the LSTM is the most accurate baseline
    source: Sections 4.1 and 4.2
    each:
      dataset: *datasets
    score: "{dataset} / LSTM / accuracy"
    beats: ["{dataset} / DNN / accuracy", "{dataset} / CNN / accuracy"]

  - says: On OULAD, the CNN–LSTM leads the {model} with p < 0.001
    source: Section 4.4
    each:
      model: *baselines
    holds: t-tests on OULAD / {model} / behind the hybrid
  - says: The CNN–LSTM scores higher on OULAD than on WOU, with p < 0.05
    source: Section 4.4
    holds: between datasets / CNN–LSTM / higher on OULAD
    note: The paper says that they differ, and its positive t says which way.
  - says: The t statistic between the datasets
    source: Section 4.4
    claimed: "3.35"
    score: between datasets / CNN–LSTM / t
    margin: {value: 0.5, why: a t statistic is not a proportion.}
    counts_as: restatement
  - says: The p-value between the datasets
    source: Section 4.4
    claimed: "0.044"
    score: between datasets / CNN–LSTM / p
    note: A difference in the other direction counts as a p of 1.
    counts_as: restatement
  - says: "OULAD, {model}: {end} end of the 95% interval of accuracy"
    source: Table 7
    each:
      model: *networks
      end: [lower, upper]
    claimed:
      - ["90.9%", "93.5%"]
      - ["95.1%", "97.0%"]
      - ["96.9%", "98.3%"]
      - ["98.5%", "99.3%"]
    score: intervals / {model} / {end}
    counts_as: restatement

  - says: The {part} loss after the first epoch
    source: Section 4, on Figure 2
    each:
      part: [training, validation]
    claimed: ["0.45", "0.44"]
    score: curves / CNN–LSTM / first {part} loss
    margin: {value: 0.03, why: the text describes a curve and names no dataset.}
  - says: Training and validation loss both fall
    source: Section 4, on Figure 2
    holds: curves / CNN–LSTM / both fall
  - says: The CNN–LSTM does not overfit
    source: Section 4, on Figure 2
    holds: curves / CNN–LSTM / no overfitting
    note: We ask that the last validation loss be at most a tenth above the last training loss.

  - says: A learning rate of 0.001 does better than 0.01 and 0.0001
    source: Section 3.4
    holds: best setting / CNN–LSTM / the paper's rate
  - says: A batch of 32 does better than the other sizes tried
    source: Section 3.4
    holds: best setting / CNN–LSTM / the paper's batch size
    note: The paper does not name the other sizes, and ours are 16 and 64.

  - says: "{model}: {stage} time in seconds"
    source: Table 6
    each:
      model: *networks
      stage: [training, prediction]
    claimed: [["0.10", "0.09"], ["0.12", "0.08"], ["0.14", "0.08"], ["0.14", "0.06"]]
    untestable: A time belongs to the authors' hardware. The chapter shows ours beside it.
  - says: The CNN–LSTM is the fastest of the four to predict
    source: Section 4.3
    untestable: A time belongs to the authors' hardware. The chapter shows ours beside it.
  - says: The CNN–LSTM is more accurate than the models of seven earlier studies
    source: Table 8
    untestable: We do not have those studies' code or splits, and most used other data.

  - says: Enrolments in OULAD
    source: Section 3.1.1
    claimed: "32,593"
    score: sizes / OULAD / rows
    margin: exact
    counts_as: data
    note: The paper calls them students.
  - says: "Module {module}: {count}"
    source: Table 2
    each:
      module: [AAA, BBB, CCC, DDD]
      count: [presentations, enrolments]
    claimed: [["2", "748"], ["4", "7909"], ["2", "4434"], ["4", "6272"]]
    score: sizes / {module} / {count}
    margin: exact
    counts_as: data
  - says: Students in WOU
    source: Section 3.1.2
    claimed: "486"
    score: sizes / WOU / rows
    margin: exact
    counts_as: data
  - says: Instances in WOU
    source: Section 3.1.2
    claimed: "305,933"
    untestable: The marks file has one row a student, and we know of no file of this size.
    counts_as: data

assumptions:
  - open: OULAD's label
    ours: Pass or Distinction is good; Fail or Withdrawn is weak.
    why: Students are good or weak, and the text that we had does not say which results are which.
    choice: label
    options: [passed or not, passed or failed, stayed or withdrew]
  - open: OULAD's rows
    ours: One row an enrolment. A row is incomplete if it lacks a background value or has no mark.
    why: The paper counts 32,593, which is the number of enrolments, and drops incomplete records.
    choice: rows
    options: [one an enrolment, one a submission]
    leaks: [one a submission]
  - open: OULAD's features
    ours: >-
      Module, presentation, background, whole-course clicks (in all and by activity), and the
      number, mean, lowest and highest of the coursework marks. No exam, and no date of
      unregistration.
    why: The paper describes students, their clicks and their assessments, and sets no cutoff.
    choice: columns
    options: [clicks and marks, no summary of marks, with the exam mark, with the day of leaving]
    leaks: [with the exam mark, with the day of leaving]
  - open: WOU's features
    ours: All eight numeric columns, in the file's order, the total and the course grade included.
    why: The paper counts nine attributes, which is these and the class, and mentions removing none.
  - open: Whether preprocessing comes before the split
    ours: All of it does, SMOTE included. It is done once, and the split is repeated.
    why: >-
      Section 3.4 says so. Section 3.2 speaks of a balanced training set, and the ladder's second
      rung is that reading.
    choice: SMOTE_runs
    options: [before the split, inside the split]
    leaks: [before the split]
  - open: How many columns recursive feature elimination keeps
    ours: >-
      A logistic regression drops five columns at a time until 16 are left, in their original
      order. WOU has fewer, and keeps them all.
    why: >-
      Our text names neither the learner nor the number. An LSTM's cost grows with each column.
      The chapter shows what keeping every column is worth.
    choice: columns_kept
    options: [16, 8, 32]
  - open: The 80/20 split
    ours: Random and stratified.
    why: Without strata, a WOU test set could lack weak students.
  - open: The hybrid's layers
    ours: >-
      One LSTM layer, pooling over pairs, no padding, and a dense layer of 100 units after the
      dropout. A table of odd width, or narrower than four, gains columns of zeros.
    why: >-
      Algorithm 1 lists one LSTM, though the prose says layers. The pool and the dense layer are
      the size of the CNN baseline's. Without the zeros, pooling would ignore a column.
  - open: The baselines' other settings
    ours: >-
      Table 3's training for all. The CNN and the LSTM keep the hybrid's dropout and dense layer,
      and the DNN has no dropout.
    why: Each of the two is then the hybrid less one part.
  - open: Initial weights
    ours: >-
      Keras's defaults, rebuilt in PyTorch: Glorot's, orthogonal recurrent weights, and a forget
      bias of 1.
    why: The paper used Keras and mentions no change.
  - open: How precision, recall and F-score are averaged
    ours: They are not. Good students are the positive class.
    why: >-
      Equations 11 to 13 define them so. Table 4's four equal figures suggest a weighted mean over
      both classes, so each of these claims has that as another reading.
  - open: What the headline averages over
    ours: Rows. It is plain accuracy, which is also the weighted mean of the two classes' recalls.
    why: >-
      Equation 10 defines it so. Table 4 prints the same figure for recall, which may count the two
      classes equally.
    choice: averaging
    options: [over rows, over classes]
  - open: What the t-tests pair
    ours: The four metrics of one split, as four pairs. Models are compared on OULAD.
    why: >-
      Section 4.4 says that the tests run across the metrics. It names no dataset for the
      comparison of models, but its intervals are OULAD's.
  - open: How Table 7's intervals were made
    ours: The normal approximation for a proportion, on one test set.
    why: They are nearly symmetric, and the paper describes a single split.
  - open: The search for settings, and the learning curves
    ours: >-
      Table 3's setting beside the paper's two other learning rates, and beside batches of 16 and
      64. They train on a sample of OULAD of about 9,000 rows after SMOTE. Each is judged on a
      fifth of its training rows, which also give the curves.
    why: >-
      Our text names only the rates, and not the rows or dataset on which it validated. The widths
      of Table 7's intervals imply a table of that size, and the whole one takes three times as long.
