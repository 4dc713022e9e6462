"""The image, KubeRay's manifests and the launcher's file. None of them is run here."""

import re

import pytest
import yaml
from jsonschema import Draft4Validator
from ray.autoscaler._private.util import prepare_config, validate_config
from ray.serve.schema import ServeDeploySchema

from sqator.serving.access import KEY_VARIABLE
from sqator.serving.settings import Settings
from sqator.training.config import TrainConfig

NO_STATISTICS = {"RAY_USAGE_STATS_ENABLED=0", "RAY_USAGE_STATS_REPORT_URL=", "HF_HUB_OFFLINE=1"}


@pytest.fixture(scope="module")
def manifests(root):
    texts = [path.read_text() for path in root.glob("cluster/kuberay/*.yaml")]
    return {found["kind"]: found for text in texts for found in yaml.safe_load_all(text)}


@pytest.fixture(scope="module")
def clusters(manifests):
    return {
        "RayJob": manifests["RayJob"]["spec"]["rayClusterSpec"],
        "RayService": manifests["RayService"]["spec"]["rayClusterConfig"],
    }


def pods(cluster):
    return [group["template"] for group in (cluster["headGroupSpec"], *cluster["workerGroupSpecs"])]


def closed(schema):
    """Kubernetes drops an unknown field in silence. This schema refuses it."""
    if "properties" in schema:
        schema["additionalProperties"] = False
    for part in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        closed(part)
    return schema


@pytest.mark.parametrize("kind", ["RayJob", "RayService"])
def test_a_manifest_fits_the_definition_of_kuberay(shared_data, manifests, kind):
    path = shared_data / "kuberay" / f"ray.io_{kind.lower()}s.yaml"
    definition = yaml.load(path.read_text(), yaml.CSafeLoader)["spec"]
    schemas = {f"ray.io/{v['name']}": v["schema"] for v in definition["versions"]}
    manifest = manifests[kind]
    validator = Draft4Validator(closed(schemas[manifest["apiVersion"]]["openAPIV3Schema"]))
    assert [error.message for error in validator.iter_errors(manifest)] == []
    assert not validator.is_valid(manifest | {"spec": manifest["spec"] | {"misspelt": 1}})


def test_clusters_want_a_token_and_have_several_gpus(root, clusters):
    version = re.search("^ray==(.*)", (root / "constraints.txt").read_text(), re.MULTILINE)[1]
    for cluster in clusters.values():
        assert cluster["authOptions"] == {"mode": "token", "secretName": "sqator-ray"}
        assert cluster["rayVersion"] == version
        (group,) = cluster["workerGroupSpecs"]
        limits = group["template"]["spec"]["containers"][0]["resources"]["limits"]
        assert group["replicas"] * int(limits["nvidia.com/gpu"]) > 1


def test_every_pod_is_unprivileged_and_under_the_network_policy(manifests, clusters):
    selected = manifests["NetworkPolicy"]["spec"]["podSelector"]["matchLabels"]
    submitter = manifests["RayJob"]["spec"]["submitterPodTemplate"]
    for pod in [submitter, *pods(clusters["RayJob"]), *pods(clusters["RayService"])]:
        assert selected.items() <= pod["metadata"]["labels"].items()
        assert pod["spec"]["securityContext"]["runAsNonRoot"]
        assert pod["spec"]["automountServiceAccountToken"] is False
        assert "hostNetwork" not in pod["spec"]
        for container in pod["spec"]["containers"]:
            assert container["securityContext"]["allowPrivilegeEscalation"] is False


def test_pods_reach_only_each_other_and_dns(manifests):
    policy = manifests["NetworkPolicy"]["spec"]
    assert set(policy["policyTypes"]) == {"Ingress", "Egress"}
    own, dns = policy["egress"]
    assert own == {"to": [{"podSelector": policy["podSelector"]}]}
    assert [peer["podSelector"]["matchLabels"] for peer in dns["to"]] == [{"k8s-app": "kube-dns"}]
    assert {port["port"] for port in dns["ports"]} == {53}


def test_the_job_uploads_nothing_and_keeps_its_files_on_shared_storage(manifests, clusters):
    assert "runtimeEnvYAML" not in manifests["RayJob"]["spec"]
    config = TrainConfig(**yaml.safe_load(manifests["ConfigMap"]["data"]["train.yaml"]))
    assert all(str(p).startswith("/shared/") for p in (config.data, config.storage, config.out))
    for pod in pods(clusters["RayJob"]):
        mounts = pod["spec"]["containers"][0]["volumeMounts"]
        assert {"name": "shared", "mountPath": "/shared"} in mounts


def test_the_service_is_set_up_as_on_one_machine(root, manifests):
    config = yaml.safe_load(manifests["RayService"]["spec"]["serveConfigV2"])
    (application,) = ServeDeploySchema.model_validate(config).applications
    assert not application.runtime_env
    Settings.model_validate(application.args)
    local = yaml.safe_load((root / "serve/config.yaml").read_text())
    assert application.import_path == local["applications"][0]["import_path"]
    for key in local.keys() - {"http_options", "applications"}:
        assert config[key] == local[key]


def test_the_service_takes_its_key_from_a_secret(clusters):
    for pod in pods(clusters["RayService"]):
        (variable,) = pod["spec"]["containers"][0]["env"]
        assert variable["name"] == KEY_VARIABLE
        assert "secretKeyRef" in variable["valueFrom"]


def test_the_launcher_copies_no_files_and_wants_a_token(root):
    config = prepare_config(yaml.safe_load((root / "cluster/machines.yaml").read_text()))
    validate_config(config)  # against ray-schema.json
    assert config["auth_mode"] == "token"
    assert not (config["file_mounts"] or config["cluster_synced_files"])
    head, worker = (config[f"{kind}_start_ray_commands"][-1].split() for kind in ("head", "worker"))
    assert set(head) & set(worker) >= NO_STATISTICS
    assert "--dashboard-host=127.0.0.1" in head


def test_the_image_is_offline_and_not_root(root):
    text = (root / "cluster/Dockerfile").read_text()
    quiet = {"HF_HUB_DISABLE_TELEMETRY=1", "ORT_DISABLE_TELEMETRY=1", "RAY_AUTH_MODE=token"}
    assert set(text.replace('""', "").split()) >= NO_STATISTICS | quiet
    assert re.findall("^USER (.*)", text, re.MULTILINE) == ["1000"]
    home = re.search(r" HOME=(\S+)", text)[1]
    assert f"> {home}/ray_bootstrap_config.yaml" in text
    for sources in re.findall(r"^COPY (.*) \S+$", text, re.MULTILINE):
        assert all(name != "." and (root / name).exists() for name in sources.split())
