apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: speedbonbon
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: speedbonbon
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: grpc
        - port: http
    # The admin port asks for no token.
    - ports:
        - port: admin
      from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
