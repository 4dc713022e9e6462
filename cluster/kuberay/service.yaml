# Scoring over HTTP on two GPUs. docs/clusters.md lists what must exist first.
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: sqator
spec:
  serveConfigV2: |
    http_options: {host: 0.0.0.0, port: 8000}
    logging_config: {log_level: WARNING, enable_access_log: false}
    controller_options:
      runtime_env:
        env_vars:
          RAY_SERVE_HTTP_PROXY_CALLBACK_IMPORT_PATH: sqator.serving.proxy.middlewares
          RAY_SERVE_RUN_USER_CODE_IN_SEPARATE_THREAD: "0"
          RAY_SERVE_RUN_ROUTER_IN_SEPARATE_LOOP: "0"
          RAY_SERVE_FREEZE_GC_ON_STARTUP: "1"
          RAY_SERVE_METRICS_EXPORT_INTERVAL_MS: "2000"
    applications:
      - name: sqator
        import_path: sqator.serving.app:build
        args: {model: /shared/model, min_replicas: 2, max_replicas: 4, gpus_per_replica: 0.5}
  rayClusterConfig:
    rayVersion: 2.61.0
    authOptions: {mode: token, secretName: sqator-ray}
    headGroupSpec:
      rayStartParams: {num-cpus: "0"}  # the head only coordinates
      template:
        metadata: &metadata
          labels: {app.kubernetes.io/part-of: sqator}
        spec:
          automountServiceAccountToken: false
          securityContext: &unprivileged
            runAsNonRoot: true
            runAsUser: 1000
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: head
              image: &image sqator:0.1.0
              securityContext: &confined
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              env: &key
                - name: SQATOR_API_KEY
                  valueFrom:
                    secretKeyRef: {name: sqator-api, key: key}
              ports:
                - {name: gcs-server, containerPort: 6379}
                - {name: dashboard, containerPort: 8265}
                - &serve {name: serve, containerPort: 8000}
              resources:
                limits: {cpu: "2", memory: 8Gi}
              volumeMounts: &model  # the service sees the model, and none of the reports
                - {name: shared, mountPath: /shared/model, subPath: model, readOnly: true}
          volumes: &shared
            - name: shared
              persistentVolumeClaim: {claimName: sqator-shared}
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
                env: *key
                ports: [*serve]
                resources:
                  limits: {cpu: "8", memory: 16Gi, nvidia.com/gpu: "1"}
                volumeMounts: *model
            volumes: *shared
