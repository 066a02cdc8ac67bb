# Four pods that read a list between them. docs/kubernetes.md says how to use it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: h5i
resources:
  - namespace.yaml
  - job.yaml
configMapGenerator:
  # It holds 1 MB. Put a longer list on the volume.
  - name: urls
    files: [urls.txt]
images:
  - name: h5i
    newName: localhost/h5i # your registry
    newTag: 0.0.0 # your release
