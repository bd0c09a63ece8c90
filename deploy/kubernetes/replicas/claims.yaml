# Any replica may come to write these. The archive's file system must honour flock across nodes.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: speedbonbon-archive
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 50Gi}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: speedbonbon-backups
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 200Gi}
