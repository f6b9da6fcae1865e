# SPDX-License-Identifier: GPL-2.0
# Recording rules for `pmcctl serve` with @monitor or @monitor-full.  Scrape at
# least every 15 s.
#
# A rate is per second counted, so groups that take turns still give true rates.
# Where a group missed part of the minute, or a divisor is 0, there is no result.
---
groups:
  - name: amdgpu_pmc
    rules:
      - record: group:amdgpu_pmc_counted:ratio_rate1m
        expr: rate(amdgpu_pmc_counted_seconds_total[1m])

      # The same, for the groups whose counts stand for the whole minute.
      - record: group:amdgpu_pmc_usable:ratio_rate1m
        expr: |
          group:amdgpu_pmc_counted:ratio_rate1m > 0
          unless rate(amdgpu_pmc_missed_seconds_total[1m]) > 0.01

      - record: partition:amdgpu_pmc_clock_hertz:rate1m
        expr: |
          sum without (group) (
            rate(amdgpu_pmc_grbm_count_total[1m])
            / group:amdgpu_pmc_usable:ratio_rate1m
          ) / amdgpu_pmc_xccs

      # The shares below are of all cycles, whether the GPU was busy or not.
      - record: partition:amdgpu_pmc_cu_cycles:rate1m
        expr: amdgpu_pmc_compute_units * partition:amdgpu_pmc_clock_hertz:rate1m > 0

      - record: partition:amdgpu_pmc_busy:ratio_rate1m
        expr: |
          sum without (group) (
            rate(amdgpu_pmc_grbm_gui_active_total[1m])
            / (rate(amdgpu_pmc_grbm_count_total[1m]) > 0)
            and group:amdgpu_pmc_usable:ratio_rate1m
          )

      # RDNA calls its L2 GL2C.
      - record: partition:amdgpu_pmc_l2_hit:ratio_rate1m
        expr: |
          sum without (group) (
            rate(amdgpu_pmc_tcc_hit_total[1m])
            / (rate(amdgpu_pmc_tcc_hit_total[1m]) + rate(amdgpu_pmc_tcc_miss_total[1m]) > 0)
            and group:amdgpu_pmc_usable:ratio_rate1m
          ) or sum without (group) (
            rate(amdgpu_pmc_gl2c_hit_total[1m])
            / (rate(amdgpu_pmc_gl2c_hit_total[1m]) + rate(amdgpu_pmc_gl2c_miss_total[1m]) > 0)
            and group:amdgpu_pmc_usable:ratio_rate1m
          )

      # The requests of the busiest channel over those of the average one.
      - record: partition:amdgpu_pmc_l2_hottest_channel:ratio_rate1m
        expr: |
          sum without (group) (
            max without (inst) (rate(amdgpu_pmc_tcc_req_by_inst_total[1m]))
            / (avg without (inst) (rate(amdgpu_pmc_tcc_req_by_inst_total[1m])) > 0)
            and group:amdgpu_pmc_usable:ratio_rate1m
          )

      - record: partition:amdgpu_pmc_l2_requests:rate1m
        expr: |
          sum without (group) (
            rate(amdgpu_pmc_tcc_req_total[1m])
            / group:amdgpu_pmc_usable:ratio_rate1m
          )

      # Requests from the L2 to the fabric, not traffic at the HBM.  Before gfx950
      # each is taken at its largest size, so these are upper bounds.
      - record: partition:amdgpu_pmc_fabric_read_estimated_bytes:rate1m
        expr: |
          32 * sum without (group) (
            rate(amdgpu_pmc_tcc_ea0_rdreq_dram_32b_total[1m])
            / group:amdgpu_pmc_usable:ratio_rate1m
          )
          or 32 * sum without (group) (rate(amdgpu_pmc_tcc_mc_rdreq_total[1m]) / group:amdgpu_pmc_usable:ratio_rate1m)
          or 64 * sum without (group) (rate(amdgpu_pmc_tcc_ea_rdreq_total[1m]) / group:amdgpu_pmc_usable:ratio_rate1m)
          or 64 * sum without (group) (rate(amdgpu_pmc_tcc_ea0_rdreq_total[1m]) / group:amdgpu_pmc_usable:ratio_rate1m)
            and ignoring (arch, gpu, partition) amdgpu_pmc_gpu_info{arch="gfx908"}
          or 128 * sum without (group) (rate(amdgpu_pmc_tcc_ea0_rdreq_total[1m]) / group:amdgpu_pmc_usable:ratio_rate1m)
            and ignoring (arch, gpu, partition) amdgpu_pmc_gpu_info{arch="gfx942"}

      - record: partition:amdgpu_pmc_fabric_write_estimated_bytes:rate1m
        expr: |
          32 * sum without (group) (
            rate(amdgpu_pmc_tcc_ea0_wrreq_write_dram_32b_total[1m])
            / group:amdgpu_pmc_usable:ratio_rate1m
          )
          or 32 * sum without (group) (rate(amdgpu_pmc_tcc_mc_wrreq_total[1m]) / group:amdgpu_pmc_usable:ratio_rate1m)
          or 64 * sum without (group) (rate(amdgpu_pmc_tcc_ea_wrreq_total[1m]) / group:amdgpu_pmc_usable:ratio_rate1m)
          or 64 * sum without (group) (rate(amdgpu_pmc_tcc_ea0_wrreq_total[1m]) / group:amdgpu_pmc_usable:ratio_rate1m)

      # The exact bytes, from @monitor-full.
      - record: partition:amdgpu_pmc_fabric_read_bytes:rate1m
        expr: |
          sum without (group) (
            (
              64 * rate(amdgpu_pmc_tcc_ea_rdreq_total[1m]) - 32 * rate(amdgpu_pmc_tcc_ea_rdreq_32b_total[1m])
              or 64 * rate(amdgpu_pmc_tcc_ea0_rdreq_total[1m]) - 32 * rate(amdgpu_pmc_tcc_ea0_rdreq_32b_total[1m])
                + 64 * (rate(amdgpu_pmc_tcc_ea0_rdreq_128b_total[1m]) or rate(amdgpu_pmc_tcc_bubble_total[1m]))
              or 64 * rate(amdgpu_pmc_tcc_ea0_rdreq_total[1m]) - 32 * rate(amdgpu_pmc_tcc_ea0_rdreq_32b_total[1m])
                and ignoring (arch, gpu, group, partition) amdgpu_pmc_gpu_info{arch="gfx908"}
            ) / group:amdgpu_pmc_usable:ratio_rate1m
          )

      - record: partition:amdgpu_pmc_fabric_write_bytes:rate1m
        expr: |
          32 * sum without (group) (
            (
              rate(amdgpu_pmc_tcc_ea_wrreq_total[1m]) + rate(amdgpu_pmc_tcc_ea_wrreq_64b_total[1m])
              or rate(amdgpu_pmc_tcc_ea0_wrreq_total[1m]) + rate(amdgpu_pmc_tcc_ea0_wrreq_64b_total[1m])
            ) / group:amdgpu_pmc_usable:ratio_rate1m
          )

      # A CU has four matrix units.
      - record: partition:amdgpu_pmc_mfma_busy:ratio_rate1m
        expr: |
          sum without (group) (
            rate(amdgpu_pmc_sq_valu_mfma_busy_cycles_total[1m])
            / group:amdgpu_pmc_usable:ratio_rate1m
          ) / (4 * partition:amdgpu_pmc_cu_cycles:rate1m)

      # SQ's event counts in units of 4 cycles, and a CU holds 32 waves; on gfx908, 40.
      # On gfx950 @monitor has no slot for it, and takes SPI's four pipes instead.
      - record: partition:amdgpu_pmc_occupancy:ratio_rate1m
        expr: |
          (
            4 * sum without (group) (
              rate(amdgpu_pmc_sq_wave_cycles_total[1m])
              / group:amdgpu_pmc_usable:ratio_rate1m
            )
            or sum without (group) (
              (
                rate(amdgpu_pmc_spi_csq_p0_occupancy_total[1m])
                + rate(amdgpu_pmc_spi_csq_p1_occupancy_total[1m])
                + rate(amdgpu_pmc_spi_csq_p2_occupancy_total[1m])
                + rate(amdgpu_pmc_spi_csq_p3_occupancy_total[1m])
              ) / group:amdgpu_pmc_usable:ratio_rate1m
            )
          ) / (
            40 * partition:amdgpu_pmc_cu_cycles:rate1m
              and ignoring (arch, gpu, partition) amdgpu_pmc_gpu_info{arch="gfx908"}
            or 32 * partition:amdgpu_pmc_cu_cycles:rate1m
              and ignoring (arch, gpu, partition) amdgpu_pmc_gpu_info{arch=~"gfx90a|gfx942|gfx950"}
          )

      # As in AMD's SIMD_UTILIZATION.
      - record: partition:amdgpu_pmc_cu_busy:ratio_rate1m
        expr: |
          sum without (group) (
            rate(amdgpu_pmc_sq_busy_cu_cycles_total[1m])
            / group:amdgpu_pmc_usable:ratio_rate1m
          ) / partition:amdgpu_pmc_cu_cycles:rate1m

      - record: partition:amdgpu_pmc_lds_busy:ratio_rate1m
        expr: |
          sum without (group) (
            rate(amdgpu_pmc_sq_lds_idx_active_total[1m])
            / group:amdgpu_pmc_usable:ratio_rate1m
          ) / partition:amdgpu_pmc_cu_cycles:rate1m

      - record: partition:amdgpu_pmc_lds_bank_conflict:ratio_rate1m
        expr: |
          sum without (group) (
            rate(amdgpu_pmc_sq_lds_bank_conflict_total[1m])
            / (rate(amdgpu_pmc_sq_lds_idx_active_total[1m]) > 0)
            and group:amdgpu_pmc_usable:ratio_rate1m
          )

      # The events count in units of 512 operations.
      - record: partition:amdgpu_pmc_matrix_operations:rate1m
        labels: {type: f64}
        expr: |
          512 * sum without (group) (
            rate(amdgpu_pmc_sq_insts_valu_mfma_mops_f64_total[1m])
            / group:amdgpu_pmc_usable:ratio_rate1m
          )
      - record: partition:amdgpu_pmc_matrix_operations:rate1m
        labels: {type: f32}
        expr: |
          512 * sum without (group) (
            rate(amdgpu_pmc_sq_insts_valu_mfma_mops_f32_total[1m])
            / group:amdgpu_pmc_usable:ratio_rate1m
          )
      - record: partition:amdgpu_pmc_matrix_operations:rate1m
        labels: {type: f16}
        expr: |
          512 * sum without (group) (
            rate(amdgpu_pmc_sq_insts_valu_mfma_mops_f16_total[1m])
            / group:amdgpu_pmc_usable:ratio_rate1m
          )
      - record: partition:amdgpu_pmc_matrix_operations:rate1m
        labels: {type: bf16}
        expr: |
          512 * sum without (group) (
            rate(amdgpu_pmc_sq_insts_valu_mfma_mops_bf16_total[1m])
            / group:amdgpu_pmc_usable:ratio_rate1m
          )
      - record: partition:amdgpu_pmc_matrix_operations:rate1m
        labels: {type: f8}
        expr: |
          512 * sum without (group) (
            rate(amdgpu_pmc_sq_insts_valu_mfma_mops_f8_total[1m])
            / group:amdgpu_pmc_usable:ratio_rate1m
          )
      - record: partition:amdgpu_pmc_matrix_operations:rate1m
        labels: {type: f6f4}
        expr: |
          512 * sum without (group) (
            rate(amdgpu_pmc_sq_insts_valu_mfma_mops_f6f4_total[1m])
            / group:amdgpu_pmc_usable:ratio_rate1m
          )
      - record: partition:amdgpu_pmc_matrix_operations:rate1m
        labels: {type: i8}
        expr: |
          512 * sum without (group) (
            rate(amdgpu_pmc_sq_insts_valu_mfma_mops_i8_total[1m])
            / group:amdgpu_pmc_usable:ratio_rate1m
          )

      # All 64 lanes of each instruction, active or not.  A multiply-add is two operations.
      - record: partition:amdgpu_pmc_vector_operations:rate1m
        labels: {type: f64}
        expr: |
          64 * sum without (group) (
            (
              rate(amdgpu_pmc_sq_insts_valu_add_f64_total[1m])
              + rate(amdgpu_pmc_sq_insts_valu_mul_f64_total[1m])
              + 2 * rate(amdgpu_pmc_sq_insts_valu_fma_f64_total[1m])
              + rate(amdgpu_pmc_sq_insts_valu_trans_f64_total[1m])
            ) / group:amdgpu_pmc_usable:ratio_rate1m
          )
      - record: partition:amdgpu_pmc_vector_operations:rate1m
        labels: {type: f32}
        expr: |
          64 * sum without (group) (
            (
              rate(amdgpu_pmc_sq_insts_valu_add_f32_total[1m])
              + rate(amdgpu_pmc_sq_insts_valu_mul_f32_total[1m])
              + 2 * rate(amdgpu_pmc_sq_insts_valu_fma_f32_total[1m])
              + rate(amdgpu_pmc_sq_insts_valu_trans_f32_total[1m])
            ) / group:amdgpu_pmc_usable:ratio_rate1m
          )
      - record: partition:amdgpu_pmc_vector_operations:rate1m
        labels: {type: f16}
        expr: |
          64 * sum without (group) (
            (
              rate(amdgpu_pmc_sq_insts_valu_add_f16_total[1m])
              + rate(amdgpu_pmc_sq_insts_valu_mul_f16_total[1m])
              + 2 * rate(amdgpu_pmc_sq_insts_valu_fma_f16_total[1m])
              + rate(amdgpu_pmc_sq_insts_valu_trans_f16_total[1m])
            ) / group:amdgpu_pmc_usable:ratio_rate1m
          )

      # With the labels of each job that has the partition.
      - record: job_partition:amdgpu_pmc_busy:ratio_rate1m
        expr: |
          amdgpu_pmc_job_info * on (job, instance, pci_address, partition) group_left
          partition:amdgpu_pmc_busy:ratio_rate1m
      - record: job_partition:amdgpu_pmc_clock_hertz:rate1m
        expr: |
          amdgpu_pmc_job_info * on (job, instance, pci_address, partition) group_left
          partition:amdgpu_pmc_clock_hertz:rate1m

  - name: amdgpu_pmc_firmware
    rules:
      - record: gpu:amdgpu_pmc_firmware_usable:ratio_rate1m
        expr: |
          rate(amdgpu_pmc_firmware_counted_seconds_total[1m]) > 0
          unless rate(amdgpu_pmc_firmware_uncounted_seconds_total[1m]) > 0.01

      - record: gpu:amdgpu_pmc_power_watts:rate1m
        expr: rate(amdgpu_pmc_energy_joules_total[1m]) / gpu:amdgpu_pmc_firmware_usable:ratio_rate1m

      # An MI100 has only the gauge.
      - record: gpu:amdgpu_pmc_hbm_active:ratio_rate1m
        expr: |
          rate(amdgpu_pmc_hbm_active_seconds_total[1m]) / gpu:amdgpu_pmc_firmware_usable:ratio_rate1m
          or avg_over_time(amdgpu_pmc_hbm_activity_ratio[1m])
            unless amdgpu_pmc_hbm_active_seconds_total

      - record: gpu:amdgpu_pmc_hbm_estimated_bytes:rate1m
        expr: rate(amdgpu_pmc_hbm_estimated_bytes_total[1m]) / gpu:amdgpu_pmc_firmware_usable:ratio_rate1m

      - record: gpu:amdgpu_pmc_xgmi_bytes:rate1m
        expr: |
          sum without (link) (rate(amdgpu_pmc_xgmi_bytes_total[1m]))
          / ignoring (direction) group_left gpu:amdgpu_pmc_firmware_usable:ratio_rate1m

      - record: gpu:amdgpu_pmc_throttled:ratio_rate1m
        expr: |
          (rate(amdgpu_pmc_throttle_seconds_total[1m]) or rate(amdgpu_pmc_throttle_estimated_seconds_total[1m]))
          / ignoring (cause) group_left gpu:amdgpu_pmc_firmware_usable:ratio_rate1m
