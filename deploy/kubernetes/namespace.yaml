apiVersion: v1
kind: Namespace
metadata:
  name: pdp
  labels:
    pod-security.kubernetes.io/enforce: restricted
