apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../config
  - statefulset.yaml
  - services.yaml
  - network-policy.yaml
labels:
  - pairs:
      app.kubernetes.io/name: speedbonbon
    includeSelectors: true
images:
  - name: speedbonbon
    newName: speedbonbon # Where you pushed the image.
    newTag: 0.1.0
