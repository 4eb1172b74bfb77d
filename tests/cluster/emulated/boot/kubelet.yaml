apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
clusterDomain: cluster.local
clusterDNS: [10.77.0.1]
# Only the cluster's own network namespace can reach the node.
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
runtimeRequestTimeout: 10m
# No image could be pulled again.
imageGCHighThresholdPercent: 100
# The rest spares the emulator work.
evictionHard: {}
localStorageCapacityIsolation: false
cgroupsPerQOS: false
enforceNodeAllocatable: []
syncFrequency: 5m
nodeStatusUpdateFrequency: 30s
nodeLeaseDurationSeconds: 240
volumeStatsAggPeriod: 10m
containerLogMonitorInterval: 5m
