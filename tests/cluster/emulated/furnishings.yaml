# What a managed cluster comes with: a default class of ingress, and one of storage.
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: traefik
  annotations: {ingressclass.kubernetes.io/is-default-class: "true"}
spec: {controller: traefik.io/ingress-controller}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: local
  annotations: {storageclass.kubernetes.io/is-default-class: "true"}
provisioner: kubernetes.io/no-provisioner
---
# At their real pace, probes would take most of the emulated processor, and would kill pods that are only slow.
# This is done here, and not by values, because the released chart has none for it.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: slow-probes}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  matchConditions:
    - name: probed
      expression: >-
        has(object.spec.containers[0].startupProbe) && has(object.spec.containers[0].readinessProbe)
        && has(object.spec.containers[0].livenessProbe)
  reinvocationPolicy: Never
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          [
            JSONPatch{op: "add", path: "/spec/containers/0/startupProbe/periodSeconds", value: 4},
            JSONPatch{op: "add", path: "/spec/containers/0/startupProbe/timeoutSeconds", value: 60},
            JSONPatch{op: "add", path: "/spec/containers/0/readinessProbe/periodSeconds",
              value: has(object.spec.containers[0].readinessProbe.exec) ? 30 : 6},
            JSONPatch{op: "add", path: "/spec/containers/0/readinessProbe/timeoutSeconds", value: 60},
            JSONPatch{op: "add", path: "/spec/containers/0/livenessProbe/periodSeconds", value: 120},
            JSONPatch{op: "add", path: "/spec/containers/0/livenessProbe/timeoutSeconds", value: 60}
          ]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: slow-probes}
spec: {policyName: slow-probes}
