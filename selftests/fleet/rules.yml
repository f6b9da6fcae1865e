# SPDX-License-Identifier: GPL-2.0
# For `promtool test rules`.  Most groups are counted for 5 s in each 10.
---
rule_files: [../../packaging/prometheus/amdgpu-pmc.rules.yml]
evaluation_interval: 10s
tests:
  - name: each architecture's requests have their own size
    interval: 10s
    input_series:
      - series: amdgpu_pmc_gpu_info{pci_address="gfx6",arch="gfx6"}
        values: 1+0x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="gfx6",group="tcc"}
        values: 0+5x20
      - series: amdgpu_pmc_tcc_mc_rdreq_total{pci_address="gfx6",group="tcc"}
        values: 0+500x20
      - series: amdgpu_pmc_tcc_mc_wrreq_total{pci_address="gfx6",group="tcc"}
        values: 0+50x20
      - series: amdgpu_pmc_gpu_info{pci_address="gfx90a",arch="gfx90a"}
        values: 1+0x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="gfx90a",group="tcc"}
        values: 0+5x20
      - series: amdgpu_pmc_tcc_ea_rdreq_total{pci_address="gfx90a",group="tcc"}
        values: 0+500x20
      - series: amdgpu_pmc_tcc_ea_wrreq_total{pci_address="gfx90a",group="tcc"}
        values: 0+50x20
      - series: amdgpu_pmc_gpu_info{pci_address="gfx942",arch="gfx942"}
        values: 1+0x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="gfx942",group="tcc"}
        values: 0+5x20
      - series: amdgpu_pmc_tcc_ea0_rdreq_total{pci_address="gfx942",group="tcc"}
        values: 0+500x20
      - series: amdgpu_pmc_tcc_ea0_wrreq_total{pci_address="gfx942",group="tcc"}
        values: 0+50x20
      - series: amdgpu_pmc_gpu_info{pci_address="gfx950",arch="gfx950"}
        values: 1+0x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="gfx950",group="tcc"}
        values: 0+5x20
      - series: amdgpu_pmc_tcc_ea0_rdreq_dram_32b_total{pci_address="gfx950",group="tcc"}
        values: 0+500x20
      - series: amdgpu_pmc_tcc_ea0_wrreq_write_dram_32b_total{pci_address="gfx950",group="tcc"}
        values: 0+50x20
    promql_expr_test:
      - expr: round(partition:amdgpu_pmc_fabric_read_estimated_bytes:rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="gfx6"}', value: 3200}
          - {labels: '{pci_address="gfx90a"}', value: 6400}
          - {labels: '{pci_address="gfx942"}', value: 12800}
          - {labels: '{pci_address="gfx950"}', value: 3200}
      - expr: round(partition:amdgpu_pmc_fabric_write_estimated_bytes:rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="gfx6"}', value: 320}
          - {labels: '{pci_address="gfx90a"}', value: 640}
          - {labels: '{pci_address="gfx942"}', value: 640}
          - {labels: '{pci_address="gfx950"}', value: 320}

  - name: shares of a partition of 2 XCCs and 10 CUs at 1 kHz
    interval: 10s
    input_series:
      - series: amdgpu_pmc_gpu_info{pci_address="a",arch="gfx942"}
        values: 1+0x20
      - series: amdgpu_pmc_xccs{pci_address="a"}
        values: 2+0x20
      - series: amdgpu_pmc_compute_units{pci_address="a"}
        values: 10+0x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="a",group="grbm"}
        values: 0+10x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="a",group="sq"}
        values: 0+5x20
      - series: amdgpu_pmc_grbm_count_total{pci_address="a",group="grbm"}
        values: 0+20000x20
      - series: amdgpu_pmc_grbm_gui_active_total{pci_address="a",group="grbm"}
        values: 0+15000x20
      - series: amdgpu_pmc_sq_wave_cycles_total{pci_address="a",group="sq"}
        values: 0+100000x20
      - series: amdgpu_pmc_sq_valu_mfma_busy_cycles_total{pci_address="a",group="sq"}
        values: 0+100000x20
    promql_expr_test:
      - expr: round(partition:amdgpu_pmc_clock_hertz:rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 1000}
      - expr: round(100 * partition:amdgpu_pmc_busy:ratio_rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 75}
      - expr: round(100 * partition:amdgpu_pmc_occupancy:ratio_rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 25}
      - expr: round(100 * partition:amdgpu_pmc_mfma_busy:ratio_rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 50}

  - name: an MI350's occupancy is from its four pipes, until SQ's event is counted too
    interval: 10s
    input_series:
      - series: amdgpu_pmc_gpu_info{pci_address="a",arch="gfx950"}
        values: 1+0x20
      - series: amdgpu_pmc_xccs{pci_address="a"}
        values: 1+0x20
      - series: amdgpu_pmc_compute_units{pci_address="a"}
        values: 10+0x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="a",group="grbm"}
        values: 0+10x20
      - series: amdgpu_pmc_grbm_count_total{pci_address="a",group="grbm"}
        values: 0+10000x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="a",group="spi"}
        values: 0+5x20
      - series: amdgpu_pmc_spi_csq_p0_occupancy_total{pci_address="a",group="spi"}
        values: 0+32000x20
      - series: amdgpu_pmc_spi_csq_p1_occupancy_total{pci_address="a",group="spi"}
        values: 0+64000x20
      - series: amdgpu_pmc_spi_csq_p2_occupancy_total{pci_address="a",group="spi"}
        values: 0+128000x20
      - series: amdgpu_pmc_spi_csq_p3_occupancy_total{pci_address="a",group="spi"}
        values: 0+256000x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="a",group="sq-2"}
        values: _x10 0+5x10
      - series: amdgpu_pmc_sq_wave_cycles_total{pci_address="a",group="sq-2"}
        values: _x10 0+100000x10
    promql_expr_test:
      - expr: round(100 * partition:amdgpu_pmc_occupancy:ratio_rate1m)
        eval_time: 90s
        exp_samples:
          - {labels: '{pci_address="a"}', value: 30}
      - expr: round(100 * partition:amdgpu_pmc_occupancy:ratio_rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 25}

  - name: a GPU that is not counted has no rates, rather than rates of 0
    interval: 10s
    input_series:
      - series: amdgpu_pmc_counted_seconds_total{group="tcc"}
        values: 9+0x20
      - series: amdgpu_pmc_tcc_hit_total{group="tcc"}
        values: 7+0x20
      - series: amdgpu_pmc_tcc_miss_total{group="tcc"}
        values: 7+0x20
      - series: amdgpu_pmc_tcc_ea_rdreq_total{group="tcc"}
        values: 7+0x20
    promql_expr_test:
      - expr: '{__name__=~"partition:.*"}'
        eval_time: 3m
        exp_samples: []

  - name: exact bytes, and no estimate twice where a GPU has events of two kinds
    interval: 10s
    input_series:
      - series: amdgpu_pmc_counted_seconds_total{pci_address="a",group="tcc"}
        values: 0+5x20
      - series: amdgpu_pmc_tcc_ea_rdreq_total{pci_address="a",group="tcc"}
        values: 0+500x20
      - series: amdgpu_pmc_tcc_ea_rdreq_32b_total{pci_address="a",group="tcc"}
        values: 0+100x20
      - series: amdgpu_pmc_tcc_ea_wrreq_total{pci_address="a",group="tcc"}
        values: 0+50x20
      - series: amdgpu_pmc_tcc_ea_wrreq_64b_total{pci_address="a",group="tcc"}
        values: 0+5x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="b",group="tcc"}
        values: 0+5x20
      - series: amdgpu_pmc_tcc_ea0_rdreq_total{pci_address="b",group="tcc"}
        values: 0+500x20
      - series: amdgpu_pmc_tcc_ea0_rdreq_32b_total{pci_address="b",group="tcc"}
        values: 0+100x20
      - series: amdgpu_pmc_tcc_bubble_total{pci_address="b",group="tcc"}
        values: 0+50x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="c",group="tcc"}
        values: 0+5x20
      - series: amdgpu_pmc_tcc_ea0_rdreq_total{pci_address="c",group="tcc"}
        values: 0+500x20
      - series: amdgpu_pmc_tcc_ea0_rdreq_32b_total{pci_address="c",group="tcc"}
        values: 0+100x20
      - series: amdgpu_pmc_tcc_ea0_rdreq_128b_total{pci_address="c",group="tcc"}
        values: 0+250x20
      - series: amdgpu_pmc_tcc_ea0_wrreq_total{pci_address="c",group="tcc"}
        values: 0+50x20
      - series: amdgpu_pmc_tcc_ea0_wrreq_64b_total{pci_address="c",group="tcc"}
        values: 0+10x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="c",group="tcc-2"}
        values: 0+5x20
      - series: amdgpu_pmc_tcc_ea0_wrreq_write_dram_32b_total{pci_address="c",group="tcc-2"}
        values: 0+5x20
    promql_expr_test:
      - expr: round(partition:amdgpu_pmc_fabric_read_bytes:rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 5760}
          - {labels: '{pci_address="b"}', value: 6400}
          - {labels: '{pci_address="c"}', value: 8960}
      - expr: round(partition:amdgpu_pmc_fabric_write_bytes:rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 352}
          - {labels: '{pci_address="c"}', value: 384}
      - expr: round(partition:amdgpu_pmc_fabric_write_estimated_bytes:rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 640}
          - {labels: '{pci_address="c"}', value: 32}

  - name: the rest of @monitor-full, on 10 CUs of an MI100 at 1 kHz
    interval: 10s
    input_series:
      - series: amdgpu_pmc_gpu_info{pci_address="a",arch="gfx908"}
        values: 1+0x20
      - series: amdgpu_pmc_xccs{pci_address="a"}
        values: 1+0x20
      - series: amdgpu_pmc_compute_units{pci_address="a"}
        values: 10+0x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="a",group="grbm"}
        values: 0+5x20
      - series: amdgpu_pmc_grbm_count_total{pci_address="a",group="grbm"}
        values: 0+5000x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="a",group="tcc"}
        values: 0+5x20
      - series: amdgpu_pmc_tcc_ea0_rdreq_total{pci_address="a",group="tcc"}
        values: 0+500x20
      - series: amdgpu_pmc_tcc_ea0_rdreq_32b_total{pci_address="a",group="tcc"}
        values: 0+100x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="a",group="sq"}
        values: 0+5x20
      - series: amdgpu_pmc_sq_wave_cycles_total{pci_address="a",group="sq"}
        values: 0+250000x20
      - series: amdgpu_pmc_sq_busy_cu_cycles_total{pci_address="a",group="sq"}
        values: 0+40000x20
      - series: amdgpu_pmc_sq_lds_idx_active_total{pci_address="a",group="sq"}
        values: 0+10000x20
      - series: amdgpu_pmc_sq_lds_bank_conflict_total{pci_address="a",group="sq"}
        values: 0+1000x20
      - series: amdgpu_pmc_sq_insts_valu_add_f32_total{pci_address="a",group="sq"}
        values: 0+5x20
      - series: amdgpu_pmc_sq_insts_valu_mul_f32_total{pci_address="a",group="sq"}
        values: 0+50x20
      - series: amdgpu_pmc_sq_insts_valu_fma_f32_total{pci_address="a",group="sq"}
        values: 0+500x20
      - series: amdgpu_pmc_sq_insts_valu_trans_f32_total{pci_address="a",group="sq"}
        values: 0+5000x20
    promql_expr_test:
      - expr: round(100 * partition:amdgpu_pmc_occupancy:ratio_rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 50}
      - expr: round(100 * partition:amdgpu_pmc_cu_busy:ratio_rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 80}
      - expr: round(100 * partition:amdgpu_pmc_lds_busy:ratio_rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 20}
      - expr: round(100 * partition:amdgpu_pmc_lds_bank_conflict:ratio_rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 10}
      - expr: round(partition:amdgpu_pmc_fabric_read_bytes:rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 5760}
      - expr: round(partition:amdgpu_pmc_fabric_read_estimated_bytes:rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 6400}
      - expr: round(partition:amdgpu_pmc_vector_operations:rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a",type="f32"}', value: 77504}

  - name: idle, 90 s of work that was not counted, and idle again give no 0 for that time
    interval: 10s
    input_series:
      - series: amdgpu_pmc_gpu_info{pci_address="a",arch="gfx942"}
        values: 1+0x20
      - series: amdgpu_pmc_xccs{pci_address="a"}
        values: 1+0x20
      - series: amdgpu_pmc_compute_units{pci_address="a"}
        values: 10+0x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="a",group="grbm"}
        values: 0+5x20
      - series: amdgpu_pmc_grbm_count_total{pci_address="a",group="grbm"}
        values: 0+5000x20
      - series: amdgpu_pmc_counted_seconds_total{pci_address="a",group="sq"}
        values: 0+10x6 60+0x8 70+10x6
      - series: amdgpu_pmc_missed_seconds_total{pci_address="a",group="sq"}
        values: 0+0x6 10+10x8 90+0x6
      - series: amdgpu_pmc_sq_wave_cycles_total{pci_address="a",group="sq"}
        values: 7+0x22
    promql_expr_test:
      - expr: sum(partition:amdgpu_pmc_occupancy:ratio_rate1m)
        eval_time: 1m
        exp_samples:
          - {labels: '{}', value: 0}
      - expr: max_over_time(partition:amdgpu_pmc_occupancy:ratio_rate1m[130s])
        eval_time: 200s
        exp_samples: []

  - name: a Radeon's L2
    interval: 10s
    input_series:
      - series: amdgpu_pmc_counted_seconds_total{pci_address="a",group="gl2c"}
        values: 0+5x20
      - series: amdgpu_pmc_gl2c_hit_total{pci_address="a",group="gl2c"}
        values: 0+30x20
      - series: amdgpu_pmc_gl2c_miss_total{pci_address="a",group="gl2c"}
        values: 0+10x20
    promql_expr_test:
      - expr: round(100 * partition:amdgpu_pmc_l2_hit:ratio_rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 75}

  - name: firmware's figures
    interval: 10s
    input_series:
      - series: amdgpu_pmc_firmware_counted_seconds_total{pci_address="a"}
        values: 0+10x20
      - series: amdgpu_pmc_energy_joules_total{pci_address="a"}
        values: 0+3000x20
      - series: amdgpu_pmc_hbm_active_seconds_total{pci_address="a"}
        values: 0+4x20
      - series: amdgpu_pmc_hbm_estimated_bytes_total{pci_address="a"}
        values: 0+900x20
      - series: amdgpu_pmc_xgmi_bytes_total{pci_address="a",link="0",direction="read"}
        values: 0+10x20
      - series: amdgpu_pmc_xgmi_bytes_total{pci_address="a",link="1",direction="read"}
        values: 0+20x20
      - series: amdgpu_pmc_xgmi_bytes_total{pci_address="a",link="1",direction="write"}
        values: 0+70x20
      - series: amdgpu_pmc_throttle_seconds_total{pci_address="a",cause="power"}
        values: 0+2x20
      - series: amdgpu_pmc_hbm_activity_ratio{pci_address="a"}
        values: 1+0x20
      - series: amdgpu_pmc_hbm_activity_ratio{pci_address="mi100"}
        values: 0.25+0x20
    promql_expr_test:
      - expr: round(gpu:amdgpu_pmc_power_watts:rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 300}
      - expr: round(100 * gpu:amdgpu_pmc_hbm_active:ratio_rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 40}
          - {labels: '{pci_address="mi100"}', value: 25}
      - expr: round(gpu:amdgpu_pmc_hbm_estimated_bytes:rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a"}', value: 90}
      - expr: round(gpu:amdgpu_pmc_xgmi_bytes:rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a",direction="read"}', value: 3}
          - {labels: '{pci_address="a",direction="write"}', value: 7}
      - expr: round(100 * gpu:amdgpu_pmc_throttled:ratio_rate1m)
        eval_time: 3m
        exp_samples:
          - {labels: '{pci_address="a",cause="power"}', value: 20}
