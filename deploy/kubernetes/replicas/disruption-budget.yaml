apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: speedbonbon
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: speedbonbon
