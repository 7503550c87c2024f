apiVersion: apps/v1
kind: Deployment
metadata:
  name: agent
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: agent
  template:
    metadata:
      labels:
        app.kubernetes.io/name: agent
    spec:
      # With the right to read secrets, the agent could take the proxy's.
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      initContainers:
        # With this restart policy, the proxy starts before the agent and stops after it.
        - name: mcp
          image: pdp
          restartPolicy: Always
          args: [mcp, serve, --trust-local, "--listen=127.0.0.1:8090", --config=/etc/pdp/servers.json]
          # The servers' tokens. Only this container gets them, so the agent cannot go round it.
          envFrom:
            - secretRef:
                name: mcp
          env:
            - name: PDP_URL
              value: http://pdp.pdp.svc:8080
            - name: PDP_TOKEN
              valueFrom:
                secretKeyRef: {name: mcp, key: PDP_TOKEN}
          # A probe over HTTP would come from outside the pod, and not reach loopback.
          startupProbe:
            exec: &health
              command: [curl, -fsS, --noproxy, "*", "http://127.0.0.1:8090/healthz"]
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            exec: *health
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 512Mi}
          securityContext:
            runAsUser: 10001
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: servers, mountPath: /etc/pdp, readOnly: true}
      containers:
        - name: agent
          image: agent
          env:
            # Use whatever setting tells your agent where a server is.
            - name: ISSUES_MCP_URL
              value: http://127.0.0.1:8090/issues
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
      volumes:
        - name: servers
          configMap:
            name: mcp-servers
