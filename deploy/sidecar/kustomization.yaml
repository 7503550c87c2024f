# An agent of yours with the MCP proxy beside it: see docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: agents
resources:
  - deployment.yaml
images:
  - name: pdp
    newName: registry.example/pdp # where you pushed the image
    newTag: v0.2.0
  - name: agent
    newName: registry.example/agent
    newTag: v1.0.0
# A change to the list restarts the pods.
configMapGenerator:
  - name: mcp-servers
    files: [servers.json]
