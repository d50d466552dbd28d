{{- $own := .Values.temporal.evaluation }}
{{- if $own.enabled }}
{{- $selector := include "windlass.selector" "temporal" | fromYaml }}
apiVersion: v1
kind: Service
metadata:
  {{- include "windlass.metadata" (list $ "windlass-temporal") | nindent 2 }}
spec:
  selector: {{ toJson $selector }}
  ports:
    - { name: grpc, port: 7233, targetPort: grpc }
    - { name: ui, port: 8233, targetPort: ui }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "windlass.metadata" (list $ "windlass-temporal") | nindent 2 }}
spec:
  replicas: 1
  serviceName: windlass-temporal
  selector:
    matchLabels: {{ toJson $selector }}
  template:
    metadata:
      # Without the version, so that upgrading Windlass does not restart it.
      labels: {{ toJson $selector }}
    spec:
      automountServiceAccountToken: false
      {{- include "windlass.podBasics" (list $ $own) | nindent 6 }}
      containers:
        - name: temporal
          image: {{ quote $own.image }}
          command: [temporal, server, start-dev]
          args:
            - --ip=0.0.0.0
            - {{ print "--namespace=" .Values.temporal.namespace | quote }}
            - --db-filename=/data/temporal.db
            - --sqlite-pragma=journal_mode=WAL
            - --sqlite-pragma=synchronous=NORMAL
            - --dynamic-config-value=matching.numTaskqueueReadPartitions=1
            - --dynamic-config-value=matching.numTaskqueueWritePartitions=1
            {{- range (.Files.Get "generated/common.yaml" | fromYaml).searchAttributes }}
            - --search-attribute={{ . }}=Keyword
            {{- end }}
          env:
            # It wants a user name, and this user is not in /etc/passwd.
            - { name: USER, value: windlass }
            - { name: HOME, value: /tmp }
          ports:
            - { name: grpc, containerPort: 7233 }
            - { name: ui, containerPort: 8233 }
          readinessProbe:
            grpc: { port: 7233, service: temporal.api.workflowservice.v1.WorkflowService }
            periodSeconds: 3
            timeoutSeconds: 3
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext: {{- include "windlass.containerSecurity" $ | nindent 12 }}
          resources: {{ toJson $own.resources }}
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: {} }
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $own.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ quote $own.storage.size }} }
{{- end }}
