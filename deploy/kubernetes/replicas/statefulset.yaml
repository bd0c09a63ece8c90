apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: speedbonbon
spec:
  replicas: 3
  template:
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: speedbonbon
      containers:
        - name: server
          env:
            - {name: SPEEDBONBON_SECRETS, value: /etc/speedbonbon-secrets}
            - {name: SPEEDBONBON_ARCHIVE, value: /var/lib/speedbonbon-shared/archive}
            - name: SPEEDBONBON_LEDGER
              valueFrom:
                secretKeyRef: {name: speedbonbon-ledger, key: url}
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: speedbonbon-ledger, key: password}
          # An hour, as a new replica copies the whole ledger first.
          startupProbe:
            failureThreshold: 1800
          # Others can take its calls, so a replica that is cut off leaves the Service at once.
          readinessProbe:
            periodSeconds: 2
            failureThreshold: 2
          volumeMounts:
            - {name: secrets, mountPath: /etc/speedbonbon-secrets, readOnly: true}
            - {name: archive, mountPath: /var/lib/speedbonbon-shared}
        # The CronJob makes one backup for all.
        - name: backup
          $patch: delete
      volumes:
        - name: secrets
          secret: {secretName: speedbonbon-secrets, defaultMode: 0440}
        - name: archive
          persistentVolumeClaim: {claimName: speedbonbon-archive}
        - name: backups
          persistentVolumeClaim: {claimName: speedbonbon-backups}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}
