apiVersion: v1
kind: Service
metadata:
  name: speedbonbon
spec:
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c}
    - {name: http, port: 8080, targetPort: http, appProtocol: http}
---
# Apart, so that exposing the service above does not expose the admin port.
apiVersion: v1
kind: Service
metadata:
  name: speedbonbon-admin
spec:
  clusterIP: None
  # Metrics matter most while the pod is not ready.
  publishNotReadyAddresses: true
  ports:
    - {name: admin, port: 9464, targetPort: admin}
