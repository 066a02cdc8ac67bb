apiVersion: v1
kind: Namespace
metadata:
  name: h5i
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
