paper:
  name: HybridStackNet
  title: >-
    Deep learning-based AI model for predicting academic success and engagement among physical
    higher education students
  venue: Scientific Reports
  doi: 10.1038/s41598-025-29000-7

caution: The label is a formula of three of the inputs, so a high score shows little.
headline: "HybridStackNet: accuracy"
corrected:
  says: accuracy without the columns that the label is computed from
  score: without four columns / HybridStackNet / accuracy
  baseline: without four columns / Do nothing / accuracy

claims:
  - says: "HybridStackNet: {metric}"
    source: Abstract
    each:
      metric: &six [accuracy, precision_weighted, f1_weighted, auc, jaccard_weighted, kappa]
    claimed: ["0.992", "0.9922", "0.9915", "0.9942", "0.9842", "0.9846"]
    score: as described / HybridStackNet / {metric}
    readings: &other_stacks
      stacking on hard labels: as described / Stack on hard labels / {metric}
      no SMOTE, with every feature tried at each split: no SMOTE / HybridStackNet / {metric}
  # Weighted recall is the accuracy, and the Hamming loss is one minus it.
  - says: "HybridStackNet: {metric}"
    source: Abstract
    each:
      metric: &accuracy_again [recall_weighted, hamming_loss]
    claimed: ["0.992", "0.008"]
    score: as described / HybridStackNet / {metric}
    readings: *other_stacks
    counts_as: restatement

  - says: "{model}: {metric}"
    source: Model performance comparison
    each:
      model: &baselines [Decision tree, Random forest, SVM, KNN]
      metric: [accuracy, auc, f1_weighted, precision_weighted, kappa]
    claimed:
      - ["0.974", "0.9563", "0.9735", null, null]
      - ["0.968", "0.9953", "0.9662", null, null]
      - ["0.726", "0.8634", null, "0.7277", null]
      - ["0.576", "0.7317", null, null, "0.2380"]
    score: as described / {model} / {metric}
  - says: "{model}: Hamming loss"
    source: Model performance comparison
    each:
      model: [SVM, KNN]
    claimed: ["0.274", "0.424"]
    score: as described / {model} / hamming_loss
    counts_as: restatement

  - says: HybridStackNet beats {model} on {metric}
    source: Model performance comparison
    each: {model: *baselines, metric: *six}
    score: as described / HybridStackNet / {metric}
    beats: as described / {model} / {metric}
  - says: HybridStackNet beats {model} on {metric}
    source: Model performance comparison
    each: {model: *baselines, metric: *accuracy_again}
    score: as described / HybridStackNet / {metric}
    beats: as described / {model} / {metric}
    counts_as: restatement

  - says: HybridStackNet beats {model} on accuracy
    source: Abstract; Model description
    each:
      model: [Gradient boosting, XGBoost, MLP]
    score: as described / HybridStackNet / accuracy
    beats: as described / {model} / accuracy
    note: The rival has its library's default settings.

  - says: The forest alone beats the SVM alone on {metric}
    source: Ablation study
    each:
      metric: [accuracy, f1_weighted, auc]
    score: as described / Random forest / {metric}
    beats: as described / SVM / {metric}
  - says: Stacking the forest alone improves its accuracy
    source: Ablation study
    score: as described / Forest stacked alone / accuracy
    beats: as described / Random forest / accuracy
  - says: Stacking the SVM alone improves its accuracy
    source: Ablation study
    score: as described / SVM stacked alone / accuracy
    beats: as described / SVM / accuracy
  - says: Both base learners beat the {model} on {metric}
    source: Ablation study
    each:
      model: [Forest stacked alone, SVM stacked alone]
      metric: [accuracy, f1_weighted, auc]
    score: as described / HybridStackNet / {metric}
    beats: as described / {model} / {metric}

  # The paper's classes are matched to the file's by size: see the assumptions.
  - says: "{model}: {cell}, pupils in a fold"
    source: Confusion matrix analysis
    each:
      model: [HybridStackNet, Random forest, Decision tree, SVM, KNN]
      cell:
        [Average called Average, Average called Low, High called High, Low called Average,
         Low called Low]
    claimed:
      - ["48.4", null, "2.0", null, "48.8"]
      - ["46.8", null, "1.4", null, "48.6"]
      - ["47.8", null, "2.0", null, "47.6"]
      - ["35.8", "12.4", "1.0", null, "35.8"]
      - ["32.2", "11.2", "1.8", "22.8", "23.6"]
    out_of: 100
    score: confusion / {model} / {cell}
  # Each of the cells below is its class's size, less the cells above.
  - says: "{model}: {cell}, pupils in a fold"
    source: Confusion matrix analysis
    each:
      model: [HybridStackNet, Random forest, SVM, KNN]
      cell: [Average called Low, High called Average, Low called Average]
    claimed:
      - ["0.2", "0.4", null]
      - ["1.8", "1.0", "0.4"]
      - [null, null, "13.2"]
      - [null, "0.6", null]
    out_of: 100
    score: confusion / {model} / {cell}
    counts_as: restatement
  - says: "KNN: Low called High, pupils in a fold"
    source: Confusion matrix analysis
    claimed: "2.6"
    out_of: 100
    score: confusion / KNN / Low called High
    counts_as: restatement
    note: >-
      The text can be read as the opposite mistake, but only this reading makes the rows add up
      to the classes' sizes.

  - says: "{model}: area under the ROC curve"
    source: ROC curve analysis
    each:
      model: [HybridStackNet, Random forest, Decision tree, SVM, KNN]
    claimed: ["0.99", "0.99", "0.98", "0.90", "0.77"]
    score: as described / {model} / auc_micro

  - says: Attendance, overall score and motivation are the three most important features
    source: Feature importance analysis
    holds: importance / Random forest / top three
    readings:
      the forest that selects features, before SMOTE: importance / Selecting forest / top three
  - says: Attendance is first, overall score second and motivation third
    source: Feature importance analysis
    holds: importance / Random forest / top three in order
    readings:
      the forest that selects features, before SMOTE: importance / Selecting forest / top three in order
  - says: The importance of attendance is above 0.25
    source: Feature importance analysis
    holds: importance / Random forest / attendance above a quarter
    readings:
      the forest that selects features, before SMOTE: importance / Selecting forest / attendance above a quarter
  - says: Importance of {feature}
    source: Feature importance analysis
    each:
      feature: [Overall PE Performance Score, Motivation Level]
    claimed: ["0.20", "0.17"]
    score: importance / Random forest / {feature}
    readings:
      the forest that selects features, before SMOTE: importance / Selecting forest / {feature}
    margin: &approximate {value: 0.02, why: the paper gives it as approximate.}
  - says: Importance of {feature}
    source: Feature importance analysis
    each:
      feature: [Speed Agility Score, Improvement Rate, Flexibility Score]
    claimed: "0.045"
    score: importance / Random forest / {feature}
    readings:
      the forest that selects features, before SMOTE: importance / Selecting forest / {feature}
    margin: *approximate
    note: The paper says 0.04 to 0.05, and this is the middle.
  - says: Speed, improvement, flexibility, knowledge, BMI, endurance and skills complete the top ten
    source: Feature importance analysis
    holds: importance / Random forest / rest of the top ten
    readings:
      the forest that selects features, before SMOTE: importance / Selecting forest / rest of the top ten

  - says: The chance of {label} changes most sharply at this z-score of {feature}
    source: Partial dependence analysis
    each:
      label: [Low, High]
      feature: [Attendance Rate, Overall PE Performance Score]
    claimed:
      - ["-1.0", "-1.0"]
      - ["0.5", "1.0"]
    score: dependence / {label} / {feature}
    margin: {value: 0.25, why: "the paper reads it off a plot, to the nearest half."}
  - says: Improvement, speed and knowledge move the predictions less than the three leading features
    source: Partial dependence analysis
    holds: dependence / HybridStackNet / others are flatter
  - says: The chance of Low peaks at the middle code of motivation
    source: Partial dependence analysis
    holds: dependence / Low / peaks at the middle code
    note: In alphabetical order the middle code is Low motivation.
  - says: The chance of Average is V-shaped over the codes of motivation
    source: Partial dependence analysis
    holds: dependence / Average / dips at the middle code
    note: The paper calls the curve V-shaped, then describes a peak in the middle. We test the V.
  - says: The chance of High falls over the codes of motivation
    source: Partial dependence analysis
    holds: dependence / High / falls over the codes

  - says: LIME's {edge} quartile of {feature}, as a z-score
    source: LIME-based local explanations
    each:
      feature: [Attendance Rate, Overall PE Performance Score]
      edge: [lower, middle, upper]
    claimed:
      - ["-0.46", "0.57", "1.05"]
      - [null, "0.53", "1.50"]
    score: LIME / {feature} / {edge}
    counts_as: data
    margin: {value: 0.1, why: "it is a bin's edge, given for scale."}
  - says: LIME's weights, from -0.0043 to +0.0047, their order, and its other conditions
    source: LIME-based local explanations
    untestable: They belong to two particular pupils, whom the text does not identify.
  - says: The standard deviations, the tuned settings, and the other cells of Tables 3 to 7
    source: Tables 3 to 7
    untestable: The tables are not in the text that we had.
  - says: The model predicts engagement as well as success
    source: Abstract
    untestable: The dataset has one label, and no column measures engagement as an outcome.

assumptions:
  - open: What does the meta-learner see?
    ours: Probabilities. The stack on labels is shown beside it.
    why: >-
      The model description says that it combines probabilities, while equation 11 passes it two
      labels. We knew from a first trial that labels score a little higher.
    choice: meta_learner_sees
    options: [probabilities, labels]
  - open: Where does SMOTE run?
    ours: >-
      On the training rows, and again in the inner folds for tuning. The stack's own five folds
      then split the resampled training rows.
    why: >-
      The paper confines all preprocessing to training partitions, and trains the stack on the
      preprocessed data. It also promises no leakage between base learners and meta-learner, which
      SMOTE inside each base learner would give. Its section on preprocessing can be read as
      resampling the whole file first. Leaving SMOTE out goes against its text, and we knew from a
      first trial that it scores higher.
    choice: oversampling
    options: [on the training rows, in each base learner, before the split, nowhere]
    leaks: [before the split]
  - open: How many features does a tree try at each split?
    ours: The square root of their number, which is scikit-learn's default.
    why: >-
      The text says a random subset, and a grid search may have chosen its size. We knew from a
      first trial that trying all of them scores higher.
    choice: features_per_split
    options: [square root, all]
  - open: The grids, and the settings chosen from them
    ours: >-
      Depth for the tree and the forest (100 trees); kernel and C for the SVM; neighbours for KNN;
      C of 0.1, 1 or 10 for the meta-learner. The chapter's code lists the other values.
    why: The text names kernel type and tree depth. Table 3 is not in the text that we had.
    choice: settings
    options: [our grids, library defaults]
  - open: Is the pupil's ID a feature?
    ours: No.
    why: It is a row number, and is not among the features that the paper ranks.
    choice: row_number
    options: [left out, kept]
  - open: Were gradient boosting, XGBoost and the MLP tuned?
    ours: No. They have their libraries' defaults.
    why: The text describes grids for the other four learners only.
  - open: SMOTE's neighbours, in a class of 12 pupils
    ours: Five, or one fewer than the rarest class has rows.
    why: Five is the library's default, and an inner training fold keeps 7 or 8 such pupils.
  - open: How the SVM handles three classes, and where its probabilities come from
    ours: scikit-learn's SVC with one-vs-rest margins, and Platt's sigmoid on five folds.
    why: >-
      The paper used scikit-learn. Its SVC trains pairs of classes and reports them one-vs-rest.
  - open: How precision, recall, F1, Jaccard and AUC are averaged over classes
    ours: >-
      Weighted by class size. AUC is the plain mean over classes, and the areas quoted with the
      ROC figure pool all classes (micro-averaging).
    why: >-
      The text says weighted, though its equations are plain means. It gives two sets of AUCs, and
      a figure with one curve a model needs pooling.
  - open: Which class is which in the confusion matrices?
    ours: Its Low is the file's Average, its Medium is High, and its High is Low.
    why: >-
      Its rows hold 48.6, 2.4 and 49 pupils a fold. These are the sizes of Average, High and Low,
      the classes in alphabetical order.
  - open: Which fit is explained, and what does LIME sample from?
    ours: The first fold of each repeat, and its resampled training rows.
    why: The paper shows one fit, and its LIME conditions are z-scores.
