apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: pdp
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: pdp
  policyTypes: [Ingress, Egress]
  ingress:
    # Label the namespaces of the agents, the ingress controller and Prometheus.
    - from:
        - namespaceSelector:
            matchLabels:
              pdp-client: "true"
      ports:
        - {protocol: TCP, port: http}
  egress:
    # DNS, wherever the cluster runs it.
    - ports:
        - {protocol: UDP, port: 53}
        - {protocol: TCP, port: 53}
    # PostgreSQL. Add a "to" that names your server.
    - ports:
        - {protocol: TCP, port: 5432}
    # Single sign-on, prompt hooks, the webhook and the export need a rule too, such as:
    # - to:
    #     - ipBlock: {cidr: 203.0.113.0/24}
    #   ports:
    #     - {protocol: TCP, port: 443}
