# What rollaudit needs: the writes that move a rollout or can harm one, with their bodies, and of
# all other writes who made them and when. It logs no read, and never the data of a Secret or a
# ConfigMap. The first rule that matches decides, so to extend a policy of your own, put the first
# part at its top and the second at its end.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
omitManagedFields: true
rules:
  # Every count, and who changed what.
  - level: RequestResponse
    verbs: [create, update, patch, delete, deletecollection]
    resources:
      - group: apps
        resources: [deployments, deployments/*, replicasets, replicasets/*, statefulsets,
                    statefulsets/*, daemonsets, daemonsets/*, controllerrevisions]
      - group: argoproj.io
        resources: [rollouts, rollouts/*, analysisruns, analysisruns/*]
      - group: ""
        resources: [pods, pods/status, pods/binding, pods/eviction]

  # Causes, and the objects that a rollout depends on.
  - level: RequestResponse
    verbs: [create, update, patch, delete, deletecollection]
    resources:
      - group: ""
        resources: [events, services, namespaces, nodes, resourcequotas, limitranges,
                    persistentvolumeclaims, serviceaccounts]
      - group: events.k8s.io
        resources: [events]
      - group: policy
        resources: [poddisruptionbudgets]
      - group: autoscaling
        resources: [horizontalpodautoscalers]
      - group: networking.k8s.io
        resources: [networkpolicies]
      - group: scheduling.k8s.io
        resources: [priorityclasses]
      - group: admissionregistration.k8s.io

  # A node being declared lost, with the time it was last heard.
  - level: RequestResponse
    users: ["system:serviceaccount:kube-system:node-controller", "system:kube-controller-manager"]
    verbs: [update, patch]
    resources:
      - group: ""
        resources: [nodes/status]

  # One short record every 2 seconds, which tells a gap in the log from a quiet cluster.
  - level: Metadata
    verbs: [update]
    namespaces: [kube-system]
    resources:
      - group: coordination.k8s.io
        resources: [leases]
        resourceNames: [kube-controller-manager]

  # The second part: who changed anything else, with no bodies.
  - level: Metadata
    verbs: [create, update, patch, delete, deletecollection]
    resources:
      - group: ""
        resources: [configmaps, secrets]

  - level: None
    resources:
      - group: ""
        resources: ["*/status", serviceaccounts/token, endpoints]
      - group: discovery.k8s.io
      - group: coordination.k8s.io
      - group: authentication.k8s.io
      - group: authorization.k8s.io

  - level: Metadata
    verbs: [create, update, patch, delete, deletecollection]
