# Your own machines, each with Sqator installed and `ray` on the PATH of the SSH user:
#   ray up cluster/machines.yaml --disable-usage-stats
cluster_name: sqator
auth_mode: token  # `ray up` copies ~/.ray/auth_token to every machine

provider:
  type: local
  head_ip: 192.0.2.10
  worker_ips: [192.0.2.11, 192.0.2.12]

auth:
  ssh_user: sqator
  ssh_private_key: ~/.ssh/sqator  # is copied to the head, so use a key made for this alone

# Nothing else is copied. Reports, models and checkpoints belong on storage that all share.
file_mounts: {}

# The job server stays on loopback; `ray dashboard` reaches it through SSH.
head_start_ray_commands:
  - ray stop
  - >-
    RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL= HF_HUB_OFFLINE=1
    ray start --head --port=6379 --dashboard-host=127.0.0.1
    --autoscaling-config=~/ray_bootstrap_config.yaml

worker_start_ray_commands:
  - ray stop
  - >-
    RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL= HF_HUB_OFFLINE=1
    ray start --address=$RAY_HEAD_IP:6379
