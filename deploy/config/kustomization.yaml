# This folder as a ConfigMap. Its name has a hash of the files, so a change restarts the pod.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: speedbonbon-config
    files:
      - settings.toml
