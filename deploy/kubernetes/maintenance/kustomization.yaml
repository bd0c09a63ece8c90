# The pod with its volumes but no server, for a restore or a rebuild. Apply the base to go back.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
patches:
  - patch: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: speedbonbon
      spec:
        template:
          spec:
            containers:
              - name: server
                args: [sleep, infinity]
                startupProbe: null
                livenessProbe: null
              - name: backup
                $patch: delete
