# Prometheus rules. They expect job="windlass", and a label component that is watcher, worker or gateway.
groups:
  - name: windlass
    rules:
      - alert: WindlassTeardownFailing
        expr: max by (kind) (max_over_time(windlass_teardowns_failing[2m])) > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: The teardown of {{ $value }} {{ $labels.kind }} objects keeps failing.
          description: >-
            What they made still exists, and may cost money. `kubectl get windlass -A` names them and the cause.
            Mend it, and Windlass tries again.

      - alert: WindlassNoLeader
        expr: absent(windlass_leader == 1)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No watcher leads, or none is scraped.
          description: No change is acted on, and no other alert about objects can fire. Read the watchers' logs.

      - alert: WindlassNoWorker
        expr: absent(temporal_num_pollers{job="windlass"} > 0)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No worker polls Temporal.
          description: Running Jobs go on, and no further step starts. Read the workers' logs.

      - alert: WindlassNoGateway
        expr: absent(windlass_ready{component="gateway"}) and on () sum(max_over_time(windlass_objects{kind="System"}[2m])) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: There are Systems, and no gateway runs or none is scraped.
          description: No request reaches any System. Look at the gateway's pods.

      - alert: WindlassNotReady
        expr: max by (component) (windlass_ready) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No {{ $labels.component }} is ready.
          description: Usually Temporal or the API server is out of reach. The pod's log and /readyz say which.

      - alert: WindlassWatchStale
        expr: max by (resource) (windlass_watch_age_seconds) > 120
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The watch on {{ $labels.resource }} has not heard from the API server for minutes.
          description: Changes to these go unnoticed. The leading watcher's log has the cause, often a missing right.

      - alert: WindlassTlsRenewalRefused
        expr: max(windlass_tls_renewal_refused) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The renewed certificates or API key for Temporal cannot be used.
          description: >-
            Pods go on with the old ones until those expire or the pod restarts. Their logs say why. Mend the Secret,
            and do not restart them first.

      - alert: WindlassObjectsFailed
        expr: max by (kind) (max_over_time(windlass_objects{state="failed"}[2m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value }} {{ $labels.kind }} objects have failed.'
          description: Each stays so until it is edited or retried. `kubectl get windlass -A` names them and the cause.

      - alert: WindlassDrifted
        expr: max(max_over_time(windlass_drifted[2m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value }} AppDeployments have drifted from their spec.'
          description: '`windlass status -A` names them. Mend the spec, or provision them again with `windlass rerun`.'

      - alert: WindlassDriftCheckFailing
        expr: max(max_over_time(windlass_drift_checks_failing[2m])) > 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: The check for drift fails for {{ $value }} AppDeployments.
          description: Their drift goes unnoticed. `windlass status -A` names them and the cause.

      - alert: WindlassApprovalOverdue
        expr: max(max_over_time(windlass_oldest_approval_age_seconds[2m])) > 86400
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A plan has awaited approval for {{ $value | humanizeDuration }}.
          description: '`windlass status -A` and the console list what waits. Approve it, or take the edit back.'

      - alert: WindlassGatewayErrors
        expr: >-
          sum(rate(windlass_gateway_requests_total{listener="public", code=~"50[234]"}[5m]))
          / sum(rate(windlass_gateway_requests_total{listener="public"}[5m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of public requests get 502, 503 or 504.'
          description: Components are down or slow. `kubectl get systems -A` shows which Systems are degraded.

      - alert: WindlassPodDown
        expr: up{job="windlass"} == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.component }} at {{ $labels.instance }} cannot be scraped.
          description: Its pod is failing, or networkPolicy.metricsFrom keeps Prometheus out.
