# For mutual TLS between the services: apply it, and set mutualTls.secretName to services-tls.
# The authority is not that of NATS, whose servers let any holder of its certificates join their cluster.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: services-self-signed, namespace: taheet}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: services-ca, namespace: taheet}
spec:
  isCA: true
  commonName: services-ca
  duration: 87600h
  secretName: services-ca
  issuerRef: {name: services-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: services-ca, namespace: taheet}
spec:
  ca: {secretName: services-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: services, namespace: taheet}
spec:
  secretName: services-tls
  issuerRef: {name: services-ca}
  # Table workers are dialled by address, so callers check this one name whatever they dial.
  dnsNames: [taheet]
  usages: [digital signature, key encipherment, server auth, client auth]
