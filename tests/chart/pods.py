"""Rendered pods as local processes: their own commands, variables, secrets and probes.

Only addresses and mount paths are replaced. Each pod has a loopback address of its own, and a headless
Service becomes the list of every address that its pods can have.
"""

import base64
import re
import shutil
import subprocess
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

from tests.chart.balancer import Balancer
from tests.chart.programs import postgres_programs
from tests.chart.rendering import COMPONENT

from taheet_launcher.child import Child
from taheet_launcher.nats import find_nats_server
from taheet_launcher.ports import LOOPBACK, free_port
from taheet_launcher.probes import answers, wait_until

#: A component's pods, the replaced ones included.
ADDRESSES_EACH = 4


class Cluster:
    """`outside` maps each address that is not a pod's to a local one. `secrets` adds to the chart's."""

    def __init__(self, folder, objects, image, outside=None, secrets=None):
        self.folder, self.objects, self.image = folder, objects, image
        self.secrets = dict(secrets or {})
        for secret in objects.of("Secret"):
            decoded = {key: base64.b64decode(value).decode() for key, value in secret["data"].items()}
            self.secrets[secret["metadata"]["name"]] = decoded
        self.ports = defaultdict(free_port)
        self.pods = []
        self.addresses = dict(outside or {})
        self._components = [pod["metadata"]["labels"][COMPONENT] for pod in objects.pod_templates()]
        self._made = Counter()
        self._balancer = Balancer(lambda: [(pod.host, self.ports[8080]) for pod in self.serving("gateway")])
        self.url = f"http://{LOOPBACK}:{self._balancer.port}"
        for service in objects.of("Service"):
            for port in service["spec"]["ports"]:
                self.addresses.setdefault(
                    f"{service['metadata']['name']}:{port['port']}", self._resolve(service["spec"], port)
                )

    def __enter__(self):
        self._balancer.start()
        return self

    def __exit__(self, *_):
        for pod in self.pods:
            pod.kill()
        self._balancer.stop()

    def _resolve(self, service, port):
        component = service["selector"][COMPONENT]
        [container] = self.objects.pod(component)["spec"]["containers"]
        [target] = [
            each["containerPort"] for each in container["ports"] if each["name"] == port["targetPort"]
        ]
        if service.get("clusterIP") != "None":
            return urlsplit(self.url).netloc
        hosts = [self._host(component, number) for number in range(ADDRESSES_EACH if target == 8080 else 1)]
        return ",".join(f"{host}:{self.ports[target]}" for host in hosts)

    def _host(self, component, number):
        return f"127.1.{self._components.index(component)}.{number % 250 + 1}"

    def new_pod(self, template):
        component = template["metadata"]["labels"][COMPONENT]
        self._components += [component] * (component not in self._components)
        number = self._made[component]
        self._made[component] += 1
        pod = Pod(self, template, f"{component}-{number}", self._host(component, number))
        self.pods.append(pod)
        return pod

    def claim(self, name):
        (folder := self.folder / f"claim-{name}").mkdir(exist_ok=True)
        return folder

    def serving(self, component=None):
        return [pod for pod in self.pods if pod.in_service and component in (None, pod.component)]

    def start(self, workloads):
        """All at once, as on a first install. The pods of an autoscaled Deployment start at one."""
        templates = [
            each["spec"]["template"] for each in workloads for _ in range(each["spec"].get("replicas", 1))
        ]
        pods = [self.new_pod(template) for template in templates]
        with ThreadPoolExecutor(len(pods)) as threads:
            list(threads.map(Pod.start, pods))

    def replace(self, old):
        """As a rolling update does: a new pod becomes ready, then the old one is told to stop."""
        self.new_pod(old.template).start()
        old.terminate()

    def run(self, template, *, check=True):
        """The output of a pod that runs to its end."""
        pod = self.new_pod(template)
        return pod.run(pod.container, check=check)


class Pod:
    def __init__(self, cluster, template, name, host):
        self.cluster, self.template, self.name, self.host = cluster, template, name, host
        self.labels = template["metadata"]["labels"]
        self.component = self.labels[COMPONENT]
        self.spec = template["spec"]
        [self.container] = self.spec["containers"]
        self.folder = cluster.folder / name
        self.folder.mkdir()
        self.log = self.folder / "log"
        self.in_service = False
        self.process = None
        self._mounts = {
            each["mountPath"]: self.folder / each["name"] for each in self.container["volumeMounts"]
        }
        for volume in self.spec["volumes"]:
            if claim := volume.get("persistentVolumeClaim"):
                (self.folder / volume["name"]).symlink_to(cluster.claim(claim["claimName"]))
        for folder in self._mounts.values():
            folder.mkdir(exist_ok=True)
        self.write_volumes()

    def write_volumes(self):
        for volume in self.spec["volumes"]:
            for file, text in self._files(volume).items():
                (self.folder / volume["name"] / file).write_text(text)

    def _files(self, volume):
        if "configMap" in volume:
            data = self.cluster.objects.named("ConfigMap", volume["configMap"]["name"])["data"]
            return {file: self._placed(text) for file, text in data.items()}
        secrets = [source["secret"] for source in volume.get("projected", {}).get("sources", [])]
        return {
            item["path"]: self.cluster.secrets[secret["name"]][item["key"]]
            for secret in secrets
            for item in secret["items"]
        }

    def _placed(self, text):
        known = self.cluster.addresses | {path: str(folder) for path, folder in self._mounts.items()}
        text = re.sub(rf"(?<![\w.-])({'|'.join(map(re.escape, known))})\b", lambda m: known[m[0]], text)
        text = re.sub(r"0\.0\.0\.0:(\d+)", lambda m: f"{self.host}:{self.cluster.ports[int(m[1])]}", text)
        return self.host if text == "*" else text

    def environment(self, container):
        inherited = self.cluster.image.environment
        if container["image"].startswith("postgres:"):
            version = re.match(r"postgres:(\d+)", container["image"])[1]
            inherited = {"PATH": f"{postgres_programs(version)}:/usr/bin:/bin"}
        variables = {name: str(self._mounts.get(value, value)) for name, value in inherited.items()}
        for variable in container.get("env", []):
            match variable:
                case {"name": "TAHEET_PORT" | "TAHEET_ADMIN_PORT" | "TAHEET_CONSOLE_PORT", "value": port}:
                    value = str(self.cluster.ports[int(port)])
                case {"name": "TAHEET_CONSOLE_HOST"}:
                    value = self.host
                case {"value": text}:
                    value = re.sub(r"\$\((\w+)\)", lambda m: variables[m[1]], self._placed(text))
                case {"valueFrom": {"secretKeyRef": {"name": secret, "key": key}}}:
                    if variable["valueFrom"]["secretKeyRef"].get("optional"):
                        value = self.cluster.secrets[secret].get(key, "")
                    else:
                        value = self.cluster.secrets[secret][key]
                case {"valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}}:
                    value = self.host
                case _:
                    raise AssertionError(f"no way to provide {variable}")
            variables[variable["name"]] = value
        return variables

    def _command(self, container):
        program, *arguments = container["command"] + container.get("args", [])
        if program == "nats-server":
            found = find_nats_server()
        elif container["image"].startswith("postgres:"):
            found = shutil.which(program)
        else:
            found = shutil.which(program, path=self.cluster.image.environment["PATH"])
            assert Path(found).is_relative_to(self.cluster.image.root), f"the image has no {program}"
        return [found, *map(self._placed, arguments)]

    def run(self, container, *, check=True):
        options = {"cwd": self.folder, "capture_output": True, "text": True, "timeout": 240}
        done = subprocess.run(self._command(container), env=self.environment(container), **options)
        assert not (check and done.returncode), f"{self.name} failed:\n{done.stdout}{done.stderr}"
        return done.stdout

    def launch(self):
        for container in self.spec.get("initContainers") or []:
            self.run(container)
        command, environment = self._command(self.container), self.environment(self.container)
        self.process = Child(self.name, command, self.log, environment=environment)
        self.process.start()

    def start(self):
        self.launch()
        for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
            wait_until(lambda p=probe: self.passes(p), f"{self.name} to pass its {probe} (log: {self.log})")
        self.in_service = True

    def url(self, port_name, path):
        [port] = [each["containerPort"] for each in self.container["ports"] if each["name"] == port_name]
        return f"http://{self.host}:{self.cluster.ports[port]}{path}"

    def passes(self, probe):
        request = self.container[probe]["httpGet"]
        if self.process.is_ready() and answers(self.url(request["port"], request["path"])):
            return True
        time.sleep(0.2)
        return False

    def terminate(self):
        self.in_service = False
        self.process.ask_to_stop()
        assert self.process.wait(self.spec["terminationGracePeriodSeconds"]), (
            f"{self.name} outlived its grace"
        )
        assert self.process.ending() == "it stopped"

    def kill(self):
        self.in_service = False
        if self.process:
            self.process.kill()
