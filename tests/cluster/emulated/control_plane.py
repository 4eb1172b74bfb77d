"""The commands of everything that runs outside the node."""

import json
import secrets

from tests.cluster.certificates import write_certificate
from tests.cluster.commands import flags
from tests.cluster.emulated.layout import HOST, KUBECONFIG, SERVICES, STATE
from tests.cluster.programs import program

API_SERVER = f"https://{HOST}:6443"
CERTIFICATE, KEY, TOKENS = STATE / "tls.crt", STATE / "tls.key", STATE / "tokens.csv"

# As kubeadm has it, so that a new pod takes as long to be found as on most clusters.
COREFILE = f"""cluster.local:53 {{
    bind {HOST}
    errors
    kubernetes {{
        kubeconfig {KUBECONFIG} emulated
        ttl 30
    }}
    cache 30
    loadbalance
}}
.:53 {{
    bind {HOST}
    template ANY ANY {{
        rcode NXDOMAIN
    }}
}}
"""


def write_credentials() -> None:
    token = secrets.token_hex(16)
    write_certificate(STATE, f"IP:{HOST}")
    TOKENS.write_text(f"{token},admin,admin,system:masters\n")
    # The path is relative so that it holds in the node too.
    cluster = {"server": API_SERVER, "certificate-authority": CERTIFICATE.name}
    context = {"cluster": "emulated", "user": "admin", "namespace": "taheet"}
    kubeconfig = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "emulated", "cluster": cluster}],
        "users": [{"name": "admin", "user": {"token": token}}],
        "contexts": [{"name": "emulated", "context": context}],
        "current-context": "emulated",
    }
    KUBECONFIG.touch(0o600)
    KUBECONFIG.write_text(json.dumps(kubeconfig))


def store_and_api_server() -> dict[str, list[str]]:
    api_server = {
        "etcd-servers": "http://127.0.0.1:2379",
        "bind-address": HOST,
        "advertise-address": HOST,
        "tls-cert-file": CERTIFICATE,
        "tls-private-key-file": KEY,
        "token-auth-file": TOKENS,
        "authorization-mode": "RBAC",
        "service-account-issuer": "https://kubernetes.default.svc",
        "service-account-key-file": CERTIFICATE,
        "service-account-signing-key-file": KEY,
        "service-cluster-ip-range": SERVICES,
        "kubelet-preferred-address-types": "InternalIP",
        # For furnishings.yaml.
        "feature-gates": "MutatingAdmissionPolicy=true",
        "runtime-config": "admissionregistration.k8s.io/v1beta1=true",
    }
    return {
        "etcd": [program("etcd"), f"--data-dir={STATE / 'etcd'}", "--unsafe-no-fsync"],
        "kube-apiserver": [program("kube-apiserver"), *flags(api_server)],
    }


def api_clients() -> dict[str, list[str]]:
    (STATE / "Corefile").write_text(COREFILE)
    alone = {"kubeconfig": KUBECONFIG, "leader-elect": "false", "secure-port": 0}
    # A starved node is late, not lost.
    controllers = alone | {"root-ca-file": CERTIFICATE, "node-monitor-grace-period": "30m"}
    traefik = {
        "entrypoints.websecure.address": f"{HOST}:443",
        "entrypoints.websecure.http.tls": "true",
        "providers.kubernetesingress.ingressendpoint.ip": HOST,
        "global.checknewversion": "false",
    }
    return {
        "kube-controller-manager": [program("kube-controller-manager"), *flags(controllers)],
        "kube-scheduler": [program("kube-scheduler"), *flags(alone)],
        "coredns": [program("coredns"), "-conf", str(STATE / "Corefile")],
        "traefik": ["env", f"KUBECONFIG={KUBECONFIG}", program("traefik"), *flags(traefik)],
    }
