# The chart's values for production, with the stores of this folder. Change whatever says example.com, the
# Gateway's name and the proxies' network.
image:
  repository: registry.example.com/taheet

secrets:
  existingSecret: taheet-credentials

gateway:
  autoscaling: {enabled: true, minReplicas: 3, maxReplicas: 20}
  resources:
    requests: {cpu: "1", memory: 768Mi}
  settings:
    # Each of the pods' networks, with commas, if they have IPv6 addresses too.
    TAHEET_TRUSTED_PROXIES: 10.244.0.0/16
    # Operators come in only through the console's port.
    TAHEET_PUBLIC_OPERATOR_CALLS: "off"
table:
  autoscaling: {enabled: true, minReplicas: 3, maxReplicas: 20}
  resources:
    requests: {cpu: "1", memory: 1Gi}
history:
  autoscaling: {enabled: true}
  resources:
    requests: {cpu: 500m}
accounts:
  autoscaling: {enabled: true}
  resources:
    requests: {cpu: 500m}
matchmaking:
  autoscaling: {enabled: true}
  resources:
    requests: {cpu: 500m}
economy:
  autoscaling: {enabled: true}
  resources:
    requests: {cpu: 500m}
ranking:
  autoscaling: {enabled: true}
  resources:
    requests: {cpu: 500m}
social:
  autoscaling: {enabled: true, minReplicas: 2, maxReplicas: 4}
  resources:
    requests: {cpu: 500m}

httpRoute:
  enabled: true
  parentRefs: [{name: public, namespace: gateways}]
  hostnames: [play.example.com]

postgresql:
  maxConnections: 500
  external:
    host: postgresql-rw
    caSecret: {name: postgresql-ca}
    roles:
      accounts: {passwordSecret: {name: postgresql-accounts}}
      matchmaking: {passwordSecret: {name: postgresql-matchmaking}}
      table: {passwordSecret: {name: postgresql-table}}
      economy: {passwordSecret: {name: postgresql-economy}}
      ranking: {passwordSecret: {name: postgresql-ranking}}
      auditor: {passwordSecret: {name: postgresql-auditor}}

nats:
  external:
    urls: ["tls://nats-0.nats-headless:4222", "tls://nats-1.nats-headless:4222", "tls://nats-2.nats-headless:4222"]
    caSecret: {name: nats-tls}
    user: taheet
    passwordSecret: {name: nats-taheet}

backup:
  enabled: true
  storage: {size: 100Gi}

audit:
  suspend: false

networkPolicy:
  gatewayFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: gateways}
  metricsFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
  postgresqlTo:
    - podSelector:
        matchLabels: {cnpg.io/cluster: postgresql}
  natsTo:
    - podSelector:
        matchLabels: {app.kubernetes.io/name: nats}
  tracingTo:
    - podSelector:
        matchLabels: {app.kubernetes.io/name: otel-collector}

tracing:
  endpoint: http://otel-collector:4317

monitoring:
  serviceMonitor: {enabled: true}
  prometheusRule:
    enabled: true
    runbookUrl: https://docs.example.com/taheet/runbook.md
  dashboards: {enabled: true}
