# SPDX-License-Identifier: GPL-2.0
# Alerts for `pmcctl serve`.  They need amdgpu-pmc.rules.yml.
---
groups:
  - name: amdgpu_pmc_health
    rules:
      # A target is ours if it has been in the last week, whatever its job is called.
      - alert: AmdgpuPmcExporterDown
        expr: up == 0 and on (job, instance) last_over_time(amdgpu_pmc_build_info[1w])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The GPU exporter on {{ $labels.instance }} does not answer."
          description: Run `systemctl status pmcctl-serve` there.

      - alert: AmdgpuPmcExporterStuck
        expr: changes(amdgpu_pmc_sample_timestamp_seconds[5m]) == 0 and on (job, instance) up == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The GPU exporter on {{ $labels.instance }} serves an old sample."
          description: It is probably waiting for a GPU that has hung. Read the kernel log.

      - alert: AmdgpuPmcModuleDown
        expr: amdgpu_pmc_module_loaded == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The amdgpu_pmc module is not loaded on {{ $labels.instance }}."
          description: Only firmware's figures are served. Run `pmcctl doctor` there.

      - alert: AmdgpuPmcCountingRefused
        expr: |
          count without (state, partition, group, reason) (
            amdgpu_pmc_gpu_state{state=~"refused|fault"} == 1
            or amdgpu_pmc_group_omitted{reason=~"permission|error|spec"}
          )
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "GPU {{ $labels.pci_address }} of {{ $labels.instance }} cannot be counted."
          description: The exporter's log and `pmcctl status` say why.

      - alert: AmdgpuPmcLongUncounted
        expr: max without (partition, group) (rate(amdgpu_pmc_missed_seconds_total[5m])) > 0.9
        for: 2h
        labels: {severity: info}
        annotations:
          summary: "GPU {{ $labels.pci_address }} of {{ $labels.instance }} has had counts missing for two hours."
          description: amdgpu_pmc_uncounted_seconds_total has the reason. A pause may have been left on.

  - name: amdgpu_pmc_performance
    rules:
      - alert: AmdgpuPmcJobHoldsIdleGpu
        expr: |
          amdgpu_pmc_job_info
          and on (job, instance, pci_address, partition) partition:amdgpu_pmc_busy:ratio_rate1m < 0.01
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "Job {{ $labels.job_id }} has left GPU {{ $labels.pci_address }} of {{ $labels.instance }} idle."
          description: The GPU has been less than 1% busy for half an hour.

      - alert: AmdgpuPmcThermalThrottling
        expr: gpu:amdgpu_pmc_throttled:ratio_rate1m{cause!~"power|current"} > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "GPU {{ $labels.pci_address }} of {{ $labels.instance }} is slowed by {{ $labels.cause }}."
          description: Check its cooling.

      # A GPU under heavy load often meets its power limit, so this is only information.
      - alert: AmdgpuPmcPowerThrottling
        expr: gpu:amdgpu_pmc_throttled:ratio_rate1m{cause=~"power|current"} > 0.9
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "GPU {{ $labels.pci_address }} of {{ $labels.instance }} is slowed by {{ $labels.cause }}."
          description: Check that its power cap is the one that you intend.

      # This needs @monitor-full, or TCC_REQ[*] in the spec.
      - alert: AmdgpuPmcHotL2Channel
        expr: |
          partition:amdgpu_pmc_l2_hottest_channel:ratio_rate1m > 4
          and partition:amdgpu_pmc_l2_requests:rate1m > 1e8
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "One L2 channel of GPU {{ $labels.pci_address }} of {{ $labels.instance }} is overloaded."
          description: A stride of a large power of two is the usual cause. See `pmcctl watch -i @channels`.

      # GPUs that wait in a collective look busy, so the clock is compared as well.
      - alert: AmdgpuPmcStraggler
        expr: |
          (
            job_partition:amdgpu_pmc_busy:ratio_rate1m
            < on (job, job_id) group_left
              0.5 * quantile by (job, job_id) (0.5, job_partition:amdgpu_pmc_busy:ratio_rate1m)
            or job_partition:amdgpu_pmc_clock_hertz:rate1m
            < on (job, job_id) group_left
              0.85 * quantile by (job, job_id) (0.5, job_partition:amdgpu_pmc_clock_hertz:rate1m)
          )
          and on (job, job_id) quantile by (job, job_id) (0.5, job_partition:amdgpu_pmc_busy:ratio_rate1m) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "GPU {{ $labels.pci_address }} of {{ $labels.instance }} lags in job {{ $labels.job_id }}."
          description: It is far less busy than the job's median GPU, or has a much lower clock.
