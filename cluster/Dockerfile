# From the project's folder: docker build -f cluster/Dockerfile -t sqator:0.1.0 .
FROM python:3.11-slim-bookworm

# KubeRay's probes use wget, and Triton compiles its GPU launchers with gcc.
RUN apt-get update \
    && apt-get install -y --no-install-recommends gcc libc6-dev wget \
    && rm -rf /var/lib/apt/lists/*

# Torch's wheel brings the CUDA libraries, and the machine its driver.
COPY pyproject.toml constraints.txt README.md /src/
COPY sqator /src/sqator
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[train,serve]" && rm -rf /src
COPY cluster/bin/train /usr/local/bin/train

ENV RAY_AUTH_MODE=token \
    RAY_USAGE_STATS_ENABLED=0 \
    RAY_USAGE_STATS_REPORT_URL="" \
    HF_HUB_OFFLINE=1 \
    HF_HUB_DISABLE_TELEMETRY=1 \
    ORT_DISABLE_TELEMETRY=1 \
    HOME=/home/sqator

RUN useradd --uid 1000 --create-home sqator
USER 1000
WORKDIR /home/sqator
# Without this file, Ray's head asks cloud-metadata addresses.
RUN echo "{}" > /home/sqator/ray_bootstrap_config.yaml

CMD ["sqator", "--help"]
