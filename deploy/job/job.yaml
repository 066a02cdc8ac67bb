apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: pages
spec:
  accessModes: [ReadWriteMany] # a pod that replaces another carries on its file, on any node
  resources:
    requests:
      storage: 20Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: read
spec:
  completionMode: Indexed
  completions: 4 # the N of --shard
  parallelism: 4
  # A shard in which a URL failed exits with that status. Its next pod finds every URL done, and exits 0.
  backoffLimitPerIndex: 6
  podReplacementPolicy: Failed
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: h5i
          image: h5i
          args:
            - browser
            - read
            - --require-sandbox
            - --list=/list/urls.txt
            - --shard=$(JOB_COMPLETION_INDEX)/4
            - --out=/var/lib/h5i/pages-$(JOB_COMPLETION_INDEX).jsonl
            - --main
            - --max-bytes=0
            - --robots
          env:
            - name: H5I_SIGNING_KEY_FILE
              value: /key/signing.key
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 2Gi }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: list, mountPath: /list, readOnly: true }
            - { name: key, mountPath: /key, readOnly: true }
            - { name: pages, mountPath: /var/lib/h5i }
      volumes:
        - name: list
          configMap: { name: urls }
        - name: key
          secret: { secretName: h5i-key, defaultMode: 0440 }
        - name: pages
          persistentVolumeClaim: { claimName: pages }
