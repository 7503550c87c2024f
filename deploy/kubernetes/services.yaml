apiVersion: v1
kind: Service
metadata:
  name: pdp
spec:
  selector:
    app.kubernetes.io/name: pdp
  ports:
    - {name: http, port: 8080, targetPort: http}
---
# Every replica, ready or not: for Prometheus, and for repairing a damaged document.
apiVersion: v1
kind: Service
metadata:
  name: pdp-replicas
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: pdp
  ports:
    - {name: http, port: 8080, targetPort: http}
