format: 1
name: switzerland
title: Heart disease, university hospitals of Zurich and Basel
source: UCI Machine Learning Repository, Heart Disease (data set 45)
credit: Andras Janosi, William Steinbrunn, Matthias Pfisterer and Robert Detrano
licence: CC BY 4.0
file: switzerland.csv
sha256: 0c21f490944e4a0d7c57c48750e0f45f74d296da792829f47d4315b68d16b572
target: num
classes: {0: 8, 1: 48, 2: 32, 3: 30, 4: 5}
disease: [1, 2, 3, 4]
fingerprint: [age, trestbps, thalach, oldpeak]
columns:
  age: years
  sex: 1 male, 0 female
  cp: chest pain (1 typical angina, 2 atypical, 3 non-anginal, 4 none)
  trestbps: resting systolic pressure, mmHg
  chol: serum cholesterol, mg/dl
  fbs: 1 if fasting blood sugar is over 120 mg/dl
  restecg: resting ECG (0 normal, 1 ST-T abnormality, 2 hypertrophy)
  thalach: highest heart rate in the exercise test
  exang: 1 if exercise brought on angina
  oldpeak: ST depression under exercise
  slope: slope of the ST segment at peak exercise (1 up, 2 flat, 3 down)
  ca: major vessels seen on fluoroscopy, 0 to 3
  thal: thallium scan (3 normal, 6 fixed defect, 7 reversible defect)
  num: 0 no disease, 1 to 4 disease
faults:
  - Cholesterol is 0 in every row, which stands for a missing value.
  - Most rows lack fbs and ca.
  - Only 8 of the 123 patients are free of disease.
