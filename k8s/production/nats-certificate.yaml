# A private authority and the certificate of the NATS servers, by cert-manager.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: self-signed, namespace: taheet}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: nats-ca, namespace: taheet}
spec:
  isCA: true
  commonName: nats-ca
  duration: 87600h
  secretName: nats-ca
  issuerRef: {name: self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: nats-ca, namespace: taheet}
spec:
  ca: {secretName: nats-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: nats, namespace: taheet}
spec:
  secretName: nats-tls
  issuerRef: {name: nats-ca}
  # Each server by name: OpenSSL refuses a wildcard with a single label after it. Add a name for each new replica.
  dnsNames: [nats, nats-0.nats-headless, nats-1.nats-headless, nats-2.nats-headless]
  # The servers also show it to each other.
  usages: [digital signature, key encipherment, server auth, client auth]
