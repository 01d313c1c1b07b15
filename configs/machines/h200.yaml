# From the maker's data sheet, not measured. All other figures are scaled from the H100's.
schema: 1
name: h200
description: NVIDIA H200 SXM; from its data sheet
devices:
  cuda:0:
    model: NVIDIA H200 SXM
    multiprocessors: 132
    clock_hz: 1.98e+9
    data_sheet:
      flops_f32: 66.9e+12
      flops_f64: 33.5e+12
      memory_bytes_per_s: 4800.0e+9
      link_bytes_per_s: 64.0e+9
    memory: {capacity_bytes: 150323855360}
    l2: {capacity_bytes: 62914560}
    power: {limit_w: 700}
