apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: pdp
spec:
  replicas: 3
  serviceName: pdp-replicas
  # No replica depends on another. Updates still go one at a time.
  podManagementPolicy: Parallel
  minReadySeconds: 10
  selector:
    matchLabels:
      app.kubernetes.io/name: pdp
  template:
    metadata:
      labels:
        app.kubernetes.io/name: pdp
    spec:
      automountServiceAccountToken: false
      # The variables of a service called pdp would look like settings.
      enableServiceLinks: false
      # The pause below, the shutdown delay, and the shutdown time-out twice: for requests, and for the journal.
      terminationGracePeriodSeconds: 70
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # Otherwise each start opens the journal's files to the group.
        fsGroupChangePolicy: OnRootMismatch
        # A profile of your own must allow seccomp and the three landlock calls.
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: pdp
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: pdp
      containers:
        - name: pdp
          image: pdp
          ports:
            - name: http
              containerPort: 8080
          envFrom:
            - configMapRef:
                name: pdp
            - secretRef:
                name: pdp
          env:
            # The volume's root is not the server's to make private.
            - name: PDP_DATA_DIR
              value: /var/lib/pdp/data
            # Named so that a pod does not start without them, on a database and a token of its own.
            - name: PDP_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: pdp, key: PDP_DATABASE_URL}
            - name: PDP_ADMIN_TOKEN
              valueFrom:
                secretKeyRef: {name: pdp, key: PDP_ADMIN_TOKEN}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 2
          lifecycle:
            # Keep answering until every node and load balancer has dropped this pod.
            # PDP_SHUTDOWN_DELAY then moves the clients that still hold a connection.
            preStop:
              exec:
                command: [sleep, "10"]
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: journal, mountPath: /var/lib/pdp}
            - {name: scratch, mountPath: /tmp}
      volumes:
        # For hooks. In memory, a full folder fails a write; on disk it would evict the pod.
        - name: scratch
          emptyDir: {medium: Memory, sizeLimit: 512Mi}
  volumeClaimTemplates:
    - metadata:
        name: journal
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          # More than PDP_JOURNAL_LIMIT.
          requests: {storage: 2Gi}
