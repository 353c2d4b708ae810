# The usual paper: shared preprocessing, ten models and one table. The paper and its scores are
# made up; the data is the public Cleveland heart table.
format: 1
id: ten-models
paper: {title: Ten models for heart disease (a made-up paper)}
data: {dataset: cleveland, target: num, positive: [1, 2, 3, 4], described: {rows: 303}}
protocol: {split: kfold, folds: 10}
prepare: [SimpleImputer, StandardScaler]
methods:
  logistic: LogisticRegression
  lda: LinearDiscriminantAnalysis
  bayes: GaussianNB
  tree: {DecisionTreeClassifier: {max_depth: 4}}
  forest: RandomForestClassifier
  knn: {KNeighborsClassifier: {}, tune: {by: grid, space: {KNeighborsClassifier.n_neighbors: [5, 15]}}}
  svm: {SVC: {C: 0.5}}
  pca-svm: [{PCA: {n_components: 6}}, SVC]
  few: {extends: logistic, features: [cp, thal, ca, oldpeak]}
  vote: {VotingClassifier: {estimators: [logistic, bayes, knn], voting: soft}}
tables:
  - where: Table 4
    metrics: [accuracy (%), auroc]
    rows:
      logistic: [83.5 ± 6.1, 0.90]
      lda: [83.2 ± 6.3, 0.90]
      bayes: [83.8 ± 6.6, 0.89]
      tree: [76.9 ± 7.4, 0.80]
      forest: [82.5 ± 6.5, 0.90]
      knn: [82.2 ± 6.4, -]
      svm: [82.8 ± 6.0, 0.90]
      pca-svm: [81.5 ± 6.8, 0.88]
      few: [82.2 ± 6.2, 0.89]
      vote: [84.5 ± 5.9, 0.91 (0.87-0.94)]
    best: vote
rerun: {repeats: 3}
