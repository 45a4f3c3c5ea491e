paper:
  name: DKBNE-AlexNet
  title: >-
    A hybrid deep Kronecker and BN-eLU-AlexNet framework for early prediction of learner outcomes
    in e-learning platforms
  venue: A Frontiers journal

caution: >-
  The paper's list of predictors is not in the text that we had, and one column of our own list
  makes our copy of its network unsteady.
headline: DKBNE-AlexNet's pooled MAE
corrected:
  says: trained on earlier terms and other learners, tested on the last term
  score: next term / DKBNE-AlexNet / mae
  baseline: next term / Do nothing / mae

claims:
  - says: "{count} in the study"
    source: Section 3.1
    each: {count: [starting enrolments, enrolments, learners, presentations, modules]}
    claimed: ["32,593", "24,153", "22,234", "22", "7"]
    score: cohort / OULAD / {count}
    margin: exact
    counts_as: data
  - says: the {end} cutoff day
    source: Section 3.2
    each: {end: [earliest, latest]}
    claimed: ["58", "67"]
    score: cohort / OULAD / {end} cutoff day
    margin: exact
    counts_as: data
  - says: the number of predictors
    source: Section 3.3
    claimed: "84"
    untestable: >-
      Our text names kinds of predictor but does not list them, so our count reflects our own list.
    counts_as: data

  - says: "{model}'s pooled MAE"
    source: Section 6.1
    each: {model: [Random forest, LightGBM, BN-eLU-AlexNet, DKN, DKBNE-AlexNet]}
    claimed: ["10.916", "10.918", "11.173", "11.416", "11.424"]
    score: pooled / {model} / mae
  - says: DKBNE-AlexNet's pooled RMSE
    source: Section 6.1
    claimed: "14.843"
    score: pooled / DKBNE-AlexNet / rmse
  - says: DKBNE-AlexNet's pooled R²
    source: Section 6.1
    claimed: "0.117"
    score: pooled / DKBNE-AlexNet / r2
    counts_as: restatement
    note: On a given cohort, R² follows from the RMSE.
  - says: the random forest has the lowest pooled MAE of the five
    source: Section 6.1
    holds: pooled / Random forest / lowest of the five
  - says: both tree ensembles have a lower pooled MAE than every network
    source: Sections 6.1 and 7
    holds: pooled / Tree ensembles / lower than every network

  - says: "{model} does not differ significantly from the random forest"
    source: Section 6.2
    each: {model: [LightGBM, BN-eLU-AlexNet, DKN, DKBNE-AlexNet]}
    holds: by presentation / {model} / no significant difference
  - says: the SD of DKBNE-AlexNet's MAE over folds
    source: Section 6.2
    claimed: "0.61"
    score: spread / DKBNE-AlexNet / SD over folds
    margin: {value: 0.11, why: the standard error of an SD of this size from 15 folds.}
  - says: DKBNE-AlexNet's MAE varies less over folds than the tree ensembles'
    source: Section 6.2
    holds: spread / DKBNE-AlexNet / steadier than both tree ensembles
    note: Our text says that stability improved, and names no rival. The comparison is ours.
    counts_as: our comparison

  - says: DKBNE-AlexNet's individual predictions beat the mean
    source: Section 6.3
    score: as described / DKBNE-AlexNet / mae
    beats: as described / Do nothing / mae
    note: This is stricter than the paper, which says only that its predictions vary. Ours do.
    counts_as: our comparison
  - says: the residuals' {figure}
    source: Section 6.3
    each: {figure: [mean, SD]}
    claimed: ["0.66", "14.53"]
    score: residuals / DKBNE-AlexNet / {figure}
    readings:
      predictions averaged over three repeats: residuals in threes / DKBNE-AlexNet / {figure}
    margin: {value: 0.3, why: "that of the RMSE, which is in the same points."}
  - says: low scores are overpredicted and high scores underpredicted
    source: Section 6.3
    holds: residuals / DKBNE-AlexNet / compressed

  - says: BN-eLU-AlexNet has the lowest pooled MAE of the three networks
    source: Section 6.4
    holds: pooled / BN-eLU-AlexNet / lowest of the networks
  - says: the hybrid's pooled MAE is no lower than the DKN's
    source: Section 6.4
    holds: pooled / DKBNE-AlexNet / no lower than the DKN
  - says: the three networks' bootstrap intervals overlap
    source: Section 6.4
    holds: pooled / Networks / intervals overlap

  - says: "importance of distinct materials: mean"
    source: Section 6.5
    claimed: "0.329"
    score: importance / distinct materials / mean
    margin: {value: 0.18, why: &half half the width of the paper's own interval.}
  - says: "importance of highest education: mean"
    source: Section 6.5
    claimed: "0.208"
    score: importance / highest education / mean
    margin: {value: 0.03, why: *half}
  - says: "importance of active days: mean"
    source: Section 6.5
    claimed: "0.168"
    score: importance / active days / mean
    margin: {value: 0.05, why: *half}
  - says: "importance of forum clicks: mean"
    source: Section 6.5
    claimed: "0.103"
    score: importance / forum clicks / mean
    margin: {value: 0.03, why: *half}
  - says: "importance of IMD band: mean"
    source: Section 6.5
    claimed: "0.086"
    score: importance / IMD band / mean
    margin: {value: 0.02, why: *half}
  - says: "importance of distinct materials: {end}"
    source: Section 6.5
    each: &ends {end: [lower limit, upper limit]}
    claimed: ["0.163", "0.528"]
    score: importance / distinct materials / {end}
    margin: {value: 0.18, why: *half}
    counts_as: restatement
  - says: "importance of highest education: {end}"
    source: Section 6.5
    each: *ends
    claimed: ["0.177", "0.238"]
    score: importance / highest education / {end}
    margin: {value: 0.03, why: *half}
    counts_as: restatement
  - says: "importance of active days: {end}"
    source: Section 6.5
    each: *ends
    claimed: ["0.117", "0.221"]
    score: importance / active days / {end}
    margin: {value: 0.05, why: *half}
    counts_as: restatement
  - says: "importance of forum clicks: {end}"
    source: Section 6.5
    each: *ends
    claimed: ["0.073", "0.134"]
    score: importance / forum clicks / {end}
    margin: {value: 0.03, why: *half}
    counts_as: restatement
  - says: "importance of IMD band: {end}"
    source: Section 6.5
    each: *ends
    claimed: ["0.068", "0.105"]
    score: importance / IMD band / {end}
    margin: {value: 0.02, why: *half}
    counts_as: restatement
  - says: "importance of the first active day: mean"
    source: Section 6.5
    claimed: "0.025"
    score: importance / first active day / mean
    margin: {value: 0.02, why: half the width of the paper's narrowest interval.}
  - says: the importance of {predictor} has an adjusted p below 0.001
    source: Section 6.5
    each: {predictor: [distinct materials, highest education, active days, forum clicks, IMD band]}
    holds: importance / {predictor} / p below 0.001
    readings:
      three repeats tested together: importance in threes / {predictor} / p below 0.001
  - says: the first active day stays significant after Holm's adjustment
    source: Section 6.5
    holds: importance / first active day / p below 0.05
    readings:
      three repeats tested together: importance in threes / first active day / p below 0.05
    note: The paper's adjusted p is 0.001.
  - says: distinct materials matter most
    source: Section 6.5
    holds: importance / Ranking / distinct materials first
  - says: materials, education, active days, forum clicks and IMD band are the five that matter most
    source: Section 6.5
    holds: importance / Ranking / the same five
  - says: course-design predictors generally matter less than those five
    source: Sections 6.5 and 7
    holds: importance / Ranking / course design below the five
    note: We ask that the mean course-design importance be below each of the five.

assumptions:
  - open: The cutoff day, and the target where weights are zero
    ours: >-
      A quarter of the presentation's length, rounded to a whole day. Assessments of weight zero are
      left out, except in module GGG, where all weigh zero and we take the plain mean.
    why: This gives the paper's counts of enrolments and learners exactly.
  - open: The 84 predictors
    ours: Those of every kind that section 3.3 names. The chapter counts them.
    why: >-
      The list is not in the text that we had. The other option leaves out the count of Elluminate
      (live classroom) sites, which we singled out after seeing the networks' errors.
    choice: columns
    options: [all, all but Elluminate sites]
  - open: Imputation and encoding
    ours: >-
      Medians and standardisation for numbers; one-hot categories, with missing as a level of its
      own. No logarithms and no clipping.
    why: >-
      The text that we had names these three steps and no other. The other option clips each z-score
      at 3 standard deviations.
    choice: numbers
    options: [z-scores, clipped z-scores]
  - open: The networks' remaining sizes
    ours: >-
      Kronecker rank 4, dropout 0.1, token stages of 32, 48, 64, 64 and 48 channels, and a fusion
      space of 96.
    why: Table 2 is not in the text that we had. The stages widen and then narrow, as AlexNet's do.
  - open: The DKN's residual projection
    ours: A third Kronecker layer, to 96, plus a dense linear path from the input.
    why: Section 4.1 names two Kronecker layers and a residual projection, and no more.
  - open: The loss
    ours: Squared error on the standardised target.
    why: It is the common default. Huber's loss is nearer to the absolute error that judges.
    choice: loss
    options: [squared, Huber]
  - open: The optimiser and its batches
    ours: Adam at 0.001 on batches of 256, for up to 100 epochs, stopping after 5 without a gain.
    why: These are common defaults, and we tuned none of them.
    choice: batch_size
    options: [256, 1024]
  - open: The inner validation
    ours: Whole presentations, about 15% of the training rows, and the same ones in both stages.
    why: It mirrors the outer folds, and no test row takes part.
  - open: The stage that trains the wide path
    ours: The second, starting from zero.
    why: The paper adds it to the final prediction, and the untrained hybrid must equal its anchor.
  - open: The tree ensembles' settings
    ours: >-
      A forest of 200 trees that try a third of the columns at each split, with leaves of at least
      5 rows. LightGBM's defaults, on numbered categories.
    why: The usual settings for regression, untuned.
  - open: How folds are drawn and pooled
    ours: >-
      Presentations are dealt into five folds at random in each repeat. A pooled score covers one
      repeat's predictions, and each test's outcome is judged repeat by repeat.
    why: >-
      The verdict rule needs separate repeats. The paper may have averaged its three, so some claims
      are also tried on ours, three at a time.
  - open: The sign of a residual
    ours: Observed minus predicted.
    why: This is the usual convention.
  - open: What makes the permutation group-aware
    ours: >-
      A learner's predictor is shuffled within each held-out presentation, and a course-design
      predictor is swapped between them. Intervals resample presentations, and p-values come from
      Wilcoxon's test on the presentations.
    why: Shuffling a course's own constant within the course would change nothing.
