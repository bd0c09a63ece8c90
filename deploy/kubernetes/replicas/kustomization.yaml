# Three servers on a PostgreSQL of yours. docs/deploy.md makes the two Secrets that they need.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
  - backup.yaml
  - claims.yaml
  - disruption-budget.yaml
patches:
  - path: statefulset.yaml
replacements:
  # So that the image is named once, in the base.
  - source:
      kind: StatefulSet
      fieldPath: spec.template.spec.containers.[name=server].image
    targets:
      - select: {kind: CronJob}
        fieldPaths: [spec.jobTemplate.spec.template.spec.containers.0.image]
