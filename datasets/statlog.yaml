format: 1
name: statlog
title: Statlog (Heart)
source: UCI Machine Learning Repository, data set 145, with the names and labels of data set 45
credit: Andras Janosi, William Steinbrunn, Matthias Pfisterer and Robert Detrano
licence: CC BY 4.0
file: statlog.csv
sha256: f812753966ffec2bb1c5594860f6ec4ca7e7fbca717fe95bf853d793c3f915c7
copy_of: cleveland
target: num
classes: {0: 150, 1: 120}
disease: [1]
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
  num: 0 no disease, 1 disease
faults:
  - All 270 rows are Cleveland patients, so it is no external test of a model fitted on Cleveland.
