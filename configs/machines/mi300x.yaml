# From the maker's data sheet, not measured. All other figures are scaled from the H100's.
# The advertised 163.4 TFLOP/s needs packed instructions, which a plain port rarely gets.
# The Infinity Cache stands for L2, since it is the level that all multiprocessors share.
schema: 1
name: mi300x
description: AMD Instinct MI300X; from its data sheet
devices:
  opencl:0:
    model: AMD Instinct MI300X
    multiprocessors: 304
    clock_hz: 2.1e+9
    data_sheet:
      flops_f32: 81.7e+12
      flops_f64: 81.7e+12
      memory_bytes_per_s: 5300.0e+9
      link_bytes_per_s: 64.0e+9
    memory: {capacity_bytes: 206158430208}
    l2: {capacity_bytes: 268435456}
    power: {limit_w: 750}
    warp_threads: 64
    threads_per_multiprocessor: 2048
    blocks_per_multiprocessor: 32
    shared_bytes_per_multiprocessor: 65536
    l1: {usable_bytes: 32768}
