define:
  - "Skew = max(TCC_REQ) / avr(TCC_REQ)"
jobs:
  - pmc: [SQ_WAVES, GRBM_COUNT, Skew]
    kernel_include_regex: "copy|scale"
    kernel_exclude_regex: "half"
    kernel_iteration_range: "[1, 3, [5-8]]"
  - pmc_groups: [[TCC_HIT_sum], [TCC_MISS_sum]]
