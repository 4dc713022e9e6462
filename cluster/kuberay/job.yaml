# Training on two machines with two GPUs each. docs/clusters.md lists what must exist first.
apiVersion: v1
kind: ConfigMap
metadata:
  name: sqator-train
data:
  train.yaml: |
    data: /shared/labelled.jsonl
    storage: /shared/checkpoints
    out: /shared/model
    workers: 4
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: sqator-train
spec:
  entrypoint: sqator train --config /config/train.yaml
  preRunningDeadlineSeconds: 1800
  shutdownAfterJobFinishes: true
  submitterPodTemplate:
    metadata: &metadata
      labels: {app.kubernetes.io/part-of: sqator}
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext: &unprivileged
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: submitter
          image: &image sqator:0.1.0
          securityContext: &confined
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
  rayClusterSpec:
    rayVersion: 2.61.0
    authOptions: {mode: token, secretName: sqator-ray}
    headGroupSpec:
      rayStartParams: {num-cpus: "0"}  # the head only coordinates
      template:
        metadata: *metadata
        spec:
          automountServiceAccountToken: false
          securityContext: *unprivileged
          containers:
            - name: head
              image: *image
              securityContext: *confined
              resources:
                limits: {cpu: "4", memory: 16Gi}
              volumeMounts:
                - &mount {name: shared, mountPath: /shared}
                - {name: config, mountPath: /config, readOnly: true}
          volumes:
            - &shared
              name: shared
              persistentVolumeClaim: {claimName: sqator-shared}
            - name: config
              configMap: {name: sqator-train}
    workerGroupSpecs:
      - groupName: gpu
        replicas: 2
        minReplicas: 2
        maxReplicas: 2
        template:
          metadata: *metadata
          spec:
            automountServiceAccountToken: false
            securityContext: *unprivileged
            containers:
              - name: worker
                image: *image
                securityContext: *confined
                resources:
                  limits: {cpu: "8", memory: 32Gi, nvidia.com/gpu: "2"}
                volumeMounts: [*mount]
            volumes: [*shared]
