format: 1
name: kaggle-heart-303
title: Cleveland as recoded on Kaggle, 303 rows
source: Kaggle, uploaded by ronitf; derived from UCI data set 45
credit: Andras Janosi, William Steinbrunn, Matthias Pfisterer and Robert Detrano
licence: CC BY 4.0
file: kaggle-heart-303.csv
sha256: 7c3014365675306819510a49ff289efbec1d1a6a666a2dc7652f1547b383d859
copy_of: cleveland
target: target
classes: {0: 138, 1: 165}
disease: [0]
columns:
  age: years
  sex: 1 male, 0 female
  cp: chest pain (0 none, 1 atypical angina, 2 non-anginal, 3 typical)
  trestbps: resting systolic pressure, mmHg
  chol: serum cholesterol, mg/dl
  fbs: 1 if fasting blood sugar is over 120 mg/dl
  restecg: resting ECG (0 hypertrophy, 1 normal, 2 ST-T abnormality)
  thalach: highest heart rate in the exercise test
  exang: 1 if exercise brought on angina
  oldpeak: ST depression under exercise
  slope: slope of the ST segment at peak exercise (0 down, 1 flat, 2 up)
  ca: major vessels seen on fluoroscopy, 0 to 3; 4 is missing
  thal: thallium scan (1 fixed defect, 2 normal, 3 reversible defect; 0 is missing)
  target: 0 disease, 1 no disease
faults:
  - One row appears twice, so there are 302 patients.
  - The labels are inverted. A target of 1 marks the patients whom the original records as
    healthy.
  - Missing values are stored as ca = 4 and thal = 0.
  - The codes of cp, restecg, slope and thal differ from those of the original.
