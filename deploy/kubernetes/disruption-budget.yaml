apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: pdp
spec:
  maxUnavailable: 1
  # In a long database outage no replica is ready, which must not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: pdp
