# A sound paper, as a control: audit check examples/wisconsin.yaml
format: 1
id: wisconsin
paper:
  title: Wisconsin diagnostic breast cancer, one separating plane on three features
  authors: [Wolberg, Street, Mangasarian]
data:
  dataset: breast-cancer
  target: diagnosis
  positive: malignant
  features: [worst area, worst smoothness, mean texture]
  described: {rows: 569, positives: 212}
protocol: {split: kfold, folds: 10, repeats: 10}
methods:
  plane:
    steps: [StandardScaler, LogisticRegression: {C: 1000000}]
    assumed:
      - what: Logistic regression with no penalty finds the plane. The score is a mean of ten repeats.
        why: The authors used a linear programme, which has no penalty, and repeated 10-fold cross-validation.
claims:
  - {id: headline, method: plane, scores: {accuracy: 97.5%}}
