# Asks whichever replica is ready. Its pod lacks the servers' label, so no Service selects it.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: speedbonbon-backup
spec:
  schedule: 0 3 * * *
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          enableServiceLinks: false
          automountServiceAccountToken: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: backup
              image: speedbonbon
              args: [speedbonbon, backup, --keep, "7"]
              env:
                - {name: SPEEDBONBON_SERVER, value: "speedbonbon:50051"}
                - {name: SPEEDBONBON_SECRETS, value: /etc/speedbonbon-secrets}
              resources:
                requests: {cpu: 10m, memory: 32Mi}
                limits: {memory: 512Mi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - {name: config, mountPath: /etc/speedbonbon, readOnly: true}
                - {name: secrets, mountPath: /etc/speedbonbon-secrets, readOnly: true}
          volumes:
            - name: config
              configMap: {name: speedbonbon-config}
            - name: secrets
              secret: {secretName: speedbonbon-secrets, defaultMode: 0440}
