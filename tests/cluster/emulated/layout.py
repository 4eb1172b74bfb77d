"""Where the emulated cluster's parts are. start.sh and kubelet.yaml repeat the addresses."""

from tests.cluster import cache

HOST = "10.77.0.1"
NODE = "10.77.0.2"
PODS = "10.78.0.0/24"
SERVICES = "10.79.0.0/24"
TAP = "tap0"

STATE = cache.FOLDER / "running"
KUBECONFIG = STATE / "kubeconfig"
#: Kept until the next cluster starts.
LOGS = cache.FOLDER / "logs" / "emulated"

#: A cluster that nobody removes ends by itself.
LIFETIME_SECONDS = 6 * 3600
