# Three replicas on a PostgreSQL server of yours: see docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pdp
resources:
  - namespace.yaml
  - statefulset.yaml
  - services.yaml
  - disruption-budget.yaml
  - network-policy.yaml
images:
  - name: pdp
    newName: registry.example/pdp # where you pushed the image
    newTag: v0.2.0
# Any setting of docs/configuration.md that is no secret. A change restarts the replicas, one at a time.
configMapGenerator:
  - name: pdp
    literals:
      - PDP_MAX_STALENESS=2m
      - PDP_RETENTION=90d
      - PDP_JOURNAL_LIMIT=1GiB
      - PDP_SHUTDOWN_DELAY=5s
      - PDP_SHUTDOWN_TIMEOUT=20s
