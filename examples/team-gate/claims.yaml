# A team's own numbers, gated in CI: audit gate claims.yaml --baseline baseline/results.json
format: 1
id: triage-model
paper: {title: The numbers in our model's README}
data:
  dataset: breast-cancer   # your own table goes here, as `file: data/patients.csv`
  target: diagnosis
  positive: malignant
  features: [mean texture, mean smoothness, mean symmetry, mean concavity]
protocol: {split: kfold, folds: 5}
methods:
  model:
    steps: [StandardScaler, KNeighborsClassifier: {n_neighbors: 15, weights: distance}]
claims:
  - id: headline
    method: model
    where: README.md
    scores: {accuracy: 89%, auroc: 0.96}
