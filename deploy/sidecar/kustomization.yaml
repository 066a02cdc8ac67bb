# h5i beside an agent. docs/kubernetes.md says how to use it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: h5i
resources:
  - namespace.yaml
  - agent.yaml
images:
  - name: h5i
    newName: localhost/h5i # your registry
    newTag: 0.0.0 # your release
  - name: agent
    newName: localhost/agent # your agent
    newTag: 0.0.0
