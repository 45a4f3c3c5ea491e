paper:
  name: RBE ensemble
  title: A hybrid AI approach for predicting academic performance in RBE students
  authors: Gonzales, Cordero, Abanto-Ramírez, Susanibar Ramírez, Iftikhar and López-Gonzales
  venue: Frontiers in Artificial Intelligence
  year: 2025
  doi: 10.3389/frai.2025.1651100

stand_in: We lack the paper's transcripts, and used Portuguese pupils.

headline: "The ensemble has the best accuracy (75/25)"
corrected:
  says: accuracy on the stand-in, with no marks among the predictors
  score: no marks / Ensemble / accuracy
  baseline: no marks / Do nothing / accuracy

claims:
  - says: The ensemble has the best {metric} ({split})
    source: Sections 2.6 and 3
    each:
      split: &splits [50/50, 75/25, 90/10]
      metric: [accuracy, sensitivity, specificity, precision, f1]
    score: "{split} / Ensemble / {metric}"
    beats: &members
      - "{split} / Logistic regression / {metric}"
      - "{split} / SVM / {metric}"
      - "{split} / Random forest / {metric}"
      - "{split} / AlexNet / {metric}"
      - "{split} / GRU / {metric}"
      - "{split} / BiGRU / {metric}"
    readings: &weightings
      equal weights: "{split} / Equal weights / {metric}"
      weights learnt from the training rows: "{split} / Learnt weights / {metric}"
  # Both of these are one minus the accuracy.
  - says: The ensemble has the best {metric} ({split})
    source: Sections 2.6 and 3
    each: {split: *splits, metric: &accuracy_again [brier_labels, error]}
    score: "{split} / Ensemble / {metric}"
    beats: *members
    readings: *weightings
    counts_as: restatement

  - says: The ensemble has the best Brier score of probabilities ({split})
    source: Section 3
    each: {split: *splits}
    score: "{split} / Ensemble / brier"
    beats:
      - "{split} / Logistic regression / brier"
      - "{split} / SVM / brier"
      - "{split} / Random forest / brier"
      - "{split} / AlexNet / brier"
      - "{split} / GRU / brier"
      - "{split} / BiGRU / brier"

  - says: The ensemble is significantly better than all six members ({split})
    source: Section 3, on Table 6
    each: {split: *splits}
    holds: "{split} / Ensemble / significant on one run's probabilities"
    readings:
      the test on hard labels: "{split} / Ensemble / significant on one run's labels"
    note: >-
      The cases are one run's pupils. The chapter also shows a single test over all the runs, which
      gives other p-values and has no repeats to count.

  - says: "{network} beats the classical models on accuracy ({split})"
    source: Section 3
    each: {split: *splits, network: &networks [AlexNet, GRU, BiGRU]}
    score: "{split} / {network} / accuracy"
    beats:
      - "{split} / Logistic regression / accuracy"
      - "{split} / SVM / accuracy"
      - "{split} / Random forest / accuracy"

  - says: "{network} beats the classical models on {metric} ({split})"
    source: Section 3, and on Figure 2
    each: {split: *splits, network: *networks, metric: [sensitivity, specificity, f1]}
    score: "{split} / {network} / {metric}"
    beats:
      - "{split} / Logistic regression / {metric}"
      - "{split} / SVM / {metric}"
      - "{split} / Random forest / {metric}"

  - says: The SVM leads the classical models on accuracy ({split})
    source: Section 3
    each: {split: *splits}
    score: "{split} / SVM / accuracy"
    beats: ["{split} / Logistic regression / accuracy", "{split} / Random forest / accuracy"]

  - says: Logistic regression is ahead of the forest on accuracy ({split})
    source: Section 3
    each: {split: *splits}
    score: "{split} / Logistic regression / accuracy"
    beats: "{split} / Random forest / accuracy"

  - says: More training data improves the ensemble's {metric}
    source: Section 3
    each:
      metric: [accuracy, sensitivity, specificity, f1]
    score: 90/10 / Ensemble / {metric}
    beats: &fewer_rows ["50/50 / Ensemble / {metric}", "75/25 / Ensemble / {metric}"]
  - says: More training data improves the ensemble's {metric}
    source: Section 3
    each: {metric: *accuracy_again}
    score: 90/10 / Ensemble / {metric}
    beats: *fewer_rows
    counts_as: restatement

  - says: "More training data improves accuracy: {model}"
    source: Section 3, on Figure 2
    each:
      model: [Logistic regression, SVM, Random forest, AlexNet, GRU, BiGRU]
    score: 90/10 / {model} / accuracy
    beats: ["50/50 / {model} / accuracy", "75/25 / {model} / accuracy"]

  - says: "75/25 improves on 50/50 in accuracy: {model}"
    source: Section 3, on Figure 2
    each:
      model: [Logistic regression, SVM, Random forest, AlexNet, GRU, BiGRU, Ensemble]
    score: 75/25 / {model} / accuracy
    beats: 50/50 / {model} / accuracy

  - says: Selection loses no accuracy
    source: Section 2.3.4
    claimed: "0"
    score: selected features / Ensemble / accuracy
    minus: all features / Ensemble / accuracy
    note: The paper prints no figure, so we take "without loss" as a change of zero.

  - says: Selection raises the ensemble's {metric}
    source: Section 2.3.4
    each:
      metric: [accuracy, f1, auc]
    score: selected features / Ensemble / {metric}
    beats: all features / Ensemble / {metric}
    readings:
      keeping 12 columns: 12 features / Ensemble / {metric}

  - says: Early marks matter most
    source: Section 4
    holds: importance / by elimination / a mark comes first
    readings:
      ranking by correlation: importance / by correlation / a mark comes first

  - says: Beside the marks, failed courses matter most
    source: Section 4
    holds: importance / by elimination / failures come next
    readings:
      ranking by correlation: importance / by correlation / failures come next

  - says: Selection keeps 12 of 22 features
    source: Section 2.3.4
    untestable: The count belongs to the paper's transcripts, whose columns differ from ours.

  - says: The scores of Table 5 and the p-values of Table 6
    source: Section 3
    untestable: The tables are not in the text that we had, and belong to the paper's transcripts.

assumptions:
  - open: Which pupils?
    ours: The Portuguese course of Cortez and Silva's two secondary schools. A pass is 11 out of 20.
    why: >-
      The authors offer their data on request, and we have not obtained it. These pupils are marked
      on the same scale. The pass mark is the paper's; in Portugal it is 10.
  - open: Are the marks that decide Pass or Fail among the predictors?
    ours: No. The final mark gives the label, and the two earlier periods' marks are predictors.
    why: >-
      The text that we had doesn't say, and its conclusion speaks of acting on early marks. The
      ladder's top rung tries the other reading.
  - open: Which class is positive?
    ours: Pass. So specificity is the share of failing pupils who are found.
    why: The paper names it first.
  - open: Are preprocessing and selection done before the split?
    ours: No, they are fitted again on each run's training rows.
    why: >-
      The paper reports one set of 12 features, but not from which rows. An exercise measures what
      selecting on all rows would add.
  - open: How are categories encoded?
    ours: One standardised 0/1 column each, or one in all where there are two.
    why: Correlations and a logistic regression need numbers with no false order.
  - open: What is a negligible correlation, and which of two correlated columns goes?
    ours: Below 0.1 in size. The one that is weaker with the target goes.
    why: The paper gives only the 0.85, and 0.1 is the usual lower end of a small correlation.
  - open: The settings of recursive elimination
    ours: One column a step, five stratified folds, C = 1, and the fewest columns in a tie.
    why: These are scikit-learn's defaults. The paper names the model and the accuracy criterion.
  - open: How many columns do the models read?
    ours: As many as cross-validate best in each run. The chapter also fixes the count at 12.
    why: >-
      The paper's rule is cross-validation, which kept 12 of its columns. It keeps far fewer of
      ours, and that leaves the networks little to read.
  - open: The classical models' settings
    ours: >-
      C = 1 for logistic regression and the linear SVM, whose probabilities come from Platt's
      sigmoid on three folds. The forest has 100 full trees.
    why: The text that we had gives only the kernel, so we kept to common defaults.
  - open: How does a network for images or sequences read a row of a table?
    ours: As a sequence of one column a step, in the table's order, so the marks come last.
    why: This is the simplest way, and the only one that needs no further choices.
  - open: The size of AlexNet
    ours: >-
      Convolutions of size 3 with 8, 16, 16, 16 and 16 filters, and pooling after the first, second
      and fifth. Dense layers of 32, 32 and 2 units, with dropout 0.5. Zeros pad a row to a multiple
      of 8.
    why: It keeps the original's plan, at a size that a few hundred pupils can train.
  - open: The size of the GRU and the BiGRU
    ours: One layer of 16 units in each direction, whose last states go to a softmax.
    why: The text that we had gives no sizes, and selection leaves only a few steps to read.
  - open: How are the networks trained?
    ours: >-
      Adam in batches of 32, at 0.003 for AlexNet and 0.01 for the GRUs, for at most 50 epochs. A
      fifth of the training rows is held out, and training stops after 10 epochs with no better loss
      there.
    why: >-
      Each rate gave a lower validation loss than one about a third its size, in a trial on 50
      splits of these pupils.
  - open: What does the ensemble average, and with which weights?
    ours: Probabilities, with the paper's six weights scaled to sum to one.
    why: >-
      As printed they sum to 0.99, and the text doesn't say on which rows they were chosen. We also
      score equal weights, and weights learnt from the fifth of the training rows held out.
  - open: How are the 500 runs drawn?
    ours: As independent random splits that keep the share of passes.
    why: The paper gives the shares and the count. Without strata a small test set may lack fails.
  - open: What does the Diebold-Mariano test receive?
    ours: One run's test pupils, the squared errors of the probabilities, and a horizon of one.
    why: >-
      Its equation 12 runs over predicted values, and pupils have no order for lags to follow. The
      chapter also tests hard labels, and the series of the 500 runs.
  - open: How was it found which features matter most?
    ours: By the order of recursive elimination, over the 75/25 runs.
    why: It is the one ranking that the paper's method makes.
