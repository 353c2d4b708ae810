format: 1
id: framingham-grid-search
paper:
  title: Grid Search for Predicting Coronary Heart Disease by Tuning Hyper-Parameters
  year: 2022
  doi: 10.32604/csse.2022.022739
  note: >-
    Audited from the text alone, without its tables and figures. The 1420 rows of its conclusion
    are taken as a slip for 4240.

data:
  dataset: framingham
  target: TenYearCHD
  positive: 1
  missing: keep
  sample: 3700
  described: {rows: 4240, positives: 644, negatives: 3596}

protocol: {split: holdout, train_rows: 1000, test_rows: [100, 200, 300]}

methods:
  boosting:
    steps:
      - InterpolationImputer
      - SelectFromModel: {estimator: RandomForestClassifier, max_features: 10, threshold: 0}
      - ThresholdClassifier: {estimator: {GradientBoostingRegressor: {subsample: 0.5}}, cv: 3}
    tune:
      by: random
      trials: 6
      folds: 3
      metric: auroc
      space:
        GradientBoostingRegressor.learning_rate: {low: 0.01, high: 0.3, log: true}
        GradientBoostingRegressor.n_estimators: {low: 30, high: 100}
        GradientBoostingRegressor.max_depth: [1, 2, 3]
    repeats: 3
    assumed:
      - what: The random search tries six settings of learning rate, trees and depth.
        why: The paper fixes only the subsample of 0.5.
      - what: Interpolation runs along the most correlated column of the training rows.
        why: Patients have no order to interpolate along.
  random-search:
    extends: boosting
    set: {ThresholdClassifier.metric: recall, ThresholdClassifier.at_least: 0.8167}

  prepared:
    steps: [SimpleImputer, CorrelationSelector: {k: 10}, StandardScaler]
    repeats: 3
  rbf:
    extends: prepared
    then:
      - ThresholdClassifier: {estimator: {KernelRidge: {kernel: rbf}}, cv: 3}
    tune:
      by: grid
      metric: auroc
      space:
        KernelRidge.gamma: [0.003, 0.02, 0.1]
        KernelRidge.alpha: [0.1, 1, 10]
    assumed:
      - what: The RBF model is kernel ridge, with a 5-fold grid over its length scale and penalty.
        why: >-
          The paper gives the kernel and the folds, but no learner or grid. Kernel ridge has a
          closed form, so the paper's 500 iterations don't apply.
  second-grid-search:
    extends: rbf
    set: {ThresholdClassifier.metric: recall, ThresholdClassifier.at_least: 0.8844}

  final-model:
    extends: prepared
    then:
      - ThresholdClassifier: {estimator: {GaussianProcessKernelRidge: {cv: 5}}, cv: 2}
    assumed:
      - what: >-
          A Gaussian process learns the kernel's length scale and period. Kernel ridge, on a grid
          around them, predicts.
        why: The paper has the first learn the function and the second give the predictions.
      - what: The periodic kernel is a product of one ExpSineSquared kernel for each feature.
        why: On a distance in ten dimensions that kernel is not positive definite, and can't be fitted.
  final-grid-search:
    extends: final-model
    set: {ThresholdClassifier.metric: recall, ThresholdClassifier.at_least: 0.902}

  boosting-at-best-f1: {extends: boosting, set: &best-f1 {ThresholdClassifier.metric: f1}}
  rbf-at-best-f1: {extends: rbf, set: *best-f1}
  final-model-at-best-f1: {extends: final-model, set: *best-f1}

claims:
  - id: headline
    method: final-grid-search
    where: Table 5, as the text reports it
    scores: {accuracy: 86%, recall: 90.2%, f1: 82.1%}
  - id: random-search-scores
    method: random-search
    where: Table 5, as the text reports it
    scores: {accuracy: 72%, recall: 81.67%, f1: 69.78%}
  - id: rbf-grid-scores
    method: second-grid-search
    where: Table 5, as the text reports it
    scores: {accuracy: 82%, recall: 88.44%, f1: 75.1%}
  - {id: final-grid-kappa, method: final-grid-search, where: Figure 6, scores: {kappa: 0.62}}
  - {id: random-search-kappa, method: random-search, where: Figure 6, scores: {kappa: 0.28}}
  - {id: rbf-grid-kappa, method: second-grid-search, where: Figure 6, scores: {kappa: 0.45}}
  - {id: final-grid-errors, method: final-grid-search, where: Table 4, scores: {mae: 0.38, rmse: 0.43, rae: 0.65}}
  - id: final-grid-wins
    where: Table 5
    ranking: {best: final-model-at-best-f1, over: &rivals [boosting-at-best-f1, rbf-at-best-f1]}
  - id: final-grid-wins-on-recall
    where: Table 5
    ranking: {best: final-model-at-best-f1, over: *rivals, metric: recall}
  - id: final-grid-wins-on-f1
    where: Table 5
    ranking: {best: final-model-at-best-f1, over: *rivals, metric: f1}
  - id: final-grid-wins-on-kappa
    where: Figure 6
    ranking: {best: final-model-at-best-f1, over: *rivals, metric: kappa}
  - id: final-grid-wins-on-error
    where: Table 4
    ranking: {best: final-model-at-best-f1, over: *rivals, metric: rmse}

readings:
  - id: three-conditions
    title: stroke, hypertension or diabetes as the target
    why: >-
      The target may be having any of stroke, hypertension and diabetes, which the section on the
      RBF model names as the targets.
    data: &three
      target: {any_of: [prevalentStroke, prevalentHyp, diabetes]}
      exclude: [TenYearCHD]
      described: {positives: null, negatives: null}
      suspect:
        sysBP: Of these positives 96% have hypertension, which a high systolic pressure defines.
        diaBP: A high diastolic pressure defines hypertension too.
        BPMeds: Blood pressure medication is taken for hypertension.
  - id: network
    title: a small neural network as the model
    why: >-
      The final model may be a small neural network, since the paper's grid over learning rate,
      dropout, batch size and epochs fits none of the three models that it describes.
    methods: &network
      final-model:
        then:
          - ThresholdClassifier:
              estimator: {ConvNetClassifier: {filters_1: 0, filters_2: 0, dense_1: 16}}
              cv: 3
        tune:
          by: grid
          metric: auroc
          space:
            ConvNetClassifier.learning_rate: [0.001, 0.01]
            ConvNetClassifier.dropout: [0.0, 0.2]
            ConvNetClassifier.batch_size: [32, 128]
            ConvNetClassifier.epochs: [20, 50]
        assumed:
          - what: The network has one hidden layer of 16 units, and two values for each setting.
            why: The text gives no layers, and its table of values was not available.
  - id: network-three-conditions
    title: a neural network, and stroke, hypertension or diabetes as the target
    why: >-
      The final model may be a small neural network, and the target may be having any of stroke,
      hypertension and diabetes.
    data: *three
    methods: *network
  - id: forest
    title: a random forest as the model
    why: The final model may be a random forest, which the abstract names as the classifier.
    methods: &forest
      final-model:
        then: [ThresholdClassifier: {estimator: RandomForestClassifier, cv: 3}]
        assumed: []
  - id: forest-three-conditions
    title: a random forest, and stroke, hypertension or diabetes as the target
    why: >-
      The final model may be a random forest, and the target may be having any of stroke,
      hypertension and diabetes.
    data: *three
    methods: *forest

assumed:
  - what: >-
      For its printed scores, each model's cut is the most accurate one that reaches its printed
      recall, chosen by cross-validation on its training rows. Searches are scored by AUROC, which
      needs no cut.
    why: >-
      The models are regressors and no cut is stated. The paper aims at few false negatives, and a
      cut of one half would miss most positives.
  - what: Where the three models are ranked, each is cut where its F1 is best on its training rows.
    why: A ranking needs one rule for all, since a different recall for each would decide it.
  - what: >-
      The random-search model imputes by interpolation and selects ten features by forest
      importance. The grid models impute by the mean and select by correlation.
    why: The paper describes both ways of each, the first pair along with its random search.
  - what: The six unlabelled scores of the first two models are in pairs, by metric.
    why: They follow the order recall, F1, accuracy, and rise from one model to the next.

questions:
  - >-
    The paper names TenYearCHD as the label, but the section on the RBF model names stroke,
    hypertension and diabetes as the targets. Which target are Tables 4 and 5 about?
  - >-
    The three models of Table 5 are regressors, and the text gives no threshold. How was each
    model's output turned into a class?
