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

methods:
  squirrel-forest:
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

claims:
  - id: headline
    method: squirrel-forest
    where: Conclusion
    scores: {accuracy: over 98.38%}
  - id: five-features
    method: squirrel-forest
    where: Conclusion
    subset: [cp, trestbps, oldpeak, ca, thal]

readings:
  - id: without-age-and-sex
    why: Section VI removes age and sex, while section VIII lists all 13 features.
    data: {exclude: [age, sex]}
  - id: kaggle-file
    why: Section VI takes the data from Kaggle, whose best-known copy has 1025 rows.
    data: {dataset: kaggle-heart-1025, target: target, positive: 0}
  - id: kaggle-without-age-and-sex
    why: The Kaggle file, with age and sex removed.
    data: {dataset: kaggle-heart-1025, target: target, positive: 0, exclude: [age, sex]}

assumed:
  - what: The UCI data is the 297 complete Cleveland rows.
    why: The conclusion names the UCI dataset, and no size is given anywhere.

questions:
  - Which file was used, the UCI one or a Kaggle copy, and how many rows does it have?
