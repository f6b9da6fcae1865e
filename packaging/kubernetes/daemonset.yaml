# SPDX-License-Identifier: GPL-2.0
# The exporter on every node with an AMD GPU.  The module belongs to the node:
# install it there.  Build the image from the Containerfile beside this file.
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: pmcctl-serve
  labels:
    app.kubernetes.io/name: pmcctl-serve
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: pmcctl-serve
  template:
    metadata:
      labels:
        app.kubernetes.io/name: pmcctl-serve
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9488"
    spec:
      automountServiceAccountToken: false
      # KFD names the users of a GPU by the node's process ids.
      hostPID: true
      nodeSelector:
        # The label that AMD's GPU Operator selects its nodes by.
        feature.node.kubernetes.io/amd-gpu: "true"
      tolerations:
        - key: amd.com/gpu
          operator: Exists
          effect: NoSchedule
      containers:
        - name: pmcctl-serve
          image: localhost/pmcctl:0.2.0
          command: [pmcctl, serve, --listen, ":9488"]
          ports:
            - name: metrics
              containerPort: 9488
          readinessProbe:
            httpGet:
              path: /
              port: metrics
          livenessProbe:
            httpGet:
              path: /
              port: metrics
          resources:
            requests:
              cpu: 20m
              memory: 16Mi
            limits:
              memory: 64Mi
          securityContext:
            # KFD says which GPU is which only to a container that may use them all, and
            # asking for them as a resource would take them from the jobs.
            privileged: true
            runAsUser: 0
            readOnlyRootFilesystem: true
          volumeMounts:
            - name: jobs
              mountPath: /run/pmcctl/jobs
              readOnly: true
            - name: pod-logs
              mountPath: /var/log/pods
              readOnly: true
      volumes:
        # Only the names of its directories are read.
        - name: pod-logs
          hostPath:
            path: /var/log/pods
        - name: jobs
          hostPath:
            path: /run/pmcctl/jobs
            type: DirectoryOrCreate
