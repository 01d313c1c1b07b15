# From the maker's data sheet, not measured. All other figures are scaled from the H100's.
# Programs see each die as a device, so every figure is half of the module's.
schema: 1
name: mi250x
description: AMD Instinct MI250X, one of its two dies; from its data sheet
devices:
  opencl:0:
    model: AMD Instinct MI250X, one of its two dies
    multiprocessors: 110
    clock_hz: 1.7e+9
    data_sheet:
      flops_f32: 23.9e+12
      flops_f64: 23.9e+12
      memory_bytes_per_s: 1638.0e+9
      link_bytes_per_s: 32.0e+9
    memory: {capacity_bytes: 68719476736}
    l2: {capacity_bytes: 8388608}
    power: {limit_w: 280}
    warp_threads: 64
    threads_per_multiprocessor: 2048
    blocks_per_multiprocessor: 32
    shared_bytes_per_multiprocessor: 65536
    l1: {usable_bytes: 16384}
