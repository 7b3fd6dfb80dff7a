# Alert rules for a scrape job called "uth". docs/monitoring.md shows the job.
groups:
  - name: uth-table
    rules:
      - alert: UthNotScraped
        expr: up{job="uth"} == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer. Check that it is running, and its certificate."}
      - alert: UthLedgerDown
        expr: uth_ledger_up == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} has no ledger, so no jackpot wager is taken. /health says why."}
      - alert: UthJournalDown
        expr: uth_journal_up == 0
        labels: {severity: critical}
        annotations: {summary: "Table {{ $labels.table }} cannot store anything, and has stopped dealing."}
      - alert: UthDailyCheckFails
        expr: uth_check_clean == 0
        labels: {severity: critical}
        annotations: {summary: "The daily check found a fault at {{ or $labels.table $labels.instance }}. Run uth doctor."}
      - alert: UthTableSilent
        expr: uth_table_silent == 1
        for: 2m
        labels: {severity: warning}
        annotations: {summary: "Table {{ $labels.table }} has lost its link or its power."}
      - alert: UthDeviceDown
        expr: uth_device_up == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Table {{ $labels.table }}: {{ $labels.device }} has a fault."}
      - alert: UthRulesNotApproved
        expr: uth_rules_approved == 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "Table {{ $labels.table }} is not on the rules that are approved."}
      - alert: UthCertificateExpires
        expr: uth_certificate_expiry_timestamp_seconds - time() < 30 * 86400
        labels: {severity: warning}
        annotations: {summary: "A certificate at {{ or $labels.table $labels.instance }} has under 30 days left."}
      - alert: UthBackupIsOld
        expr: time() - uth_backup_copied_timestamp_seconds > 48 * 3600
        for: 1h
        labels: {severity: warning}
        annotations: {summary: "No backup has left {{ or $labels.table $labels.instance }} for two days."}
      - alert: UthSecondPlaceIsBehind
        expr: uth_second_place_current == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "A dead disk at {{ or $labels.table $labels.instance }} would lose entries. /health says why."}
      - alert: UthDiskIsFilling
        expr: uth_disk_free_bytes < 1e9 or uth_table_disk_free_bytes < 1e9
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ or $labels.table $labels.instance }} has under 1 GB free."}
      - alert: UthClockIsWrong
        expr: abs(uth_clock_skew_seconds) > 30
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Table {{ $labels.table }}'s clock differs from the server's. Check NTP."}
      - alert: UthReleasesDiffer
        expr: count(count by (version) (uth_info or uth_table_info)) > 1
        for: 24h
        labels: {severity: warning}
        annotations: {summary: "More than one release has been running for a day. The console's Fleet page lists them."}
