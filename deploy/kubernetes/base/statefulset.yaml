# One process owns the data folder. A StatefulSet ends the old pod before it starts the new one.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: speedbonbon
spec:
  replicas: 1
  serviceName: speedbonbon-admin
  # With the default, a pod that never becomes ready blocks the update that would mend it.
  podManagementPolicy: Parallel
  template:
    metadata:
      annotations:
        kubectl.kubernetes.io/default-container: server
    spec:
      # They would set SPEEDBONBON_PORT and the like, and an unknown setting is an error.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # With the default, each mount would open the secrets to the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: server
          image: speedbonbon
          env:
            # The ingress, at whichever address the cluster gives it. Narrow this if you can.
            - name: SPEEDBONBON_TRUSTED_PROXIES
              value: 10.0.0.0/8,100.64.0.0/10,172.16.0.0/12,192.168.0.0/16,fc00::/7
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
            - {name: admin, containerPort: 9464}
          # /healthz passes while the boards load, so a long start-up is not killed.
          startupProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 3Gi}
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts: &mounts
            - {name: config, mountPath: /etc/speedbonbon, readOnly: true}
            - {name: data, mountPath: /var/lib/speedbonbon}
            - {name: backups, mountPath: /var/backups/speedbonbon}
            - {name: tmp, mountPath: /tmp}
        - name: backup
          image: speedbonbon
          args: [backup-daily, --keep, "7"]
          resources:
            requests: {cpu: 10m, memory: 32Mi}
            limits: {memory: 512Mi}
          securityContext: *confined
          volumeMounts: *mounts
      volumes:
        - name: config
          configMap:
            name: speedbonbon-config
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}
    - metadata:
        name: backups
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 200Gi}
