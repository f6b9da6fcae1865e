# SPDX-License-Identifier: GPL-2.0
# For `promtool test rules`.  In each test the alert must fire for the targets
# called "bad", and for no other.  The input is what the exporter serves.
---
rule_files:
  - ../../packaging/prometheus/amdgpu-pmc.rules.yml
  - ../../packaging/prometheus/amdgpu-pmc.alerts.yml
group_eval_order: [amdgpu_pmc, amdgpu_pmc_firmware, amdgpu_pmc_health, amdgpu_pmc_performance]
evaluation_interval: 1m
tests:
  - name: ExporterDown
    interval: 30s
    input_series:
      - series: up{instance="bad"}
        values: 1+0x3 0+0x40
      - series: amdgpu_pmc_build_info{instance="bad"}
        values: 1+0x3
      - series: up{instance="well"}
        values: 1+0x50
      - series: amdgpu_pmc_build_info{instance="well"}
        values: 1+0x50
      - series: up{instance="not-ours"}
        values: 0+0x50
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcExporterDown",alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcExporterDown",alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{instance="bad"}', value: 1}

  - name: ExporterStuck
    interval: 30s
    input_series:
      - series: up{instance="bad"}
        values: 1+0x50
      - series: amdgpu_pmc_sample_timestamp_seconds{instance="bad"}
        values: 0+30x3 90+0x40
      - series: up{instance="well"}
        values: 1+0x50
      - series: amdgpu_pmc_sample_timestamp_seconds{instance="well"}
        values: 0+30x50
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcExporterStuck",alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcExporterStuck",alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{instance="bad"}', value: 1}

  - name: ModuleDown
    interval: 30s
    input_series:
      - series: amdgpu_pmc_module_loaded{instance="bad"}
        values: 0+0x50
      - series: amdgpu_pmc_module_loaded{instance="well"}
        values: 1+0x50
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcModuleDown",alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcModuleDown",alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{instance="bad"}', value: 1}

  - name: CountingRefused
    interval: 30s
    input_series:
      - series: amdgpu_pmc_gpu_state{instance="bad",state="refused"}
        values: 1+0x50
      - series: amdgpu_pmc_group_omitted{instance="bad-too",group="tcc",reason="permission"}
        values: 1+0x50
      - series: amdgpu_pmc_gpu_state{instance="well",state="refused"}
        values: 0+0x50
      - series: amdgpu_pmc_group_omitted{instance="well",reason="level"}
        values: 1+0x50
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcCountingRefused",alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcCountingRefused",alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{instance="bad"}', value: 1}
          - {labels: '{instance="bad-too"}', value: 1}

  - name: LongUncounted
    interval: 30s
    input_series:
      - series: amdgpu_pmc_missed_seconds_total{instance="bad",group="sq"}
        values: 0+30x270
      - series: amdgpu_pmc_missed_seconds_total{instance="now-and-then",group="sq"}
        values: 0+3x270
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcLongUncounted",alertstate="firing"})
        eval_time: 1h
        exp_samples: []
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcLongUncounted",alertstate="firing"})
        eval_time: 130m
        exp_samples:
          - {labels: '{instance="bad"}', value: 1}

  - name: JobHoldsIdleGpu
    interval: 30s
    input_series:
      - series: amdgpu_pmc_job_info{instance="bad",job_id="1"}
        values: 1+0x80
      - series: amdgpu_pmc_xccs{instance="bad"}
        values: 1+0x80
      - series: amdgpu_pmc_counted_seconds_total{instance="bad"}
        values: 0+30x80
      - series: amdgpu_pmc_grbm_count_total{instance="bad"}
        values: 0+3000x80
      - series: amdgpu_pmc_grbm_gui_active_total{instance="bad"}
        values: 0+0x80
      - series: amdgpu_pmc_job_info{instance="working",job_id="1"}
        values: 1+0x80
      - series: amdgpu_pmc_xccs{instance="working"}
        values: 1+0x80
      - series: amdgpu_pmc_counted_seconds_total{instance="working"}
        values: 0+30x80
      - series: amdgpu_pmc_grbm_count_total{instance="working"}
        values: 0+3000x80
      - series: amdgpu_pmc_grbm_gui_active_total{instance="working"}
        values: 0+1500x80
      - series: amdgpu_pmc_xccs{instance="free"}
        values: 1+0x80
      - series: amdgpu_pmc_counted_seconds_total{instance="free"}
        values: 0+30x80
      - series: amdgpu_pmc_grbm_count_total{instance="free"}
        values: 0+3000x80
      - series: amdgpu_pmc_grbm_gui_active_total{instance="free"}
        values: 0+0x80
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcJobHoldsIdleGpu",alertstate="firing"})
        eval_time: 20m
        exp_samples: []
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcJobHoldsIdleGpu",alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - {labels: '{instance="bad"}', value: 1}

  - name: ThermalThrottling
    interval: 30s
    input_series:
      - series: amdgpu_pmc_firmware_counted_seconds_total{instance="bad"}
        values: 0+30x50
      - series: amdgpu_pmc_throttle_seconds_total{instance="bad",cause="hbm_temperature"}
        values: 0+9x50
      - series: amdgpu_pmc_firmware_counted_seconds_total{instance="bad-mi200"}
        values: 0+30x50
      - series: amdgpu_pmc_throttle_estimated_seconds_total{instance="bad-mi200",cause="chip_temperature"}
        values: 0+9x50
      - series: amdgpu_pmc_firmware_counted_seconds_total{instance="briefly"}
        values: 0+30x50
      - series: amdgpu_pmc_throttle_seconds_total{instance="briefly",cause="prochot"}
        values: 0+1x50
      - series: amdgpu_pmc_firmware_counted_seconds_total{instance="loaded"}
        values: 0+30x50
      - series: amdgpu_pmc_throttle_seconds_total{instance="loaded",cause="power"}
        values: 0+30x50
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcThermalThrottling",alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcThermalThrottling",alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{instance="bad"}', value: 1}
          - {labels: '{instance="bad-mi200"}', value: 1}

  - name: PowerThrottling
    interval: 30s
    input_series:
      - series: amdgpu_pmc_firmware_counted_seconds_total{instance="bad"}
        values: 0+30x140
      - series: amdgpu_pmc_throttle_seconds_total{instance="bad",cause="power"}
        values: 0+30x140
      - series: amdgpu_pmc_firmware_counted_seconds_total{instance="at-times"}
        values: 0+30x140
      - series: amdgpu_pmc_throttle_seconds_total{instance="at-times",cause="power"}
        values: 0+15x140
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcPowerThrottling",alertstate="firing"})
        eval_time: 30m
        exp_samples: []
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcPowerThrottling",alertstate="firing"})
        eval_time: 65m
        exp_samples:
          - {labels: '{instance="bad"}', value: 1}

  - name: HotL2Channel
    interval: 30s
    input_series:
      - series: amdgpu_pmc_counted_seconds_total{instance="bad"}
        values: 0+30x50
      - series: amdgpu_pmc_tcc_req_total{instance="bad"}
        values: 0+105000000000x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="bad",inst="0"}
        values: 0+100000000000x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="bad",inst="1"}
        values: 0+1000000000x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="bad",inst="2"}
        values: 0+1000000000x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="bad",inst="3"}
        values: 0+1000000000x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="bad",inst="4"}
        values: 0+1000000000x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="bad",inst="5"}
        values: 0+1000000000x50
      - series: amdgpu_pmc_counted_seconds_total{instance="uneven"}
        values: 0+30x50
      - series: amdgpu_pmc_tcc_req_total{instance="uneven"}
        values: 0+7000000000x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="uneven",inst="0"}
        values: 0+2000000000x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="uneven",inst="1"}
        values: 0+1000000000x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="uneven",inst="2"}
        values: 0+1000000000x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="uneven",inst="3"}
        values: 0+1000000000x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="uneven",inst="4"}
        values: 0+1000000000x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="uneven",inst="5"}
        values: 0+1000000000x50
      - series: amdgpu_pmc_counted_seconds_total{instance="nearly-idle"}
        values: 0+30x50
      - series: amdgpu_pmc_tcc_req_total{instance="nearly-idle"}
        values: 0+1005x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="nearly-idle",inst="0"}
        values: 0+1000x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="nearly-idle",inst="1"}
        values: 0+1x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="nearly-idle",inst="2"}
        values: 0+1x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="nearly-idle",inst="3"}
        values: 0+1x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="nearly-idle",inst="4"}
        values: 0+1x50
      - series: amdgpu_pmc_tcc_req_by_inst_total{instance="nearly-idle",inst="5"}
        values: 0+1x50
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcHotL2Channel",alertstate="firing"})
        eval_time: 10m
        exp_samples: []
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcHotL2Channel",alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{instance="bad"}', value: 1}

  - name: Straggler
    interval: 30s
    input_series:
      - series: amdgpu_pmc_job_info{instance="bad-clock",job_id="1"}
        values: 1+0x50
      - series: amdgpu_pmc_xccs{instance="bad-clock"}
        values: 1+0x50
      - series: amdgpu_pmc_counted_seconds_total{instance="bad-clock"}
        values: 0+30x50
      - series: amdgpu_pmc_grbm_count_total{instance="bad-clock"}
        values: 0+2000x50
      - series: amdgpu_pmc_grbm_gui_active_total{instance="bad-clock"}
        values: 0+2000x50
      - series: amdgpu_pmc_job_info{instance="bad-busy",job_id="1"}
        values: 1+0x50
      - series: amdgpu_pmc_xccs{instance="bad-busy"}
        values: 1+0x50
      - series: amdgpu_pmc_counted_seconds_total{instance="bad-busy"}
        values: 0+30x50
      - series: amdgpu_pmc_grbm_count_total{instance="bad-busy"}
        values: 0+3000x50
      - series: amdgpu_pmc_grbm_gui_active_total{instance="bad-busy"}
        values: 0+900x50
      - series: amdgpu_pmc_job_info{instance="well-1",job_id="1"}
        values: 1+0x50
      - series: amdgpu_pmc_xccs{instance="well-1"}
        values: 1+0x50
      - series: amdgpu_pmc_counted_seconds_total{instance="well-1"}
        values: 0+30x50
      - series: amdgpu_pmc_grbm_count_total{instance="well-1"}
        values: 0+3000x50
      - series: amdgpu_pmc_grbm_gui_active_total{instance="well-1"}
        values: 0+3000x50
      - series: amdgpu_pmc_job_info{instance="well-2",job_id="1"}
        values: 1+0x50
      - series: amdgpu_pmc_xccs{instance="well-2"}
        values: 1+0x50
      - series: amdgpu_pmc_counted_seconds_total{instance="well-2"}
        values: 0+30x50
      - series: amdgpu_pmc_grbm_count_total{instance="well-2"}
        values: 0+2900x50
      - series: amdgpu_pmc_grbm_gui_active_total{instance="well-2"}
        values: 0+2900x50
      - series: amdgpu_pmc_job_info{instance="well-3",job_id="1"}
        values: 1+0x50
      - series: amdgpu_pmc_xccs{instance="well-3"}
        values: 1+0x50
      - series: amdgpu_pmc_counted_seconds_total{instance="well-3"}
        values: 0+30x50
      - series: amdgpu_pmc_grbm_count_total{instance="well-3"}
        values: 0+3000x50
      - series: amdgpu_pmc_grbm_gui_active_total{instance="well-3"}
        values: 0+2700x50
      - series: amdgpu_pmc_job_info{instance="alone",job_id="2"}
        values: 1+0x50
      - series: amdgpu_pmc_xccs{instance="alone"}
        values: 1+0x50
      - series: amdgpu_pmc_counted_seconds_total{instance="alone"}
        values: 0+30x50
      - series: amdgpu_pmc_grbm_count_total{instance="alone"}
        values: 0+1000x50
      - series: amdgpu_pmc_grbm_gui_active_total{instance="alone"}
        values: 0+1000x50
      - series: amdgpu_pmc_job_info{instance="idle-job-1",job_id="3"}
        values: 1+0x50
      - series: amdgpu_pmc_xccs{instance="idle-job-1"}
        values: 1+0x50
      - series: amdgpu_pmc_counted_seconds_total{instance="idle-job-1"}
        values: 0+30x50
      - series: amdgpu_pmc_grbm_count_total{instance="idle-job-1"}
        values: 0+3000x50
      - series: amdgpu_pmc_grbm_gui_active_total{instance="idle-job-1"}
        values: 0+300x50
      - series: amdgpu_pmc_job_info{instance="idle-job-2",job_id="3"}
        values: 1+0x50
      - series: amdgpu_pmc_xccs{instance="idle-job-2"}
        values: 1+0x50
      - series: amdgpu_pmc_counted_seconds_total{instance="idle-job-2"}
        values: 0+30x50
      - series: amdgpu_pmc_grbm_count_total{instance="idle-job-2"}
        values: 0+3000x50
      - series: amdgpu_pmc_grbm_gui_active_total{instance="idle-job-2"}
        values: 0+0x50
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcStraggler",alertstate="firing"})
        eval_time: 10m
        exp_samples: []
      - expr: count by (instance) (ALERTS{alertname="AmdgpuPmcStraggler",alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{instance="bad-clock"}', value: 1}
          - {labels: '{instance="bad-busy"}', value: 1}
