# Prometheus rules. The chart puts the release's own job label, backup CronJob and runbook address in them.
groups:
  - name: taheet
    rules:
      - alert: TaheetServiceDown
        expr: |-
          label_replace(absent(up{job="taheet", component="gateway"} == 1), "component", "gateway", "", "")
          or label_replace(absent(up{job="taheet", component="accounts"} == 1), "component", "accounts", "", "")
          or label_replace(absent(up{job="taheet", component="matchmaking"} == 1), "component", "matchmaking", "", "")
          or label_replace(absent(up{job="taheet", component="table"} == 1), "component", "table", "", "")
          or label_replace(absent(up{job="taheet", component="history"} == 1), "component", "history", "", "")
          or label_replace(absent(up{job="taheet", component="economy"} == 1), "component", "economy", "", "")
          or label_replace(absent(up{job="taheet", component="ranking"} == 1), "component", "ranking", "", "")
          or label_replace(absent(up{job="taheet", component="social"} == 1), "component", "social", "", "")
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No {{ $labels.component }} pod answers."
          runbook_url: "docs/runbook.md#taheetservicedown"
      - alert: TaheetCallsFailing
        expr: |-
          sum by (job) (rate(taheet_gateway_calls_total{job="taheet", method!~".*/Watch.*",
            code=~"INTERNAL|UNKNOWN|UNAVAILABLE|DEADLINE_EXCEEDED|DATA_LOSS"}[5m]))
          / sum by (job) (rate(taheet_gateway_calls_total{job="taheet", method!~".*/Watch.*"}[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of players' calls fail."
          runbook_url: "docs/runbook.md#taheetcallsfailing"
      - alert: TaheetMovesSlow
        expr: |-
          sum by (job) (rate(taheet_gateway_call_seconds_bucket{job="taheet", method="TableService/PlayCard", le="0.25"}[5m]))
          / sum by (job) (rate(taheet_gateway_call_seconds_count{job="taheet", method="TableService/PlayCard"}[5m])) < 0.99
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Only {{ $value | humanizePercentage }} of moves are answered within 250 ms."
          runbook_url: "docs/runbook.md#taheetmovesslow"
      - alert: TaheetPartitionsUnowned
        expr: |-
          max by (job) (taheet_partitions{job="taheet"}) - sum by (job) (taheet_partitions_owned{job="taheet"}) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} partitions have no worker, so their matches stand still."
          runbook_url: "docs/runbook.md#taheetpartitionsunowned"
      - alert: TaheetCommitsFailing
        expr: |-
          sum by (job) (increase(taheet_commit_failures_total{job="taheet"}[10m])) > 3
        labels: {severity: critical}
        annotations:
          summary: "Table workers keep failing to commit moves."
          runbook_url: "docs/runbook.md#taheetcommitsfailing"
      - alert: TaheetWorkersUnstable
        expr: |-
          sum by (job) (increase(taheet_takeovers_total{job="taheet"}[30m])) > 2.5
        labels: {severity: warning}
        annotations:
          summary: "Three or more table workers lost their leases in half an hour."
          runbook_url: "docs/runbook.md#taheetworkersunstable"
      - alert: TaheetRoomVoided
        expr: |-
          sum by (job) (increase(taheet_matches_ended_total{job="taheet", outcome="voided"}[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "A room could not go on, and was voided and refunded."
          runbook_url: "docs/runbook.md#taheetroomvoided"
      - alert: TaheetRoomFaults
        expr: |-
          sum by (job) (increase(taheet_room_faults_total{job="taheet"}[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "A command met a bug and was refused."
          runbook_url: "docs/runbook.md#taheetroomfaults"
      - alert: TaheetRoomsUnreadable
        expr: |-
          sum by (job) (taheet_rooms_unreadable{job="taheet"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} rooms wait for a worker of a later release."
          runbook_url: "docs/runbook.md#taheetroomsunreadable"
      - alert: TaheetProcessOverloaded
        expr: |-
          rate(taheet_event_loop_lag_seconds_sum{job="taheet"}[5m])
          / rate(taheet_event_loop_lag_seconds_count{job="taheet"}[5m]) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The event loop of {{ $labels.pod }} runs {{ $value | humanizeDuration }} late."
          runbook_url: "docs/runbook.md#taheetprocessoverloaded"
      - alert: TaheetLoopStopped
        expr: |-
          max by (job, component, loop) (taheet_loop_overdue_seconds{job="taheet"}) > 60
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The loop {{ $labels.loop }} of {{ $labels.component }} is {{ $value | humanizeDuration }} overdue."
          runbook_url: "docs/runbook.md#taheetloopstopped"
      # A gauge that cannot be read is NaN, which alone differs from itself. It crosses no other alert's threshold.
      - alert: TaheetGaugeUnreadable
        expr: |-
          count by (job, component, gauge) (
            label_replace({job="taheet", __name__=~"taheet_.+", le=""}, "gauge", "$1", "__name__", "(.+)")
            != label_replace({job="taheet", __name__=~"taheet_.+", le=""}, "gauge", "$1", "__name__", "(.+)"))
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.component }} cannot read {{ $labels.gauge }}, so no alert on it can fire."
          runbook_url: "docs/runbook.md#taheetgaugeunreadable"
      - alert: TaheetQueueStuck
        expr: |-
          max by (job, queue) (taheet_queue_depth{job="taheet"}) >= 13
          unless sum by (job, queue) (rate(taheet_tickets_total{job="taheet", event="seated"}[3m])) > 0
          unless on (job) max by (job) (taheet_maintenance{job="taheet"}) == 1
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} tickets wait in {{ $labels.queue }}, and none is being seated."
          runbook_url: "docs/runbook.md#taheetqueuestuck"
      - alert: TaheetTournamentStalled
        expr: |-
          max by (job) (taheet_tournament_unseated_seconds{job="taheet"}) > 60
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "A tournament's players have waited {{ $value | humanizeDuration }} for their rooms."
          runbook_url: "docs/runbook.md#taheettournamentstalled"
      - alert: TaheetPrizesUnpaid
        expr: |-
          max by (job) (taheet_tournament_unsettled_seconds{job="taheet"}) > 300
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "A tournament's prize or refund has been owed for {{ $value | humanizeDuration }}."
          runbook_url: "docs/runbook.md#taheetprizesunpaid"
      - alert: TaheetNatsUnreachable
        expr: |-
          min by (job, component) (taheet_nats_connected{job="taheet"}) == 0
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: "A {{ $labels.component }} pod cannot use NATS."
          runbook_url: "docs/runbook.md#taheetnatsunreachable"
      - alert: TaheetOutboxBehind
        expr: |-
          max by (job, component) (taheet_outbox_lag_seconds{job="taheet"}) > 60
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: "An event of {{ $labels.component }} has waited {{ $value | humanizeDuration }} for NATS."
          runbook_url: "docs/runbook.md#taheetoutboxbehind"
      - alert: TaheetConsumerBehind
        expr: |-
          max by (job, component) (taheet_consumer_pending{job="taheet"}) > 500
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} events wait for {{ $labels.component }}."
          runbook_url: "docs/runbook.md#taheetconsumerbehind"
      - alert: TaheetEventsParked
        expr: |-
          max by (job, component) (taheet_events_parked{job="taheet"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.component }} could not apply {{ $value }} events."
          runbook_url: "docs/runbook.md#taheeteventsparked"
      - alert: TaheetHoldStranded
        expr: |-
          max by (job) (taheet_oldest_hold_age_seconds{job="taheet"}) > 6 * 3600
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A stake has been held for {{ $value | humanizeDuration }}."
          runbook_url: "docs/runbook.md#taheetholdstranded"
      - alert: TaheetMailBehind
        expr: |-
          max by (job) (taheet_accounts_mail_lag_seconds{job="taheet"}) > 600
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "A mail has waited {{ $value | humanizeDuration }} to be sent."
          runbook_url: "docs/runbook.md#taheetmailbehind"
      - alert: TaheetPushesFailing
        expr: |-
          sum by (job) (increase(taheet_pushes_total{job="taheet", outcome=~"refused|expired"}[15m]))
          > 10 + sum by (job) (increase(taheet_pushes_total{job="taheet", outcome="sent"}[15m])) / 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanize }} pushes were refused or ran out in 15 minutes."
          runbook_url: "docs/runbook.md#taheetpushesfailing"
      - alert: TaheetPresenceUnstable
        expr: |-
          sum by (job) (increase(taheet_presence_gateways_expired_total{job="taheet"}[30m])) > 3
        labels: {severity: warning}
        annotations:
          summary: "Gateways keep falling silent, and their players show as offline."
          runbook_url: "docs/runbook.md#taheetpresenceunstable"
      # These series come from kube-state-metrics.
      - alert: TaheetBackupFailing
        expr: |-
          kube_cronjob_status_last_schedule_time{namespace="taheet", cronjob="taheet-backup"}
          unless kube_cronjob_status_last_successful_time{namespace="taheet", cronjob="taheet-backup"}
            >= kube_cronjob_status_last_schedule_time{namespace="taheet", cronjob="taheet-backup"}
          unless kube_cronjob_status_active{namespace="taheet", cronjob="taheet-backup"} > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The last scheduled backup failed."
          runbook_url: "docs/runbook.md#taheetbackupfailing"
