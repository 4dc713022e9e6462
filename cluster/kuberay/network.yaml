# Sqator's pods may reach each other and the cluster's DNS, and nothing else.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: sqator
spec:
  podSelector: &own
    matchLabels: {app.kubernetes.io/part-of: sqator}
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - podSelector: *own
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kube-system}
          podSelector:
            matchLabels: {k8s-app: kube-dns}
      ports:
        - {protocol: UDP, port: 53}
        - {protocol: TCP, port: 53}
  ingress:
    - from:
        - podSelector: *own
    # KubeRay's operator follows jobs and checks the service.
    - from:
        - namespaceSelector: {}
          podSelector:
            matchLabels: {app.kubernetes.io/component: kuberay-operator}
      ports:
        - {protocol: TCP, port: 8265}
        - {protocol: TCP, port: 8000}
    # Callers of the scoring service, such as your ingress controller.
    - from:
        - namespaceSelector:
            matchLabels: {sqator-client: "true"}
      ports:
        - {protocol: TCP, port: 8000}
