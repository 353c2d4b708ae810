# A sound paper with external test sets, as a control: audit check examples/detrano.yaml
format: 1
id: detrano
paper:
  title: International application of a new probability algorithm for the diagnosis of coronary artery disease
  authors: [Detrano et al.]
  year: 1989
  note: As the notes of the UCI Heart Disease data report it.
data: {dataset: cleveland, target: num, positive: [1, 2, 3, 4], missing: keep}
protocol:
  split: external
  test_data: {dataset: hungarian}
experiments:
  long-beach: {protocol: {test_data: {dataset: long-beach}}}
  switzerland: {protocol: {test_data: {dataset: switzerland}}}
methods:
  logistic:
    steps: [SimpleImputer, StandardScaler, LogisticRegression]
    assumed:
      - what: The model is derived on Cleveland, on all 13 features, with mean imputation.
        why: The notes name a logistic model and give no more.
  unknown-predictors:
    unavailable: The predictors are not given, and these files lack whole columns.
claims:
  - {id: headline, method: logistic, where: Hungary, scores: {accuracy: 77%}}
  - {id: long-beach, experiment: long-beach, method: unknown-predictors, scores: {accuracy: 79%}}
  - {id: switzerland, experiment: switzerland, method: unknown-predictors, scores: {accuracy: 81%}}
