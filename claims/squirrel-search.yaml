format: 1
id: squirrel-search
paper:
  title: Heart Disease Prediction Using Improved Squirrel Search Algorithm
  authors: [Rajalakshmi, Ragulraja, Kalvi, Dhinesh Kumar, Murugan]
  year: 2023
  note: Audited from the text alone, without its tables and figures.

data:
  dataset: cleveland
  target: num
  positive: [1, 2, 3, 4]
  missing: drop

protocol: {split: unstated}

experiments:
  prediction: {}   # the claims that the readings apply to

methods:
  improved-squirrel-search:
    steps: [SquirrelSelector: {population: 50, iterations: 20}, RandomForestClassifier]
    repeats: 3
    assumed:
      - what: >-
          50 squirrels search for 20 iterations. A subset's fitness is the 3-fold accuracy of a
          100-tree forest on the training rows.
        why: The paper gives no budget, fitness function or forest settings.
      - what: Gliding, seasons and Lévy flights follow Jain, Singh and Rani (2019).
        why: The paper cites that algorithm and gives no equations.
      - what: >-
          The predator probability falls as 0.099·(1 − t/T)^10 + 0.001, and the cloud model's
          spread shrinks from a quarter of the range.
        why: The four improvements are described in words only.
  plain-squirrel-search:
    extends: improved-squirrel-search
    set:
      SquirrelSelector.adaptive_predator: false
      SquirrelSelector.cloud_positions: false
      SquirrelSelector.greedy_selection: false
      SquirrelSelector.dimension_search: false
    assumed:
      - what: >-
          Plain squirrel search has the same 50 squirrels and 20 iterations. It is compared on the
          UCI file only.
        why: The paper prints no such comparison, and the Kaggle file holds the same patients.
  forest-on-all-features:
    steps: [RandomForestClassifier]
    repeats: 3
  selection-by-importance:
    steps: [SelectFromModel: {estimator: RandomForestClassifier}, RandomForestClassifier]
    repeats: 3
    assumed:
      - what: Selection by importance keeps the features of above-average importance in a forest.
        why: Section III names no particular method.

claims:
  - id: headline
    experiment: prediction
    method: improved-squirrel-search
    where: Conclusion
    scores: {accuracy: over 98.38%}
  - id: five-features
    experiment: prediction
    method: improved-squirrel-search
    where: Conclusion
    subset: [cp, trestbps, oldpeak, ca, thal]
  - id: beats-all-features
    experiment: prediction
    where: Abstract and section IV
    note: The paper says that fewer features give better decisions, and prints no figure for it.
    ranking: {best: improved-squirrel-search, over: [forest-on-all-features]}
  - id: beats-selection-by-importance
    experiment: prediction
    where: Sections III and IV
    note: The paper says that selection by importance is less accurate, and prints no figure for it.
    ranking: {best: improved-squirrel-search, over: [selection-by-importance]}
  - id: beats-plain-search
    where: Section VII
    note: >-
      The paper says that its four changes improve the search. This asks whether the forest then
      predicts better.
    ranking: {best: improved-squirrel-search, over: [plain-squirrel-search]}

readings:
  - id: without-age-and-sex
    title: age and sex left out
    experiment: prediction
    why: Section VI removes age and sex, while section VIII lists all 13 features.
    data: {exclude: [age, sex]}
  - id: kaggle-file
    title: the 1,025-row Kaggle file
    experiment: prediction
    why: Section VI takes the data from Kaggle, whose best-known copy has 1025 rows.
    data: {dataset: kaggle-heart-1025, target: target, positive: 0}
  - id: kaggle-without-age-and-sex
    title: the Kaggle file, less age and sex
    experiment: prediction
    why: Section VI takes the data from Kaggle, perhaps its 1025-row copy, and removes age and sex.
    data: {dataset: kaggle-heart-1025, target: target, positive: 0, exclude: [age, sex]}

assumed:
  - what: The UCI data is the 297 complete Cleveland rows.
    why: The conclusion names the UCI dataset, and no size is given anywhere.

questions:
  - >-
    Section VI takes the data from Kaggle, and the conclusion from UCI. Which file gave the accuracy
    of 98.38%, and how many rows does it have?
  - >-
    Section VI removes age and sex, and section VIII lists all 13 features. Which features did the
    squirrel search choose from?
