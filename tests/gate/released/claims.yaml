format: 1
id: team
paper: {title: A team's model}
data: {file: table.csv, target: y, positive: 1, features: [a, b]}
protocol: {split: holdout, test_rows: 20}
rerun: {repeats: 3}
experiments:
  leaky: {data: {features: [a, "bill's 2nd"]}}
methods:
  bayes: {steps: [GaussianNB]}
claims:
  - {id: headline, method: bayes, scores: {accuracy: 70%}}
  - {id: high, method: bayes, scores: {accuracy: 85%}}
  - {id: size, described: {rows: 80}}
  - {id: wrong-size, described: {rows: 500}}
  - {id: leaky-size, experiment: leaky, described: {rows: 80}}
  - {id: cells, matrix: {tp: 8, fp: 2, fn: 2, tn: 8}, scores: {accuracy: 80%}}
  - {id: settings, hyperparameters: {step: SVC, columns: [kernel], rows: [[cubic]]}}
