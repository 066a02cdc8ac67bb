apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: receipts
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 5Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: agent
spec:
  strategy:
    type: Recreate # the volume takes one node at a time
  selector:
    matchLabels:
      app: agent
  template:
    metadata:
      labels:
        app: agent
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9457"
    spec:
      # Either of these would let the agent reach h5i's secrets.
      automountServiceAccountToken: false
      shareProcessNamespace: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch # or each start would open the receipts to the group
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 60
      initContainers:
        # As a sidecar, it is ready before the agent starts, and stops after it.
        - name: h5i
          image: h5i
          restartPolicy: Always
          args:
            - serve
            - --require-sandbox
            - --token-file=/token/token
            - --monitor=:9457
            - --log=json
            - --allow=example.com
            - --secret=PASSWORD@example.com
          env:
            - name: H5I_SIGNING_KEY_FILE
              value: /key/signing.key
            - name: H5I_SECRET_PASSWORD
              valueFrom:
                secretKeyRef: { name: h5i-logins, key: password }
          ports:
            - { name: monitor, containerPort: 9457 }
          startupProbe:
            httpGet: { path: /readyz, port: monitor }
            periodSeconds: 1
            failureThreshold: 30
          readinessProbe:
            httpGet: { path: /readyz, port: monitor }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /livez, port: monitor }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 2Gi }
          securityContext:
            runAsUser: 65532
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: token, mountPath: /token, readOnly: true }
            - { name: key, mountPath: /key, readOnly: true }
            - { name: receipts, mountPath: /var/lib/h5i }
      containers:
        - name: agent
          image: agent
          env:
            - name: H5I_URL # MCP is at /mcp
              value: http://127.0.0.1:7457
            - name: H5I_TOKEN_FILE
              value: /token/token
          securityContext:
            runAsUser: 1000
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: token, mountPath: /token, readOnly: true }
      volumes:
        - name: token
          secret: { secretName: h5i-token, defaultMode: 0440 }
        - name: key
          secret: { secretName: h5i-key, defaultMode: 0440 }
        - name: receipts
          persistentVolumeClaim: { claimName: receipts }
