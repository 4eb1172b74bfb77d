# docs/operations.md explains how these fit together. values.schema.json refuses any other key.

# The start of every object's name. By default it is the release's name, with -taheet added if it lacks that.
fullnameOverride: ""

image:
  # Build it with `make image` and push it to a registry that your nodes can reach.
  repository: taheet
  # By default, the chart's appVersion.
  tag: ""
  # A digest (sha256:...) wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets that hold registry credentials.
  pullSecrets: []

secrets:
  # By default the chart generates its credentials once and keeps them. Tools that only render the chart (Argo CD,
  # `helm template`) would make new ones each time, so give them a Secret of your own with these keys:
  #   service-token, operator-token   each of 16 characters or more
  #   with the bundled PostgreSQL     postgres-password, and ROLE-database-password for each role listed below but social
  #   with the bundled NATS           nats-password
  # While service-token is being rotated, either Secret also has service-token-also.
  existingSecret: ""

# For workload identity, such as eks.amazonaws.com/role-arn. No pod is given a token for the Kubernetes API.
serviceAccount:
  annotations: {}

# TLS with a certificate at both ends of every call between the services.
mutualTls:
  # A Secret with tls.crt, tls.key and ca.crt, as k8s/production/services-certificate.yaml makes. Empty turns it off.
  secretName: ""
  # A DNS name in that certificate.
  serverName: taheet

# TAHEET_* variables for every service, such as `TAHEET_LOG_LEVEL: debug`. docs/settings.md lists them.
settings: {}

# ---- The services. Each takes the keys that are explained on the gateway and accounts.

gateway:
  # Ignored while autoscaling is on.
  replicas: 2
  # Needs metrics-server. The target is a share of the CPU request.
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 10, targetCpuPercent: 60}
  # A process uses one core at most, so add replicas, not cores. A CPU limit would only add pauses to moves.
  resources:
    requests: {cpu: 250m, memory: 192Mi}
    limits: {memory: 768Mi}
  # After SIGTERM a pod serves on for delaySeconds, while load balancers drop it, then drains for at most `seconds`.
  # The pod's grace period follows from the two.
  drain: {delaySeconds: 5, seconds: 20}
  # TAHEET_* variables for this service only.
  settings: {}
  # Added to those under `pods`, where they are explained.
  extraEnv: []
  extraEnvFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  sidecars: []
  # The public Service, which has the release's name.
  service:
    type: ClusterIP
    port: 80
    # For the NodePort and LoadBalancer types; 0 lets Kubernetes choose.
    nodePort: 0
    # PreferDualStack gives it an address of each family.
    ipFamilyPolicy: ""
    annotations: {}
  # The contents of the files that open the game's links in your own apps; docs/web.md has examples.
  appLinks:
    # /.well-known/assetlinks.json
    android: []
    # /.well-known/apple-app-site-association
    apple: {}

accounts:
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 4, targetCpuPercent: 60}
  resources:
    requests: {cpu: 100m, memory: 192Mi}
    limits: {memory: 512Mi}
  drain: {delaySeconds: 0, seconds: 20}
  # The most PostgreSQL connections that one pod opens.
  databasePoolSize: 5
  settings: {}
  extraEnv: []
  extraEnvFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  sidecars: []
  # The rest are for accounts alone, and docs/accounts.md explains them. Each is off until its Secret is named.
  # Where mail, sign-in providers and link previews lead. By default, https:// and the Ingress's or HTTPRoute's host.
  publicUrl: ""
  mail:
    # It holds a URL such as smtp://USER:PASSWORD@HOST:587.
    urlSecret: {name: "", key: url}
    # That URL's port again, for the network policy.
    port: 587
    from: ""
    # The authority that signed the mail server's certificate, unless it is a public one.
    caSecret: {name: "", key: ca.crt}
  # It holds the JSON list of OpenID Connect providers.
  oidcProvidersSecret: {name: "", key: providers.json}
  # It encrypts the signing keys. While it is being rotated, the other one is under the same key with -also added.
  signingKeySecret: {name: "", key: secret}

matchmaking:
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 4, targetCpuPercent: 60}
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 512Mi}
  drain: {delaySeconds: 0, seconds: 20}
  databasePoolSize: 5
  settings: {}
  extraEnv: []
  extraEnvFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  sidecars: []

# A worker's memory includes the child process in which hard bots think.
table:
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 10, targetCpuPercent: 60}
  resources:
    requests: {cpu: 250m, memory: 384Mi}
    limits: {memory: 1Gi}
  drain: {delaySeconds: 0, seconds: 20}
  databasePoolSize: 5
  settings: {}
  extraEnv: []
  extraEnvFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  sidecars: []

# Finished matches, replays and reviews, apart from the live tables. It has the table's role and schema, and gets the
# table's settings, extra variables and extra volumes before its own.
history:
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 4, targetCpuPercent: 60}
  resources:
    requests: {cpu: 100m, memory: 192Mi}
    limits: {memory: 768Mi}
  drain: {delaySeconds: 0, seconds: 20}
  databasePoolSize: 3
  settings: {}
  extraEnv: []
  extraEnvFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  sidecars: []

economy:
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 4, targetCpuPercent: 60}
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 384Mi}
  drain: {delaySeconds: 0, seconds: 20}
  databasePoolSize: 5
  settings: {}
  extraEnv: []
  extraEnvFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  sidecars: []

ranking:
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 4, targetCpuPercent: 60}
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 384Mi}
  drain: {delaySeconds: 0, seconds: 20}
  databasePoolSize: 5
  settings: {}
  extraEnv: []
  extraEnvFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  sidecars: []

# Friends, presence, the inbox and push. Until postgresql.external.roles.social names a Secret it has ranking's role,
# and gets ranking's extra variables, volumes and sidecars before its own.
social:
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 1, maxReplicas: 2, targetCpuPercent: 60}
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 512Mi}
  drain: {delaySeconds: 0, seconds: 20}
  databasePoolSize: 3
  settings: {}
  extraEnv: []
  extraEnvFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  sidecars: []
  # Web Push; docs/social.md explains it. While it is on, social may call port 443 outside: see networkPolicy.pushTo.
  push:
    enabled: true
    # The hosts that pushes may go to. By default, those of Chrome, Firefox, Safari and Edge.
    services: []
    # The email address at which they can reach you. By default, postmaster at the public host.
    contact: ""
    # It holds the VAPID key in PEM. Without it, a key is made and kept in the database.
    privateKeySecret: {name: "", key: private-key.pem}

# ---- All pods of the services, the audit and the backup

pods:
  labels: {}
  annotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  # Replicas spread over nodes and zones. DoNotSchedule makes the spread over nodes a must.
  spread: ScheduleAnyway
  # How many replicas of one service a node drain may take at once.
  maxUnavailable: 1
  # How long a new pod is ready before an old one stops. Callers find replicas through DNS, so keep this no lower
  # than the time for which the cluster's DNS caches an answer.
  minReadySeconds: 30
  # Loosen these for slow nodes. A bundled store takes any figure that you raise above its own, and restarts for it.
  probes:
    startup: {periodSeconds: 1, timeoutSeconds: 3, failureThreshold: 120}
    readiness: {periodSeconds: 3, timeoutSeconds: 5, failureThreshold: 3}
    liveness: {periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 3}
  # As in a container's `env`, `envFrom` and `volumeMounts` and a pod's `volumes`. Migrations get them too. A variable
  # in extraEnv replaces the chart's own of that name.
  extraEnv: []
  extraEnvFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  # Containers that start before the migration and stop after the service, such as a database proxy. They are given
  # the restricted security context, under any of their own.
  sidecars: []

# ---- The way in. Enable one, and set TAHEET_TRUSTED_PROXIES in gateway.settings.

ingress:
  enabled: false
  className: ""
  # Empty matches every host.
  host: ""
  # The Secret with the host's certificate. Empty serves plain HTTP.
  tlsSecret: ""
  # Added to the chart's own, which stop nginx-based controllers, Contour and Cilium from buffering or cutting streams.
  annotations: {}

# Gateway API.
httpRoute:
  enabled: false
  # The Gateways to attach to, such as [{name: public, namespace: gateways}].
  parentRefs: []
  hostnames: []
  annotations: {}

# The operators' console, on the gateway's port 8081. No Ingress or HTTPRoute of this chart leads to it.
console:
  # Without this Service the port listens only inside its pod, where `kubectl port-forward` reaches it.
  service: {enabled: false, port: 80, annotations: {}}
  # It holds the JSON list of the OpenID Connect providers at which operators sign in. docs/console.md explains it.
  oidcProvidersSecret: {name: "", key: providers.json}
  # Where operators open the console, and so where those providers send them back.
  url: ""

# ---- Stores

postgresql:
  # The server's max_connections. The chart refuses replicas and pools that could pass it in mid-upgrade.
  maxConnections: 300
  # One server in the release, with no replica. It is installed unless external.host is set.
  bundled:
    image: postgres:17.6-alpine
    storage: {size: 8Gi, className: ""}
    resources:
      requests: {cpu: 250m, memory: 384Mi}
      limits: {memory: 2Gi}
  external:
    # The primary, or a pooler in session mode: see docs/databases.md.
    host: ""
    port: 5432
    database: taheet
    sslMode: verify-full
    # The authority that signed the server's certificate. verify-ca and verify-full need it.
    caSecret: {name: "", key: ca.crt}
    # More of libpq's options, such as {connect_timeout: 10}, or {sslrootcert: system} for a public authority.
    options: {}
    # Each service's role owns the schema taheet_SERVICE and nothing else. The auditor reads them all.
    roles:
      accounts: {user: taheet_accounts, passwordSecret: {name: "", key: password}}
      matchmaking: {user: taheet_matchmaking, passwordSecret: {name: "", key: password}}
      table: {user: taheet_table, passwordSecret: {name: "", key: password}}
      economy: {user: taheet_economy, passwordSecret: {name: "", key: password}}
      ranking: {user: taheet_ranking, passwordSecret: {name: "", key: password}}
      # Optional. Name a Secret only after running files/social-role.sql.
      social: {user: taheet_social, passwordSecret: {name: "", key: password}}
      # Without a Secret for this one, there is no audit and no backup.
      auditor: {user: taheet_auditor, passwordSecret: {name: "", key: password}}

nats:
  # The oldest events are dropped at this size, such as 5Gi. By default it is half of the bundled server's volume, or
  # for an external one the default of TAHEET_NATS_MAX_BYTES.
  maxStreamSize: ""
  # One server in the release. It is installed unless external.urls is set.
  bundled:
    image: nats:2.11.8-alpine
    storage: {size: 2Gi, className: ""}
    resources:
      requests: {cpu: 50m, memory: 64Mi}
      limits: {memory: 512Mi}
  external:
    # NATS 2.10.23 or later with JetStream, such as [tls://nats.example.com:4222].
    urls: []
    # How many servers keep a copy of each event.
    streamReplicas: 3
    # The authority that signed the servers' certificates, unless it is a public one.
    caSecret: {name: "", key: ca.crt}
    # Either a user and password, or a .creds file.
    user: ""
    passwordSecret: {name: "", key: password}
    credentialsSecret: {name: "", key: nats.creds}

# `taheet audit` as a CronJob. While it is suspended, `kubectl create job --from` still runs it.
audit:
  suspend: true
  schedule: "17 3 * * *"
  resources:
    requests: {cpu: 100m, memory: 192Mi}
    limits: {memory: 1Gi}

# A dump of the whole database on a schedule, from the bundled or an external PostgreSQL. See docs/backups.md.
backup:
  enabled: false
  schedule: "47 2 * * *"
  # How many dumps stay on the volume.
  keep: 7
  deadlineSeconds: 7200
  # It needs bash, and a pg_dump no older than the server. By default, postgresql.bundled.image.
  image: ""
  # The chart makes a claim, and `helm uninstall` leaves it. Or name one of your own.
  storage: {size: 20Gi, className: ""}
  existingClaim: ""
  # A container that runs after each dump, with the volume at /backups, to copy it out of the cluster.
  upload: {}
  resources:
    requests: {cpu: 100m, memory: 64Mi}
    limits: {memory: 512Mi}
  restore:
    # A dump's name, or `latest`. While this is set, every service is stopped and a Job loads that dump.
    file: ""
    # Drop what the database holds. Without this, only empty schemas are filled.
    replace: false

# Each pod may make and take only the calls in files/calls.yaml. The lists below are NetworkPolicy peers that narrow
# what lies outside the release; an empty list allows any address, on that one port.
networkPolicy:
  enabled: true
  # Who may reach the gateway's public port.
  gatewayFrom: []
  # Who may reach the console, once console.service is enabled. By default, any pod of the cluster.
  consoleFrom:
    - namespaceSelector: {}
  # Who may reach the private port with the metrics. By default, any pod of the cluster.
  metricsFrom:
    - namespaceSelector: {}
  dnsTo: []
  postgresqlTo: []
  natsTo: []
  tracingTo: []
  smtpTo: []
  # Sign-in providers, on port 443.
  oidcTo: []
  # Push services, on port 443.
  pushTo: []
  # Whole rules, for what sidecars and backup.upload call and for what calls the services' sidecars.
  extraEgress: []
  extraIngress: []

# ---- Telemetry

tracing:
  # An OTLP/gRPC receiver with its port, such as http://otel-collector:4317. Empty turns tracing off.
  endpoint: ""
  sampleRatio: 0.01

monitoring:
  # The first two need the Prometheus Operator. `labels` are those by which your Prometheus or Grafana selects.
  serviceMonitor: {enabled: false, interval: 15s, labels: {}}
  prometheusRule:
    enabled: false
    labels: {}
    # Where your people read docs/runbook.md. Each alert links to its own entry there.
    runbookUrl: docs/runbook.md
  # ConfigMaps for Grafana's dashboard sidecar.
  dashboards:
    enabled: false
    labels: {grafana_dashboard: "1"}
    annotations: {}
