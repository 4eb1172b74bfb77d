"""A Kubernetes cluster for a machine that cannot run containers.

Only the node is emulated. The kubelet, the container runtime, kube-proxy and the CNI plugins run in it and
nowhere else. The control plane is ordinary processes, in a network namespace that has no way out.
"""
