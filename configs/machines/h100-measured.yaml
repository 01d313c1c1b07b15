# A roofcast machine profile, in seconds, bytes, hertz and watts. A bare number is specified.
# A spread is the interquartile range over the median of the repeats.
# CPU bandwidths count the bytes that code names, without write-allocate traffic.
schema: 1
name: h100-measured
description: An H100 and its 16-core virtual host, as `roofcast profile` measured them
devices:
  cpu:
    model: Intel(R) Xeon(R) Processor
    fingerprint:
      vendor: GenuineIntel
      architecture: x86_64
      isa: avx512
      compiler: gcc 12.2.0
      libm: glibc 2.39
    peak_flops_f32: {measured: 1.978e+12, spread: 0.12}
    peak_flops_f64: {measured: 1.062e+12, spread: 0.36}
    memory_read_bytes_per_s: {measured: 1.367e+11, spread: 0.21}
    topology:
      threads: 16
      cores: 16
      sockets: 1
      numa_nodes: 1
      vector_bits: 512
      line_bytes: 64
      page_bytes: 4096
    clock_hz: {measured: 2.602e+09, spread: 0.038}
    all_threads_clock_hz: {measured: 2.307e+09, spread: 0.029}
    l1:
      capacity_bytes: 49152
      usable_bytes: {measured: 49152}
      total_capacity_bytes: 786432
      total_usable_bytes: {measured: 377974}
      ways: 12
      latency_s: {measured: 1.923e-09, spread: 2.4e-05}
      thread_bytes_per_s:
        read: {measured: 3.052e+11, spread: 0.001}
        write: {measured: 1.599e+11, spread: 0.00043}
        copy: {measured: 3.323e+11, spread: 1.4e-05}
        triad: {measured: 4.414e+11, spread: 0.026}
        update: {measured: 3.323e+11, spread: 0.02}
      bytes_per_s:
        read: {measured: 3.455e+12, spread: 0.16}
        write: {measured: 1.464e+12, spread: 0.024}
        copy: {measured: 2.644e+12, spread: 0.018}
        triad: {measured: 4.427e+12, spread: 0.085}
        update: {measured: 2.547e+12, spread: 0.013}
    l2:
      capacity_bytes: 2097152
      usable_bytes: {measured: 2093744}
      total_capacity_bytes: 33554432
      total_usable_bytes: {measured: 33554432}
      ways: 16
      latency_s: {measured: 6.505e-09, spread: 0.00021}
      thread_bytes_per_s:
        read: {measured: 1.291e+11, spread: 0.026}
        write: {measured: 4.116e+10, spread: 0.021}
        copy: {measured: 7.13e+10, spread: 0.012}
        triad: {measured: 9.008e+10, spread: 0.009}
        update: {measured: 8.26e+10, spread: 0.0021}
      bytes_per_s:
        read: {measured: 1.584e+12, spread: 0.25}
        write: {measured: 3.421e+11, spread: 0.045}
        copy: {measured: 5.583e+11, spread: 0.019}
        triad: {measured: 1.224e+12, spread: 0.12}
        update: {measured: 6.527e+11, spread: 0.015}
    l3:
      capacity_bytes: 314572800
      usable_bytes: {measured: 101302196}
      total_capacity_bytes: 314572800
      total_usable_bytes: {measured: 314572800}
      ways: 20
      latency_s: {measured: 1.135e-07, spread: 0.051}
      thread_bytes_per_s:
        read: {measured: 2.595e+10, spread: 0.016}
        write: {measured: 2.162e+10, spread: 0.016}
        copy: {measured: 2.324e+10, spread: 0.026}
        triad: {measured: 2.311e+10, spread: 0.014}
        update: {measured: 4.434e+10, spread: 0.0035}
      bytes_per_s:
        read: {measured: 2.316e+11, spread: 0.13}
        write: {measured: 2.593e+11, spread: 0.26}
        copy: {measured: 1.742e+11, spread: 0.022}
        triad: {measured: 2.956e+11, spread: 0.26}
        update: {measured: 3.315e+11, spread: 0.066}
    memory:
      capacity_bytes: 135128391680
      latency_s: {measured: 1.729e-07, spread: 0.037}
      thread_bytes_per_s:
        read: {measured: 1.584e+10, spread: 0.071}
        write: {measured: 7.904e+09, spread: 0.01}
        copy: {measured: 1.174e+10, spread: 0.0086}
        triad: {measured: 1.183e+10, spread: 0.021}
        update: {measured: 2.561e+10, spread: 0.0059}
        write_nt: {measured: 1.887e+10, spread: 0.0039}
        copy_nt: {measured: 1.725e+10, spread: 0.014}
        triad_nt: {measured: 1.826e+10, spread: 0.0045}
      bytes_per_s:
        write: {measured: 5.626e+10, spread: 0.04}
        copy: {measured: 9.123e+10, spread: 0.13}
        triad: {measured: 1.033e+11, spread: 0.13}
        update: {measured: 1.315e+11, spread: 0.01}
        write_nt: {measured: 1.607e+11, spread: 0.034}
        copy_nt: {measured: 1.266e+11, spread: 0.063}
        triad_nt: {measured: 1.358e+11, spread: 0.038}
    bytes_per_s_by_bytes:
      read:
      - threads: 1
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 134217728, 268435456, 536870912]
        measured: [3.054e+11, 3.051e+11, 1.298e+11, 1.28e+11, 1.299e+11, 1.289e+11, 1.293e+11,
          5.776e+10, 2.643e+10, 2.596e+10, 2.595e+10, 2.559e+10, 2.412e+10, 1.8e+10, 1.472e+10,
          1.584e+10]
        spread: [0.00063, 0.0014, 4.1e-05, 0.041, 0.046, 0.0086, 0.01, 0.01, 0.016, 0.023,
          0.029, 0.013, 0.0062, 0.052, 0.0084, 0.071]
      - threads: 2
        at: [1073741824]
        measured: [2.711e+10]
        spread: [0.0062]
      - threads: 4
        at: [2147483648]
        measured: [5.296e+10]
        spread: [0.055]
      - threads: 8
        at: [2147483648]
        measured: [9.488e+10]
        spread: [0.048]
      - threads: 16
        at: [262144, 524288, 1048576, 2097152, 4194304, 8388608, 16777216, 33554432, 67108864,
          134217728, 268435456, 536870912, 2147483648]
        measured: [3.455e+12, 1.024e+12, 1.584e+12, 1.043e+12, 1.604e+12, 1.588e+12, 1.364e+12,
          5.937e+11, 1.841e+11, 2.792e+11, 2.494e+11, 1.542e+11, 1.367e+11]
        spread: [0.16, 0.031, 0.23, 0.093, 0.25, 0.25, 0.54, 0.45, 0.029, 0.24, 0.24, 0.1,
          0.21]
      write:
      - threads: 1
        at: [16384, 65536, 262144, 1048576, 4194304, 16777216, 67108864, 268435456, 536870912]
        measured: [1.599e+11, 3.969e+10, 4.122e+10, 4.111e+10, 2.288e+10, 2.162e+10, 9.355e+09,
          7.702e+09, 7.904e+09]
        spread: [0.00043, 0.0015, 0.022, 0.019, 0.016, 0.023, 0.011, 0.018, 0.01]
      - threads: 16
        at: [262144, 1048576, 4194304, 16777216, 67108864, 268435456, 1073741824, 2147483648]
        measured: [1.464e+12, 3.517e+11, 3.355e+11, 3.421e+11, 2.593e+11, 7.557e+10, 5.829e+10,
          5.423e+10]
        spread: [0.024, 0.045, 0.023, 0.091, 0.26, 0.066, 0.07, 0.01]
      copy:
      - threads: 1
        at: [16384, 65536, 262144, 1048576, 4194304, 16777216, 67108864, 268435456, 536870912]
        measured: [3.323e+11, 7.342e+10, 7.18e+10, 7.08e+10, 2.324e+10, 2.378e+10, 1.258e+10,
          1.199e+10, 1.174e+10]
        spread: [1.4e-05, 0.02, 0.022, 0.002, 0.005, 0.026, 0.037, 0.0054, 0.0086]
      - threads: 16
        at: [262144, 1048576, 4194304, 16777216, 67108864, 268435456, 1073741824, 2147483648]
        measured: [2.644e+12, 9.692e+11, 5.583e+11, 3.725e+11, 1.742e+11, 1.452e+11, 9.396e+10,
          8.85e+10]
        spread: [0.018, 0.27, 0.0026, 0.019, 0.022, 0.22, 0.14, 0.12]
      triad:
      - threads: 1
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 134217728, 268435456, 536870912]
        measured: [4.395e+11, 4.434e+11, 8.728e+10, 8.765e+10, 8.822e+10, 9.195e+10, 9.222e+10,
          4.853e+10, 2.386e+10, 2.297e+10, 2.339e+10, 2.311e+10, 2.147e+10, 1.387e+10, 1.251e+10,
          1.183e+10]
        spread: [0.043, 0.0097, 0.00052, 0.001, 0.00032, 0.019, 0.017, 0.0069, 0.024, 0.0044,
          0.013, 0.014, 0.021, 0.048, 0.027, 0.021]
      - threads: 2
        at: [1073741824]
        measured: [2.335e+10]
        spread: [0.021]
      - threads: 4
        at: [2147483648]
        measured: [4.221e+10]
        spread: [0.026]
      - threads: 8
        at: [2147483648]
        measured: [7.216e+10]
        spread: [0.012]
      - threads: 16
        at: [262144, 524288, 1048576, 2097152, 4194304, 8388608, 16777216, 33554432, 67108864,
          134217728, 268435456, 536870912, 2147483648]
        measured: [4.427e+12, 2.067e+12, 1.179e+12, 1.239e+12, 1.249e+12, 1.224e+12, 1.201e+12,
          5.05e+11, 2.843e+11, 3.07e+11, 1.706e+11, 1.219e+11, 1.033e+11]
        spread: [0.085, 0.33, 0.26, 0.27, 0.075, 0.033, 0.12, 0.48, 0.25, 0.27, 0.11, 0.1,
          0.13]
      update:
      - threads: 1
        at: [16384, 65536, 262144, 1048576, 4194304, 16777216, 67108864, 268435456, 536870912]
        measured: [3.323e+11, 8.26e+10, 8.273e+10, 8.247e+10, 4.506e+10, 4.434e+10, 2.889e+10,
          2.523e+10, 2.561e+10]
        spread: [0.02, 0.0013, 0.0026, 0.0016, 0.0015, 0.0035, 0.035, 0.021, 0.0059]
      - threads: 16
        at: [262144, 1048576, 4194304, 16777216, 67108864, 268435456, 1073741824, 2147483648]
        measured: [2.547e+12, 8.1e+11, 6.527e+11, 5.429e+11, 3.315e+11, 1.823e+11, 1.275e+11,
          1.355e+11]
        spread: [0.013, 0.1, 0.0035, 0.015, 0.066, 0.039, 0.00037, 0.02]
      write_nt:
      - threads: 1
        at: [536870912]
        measured: [1.887e+10]
        spread: [0.0039]
      - threads: 16
        at: [2147483648]
        measured: [1.607e+11]
        spread: [0.034]
      copy_nt:
      - threads: 1
        at: [536870912]
        measured: [1.725e+10]
        spread: [0.014]
      - threads: 16
        at: [2147483648]
        measured: [1.266e+11]
        spread: [0.063]
      triad_nt:
      - threads: 1
        at: [536870912]
        measured: [1.826e+10]
        spread: [0.0045]
      - threads: 16
        at: [2147483648]
        measured: [1.358e+11]
        spread: [0.038]
    typical:
      cache_share_by_threads:
        at: [1, 16]
        measured: [1, 0.9974]
        spread: [0.022, 0.16]
      memory_share_by_threads:
        at: [1, 16]
        measured: [0.9856, 0.9485]
        spread: [0.055, 0.17]
    access:
      latency_s_by_bytes:
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 134217728, 268435456, 536870912]
        measured: [1.923e-09, 1.923e-09, 6.145e-09, 6.158e-09, 6.161e-09, 6.85e-09, 8.199e-09,
          1.865e-08, 8.359e-08, 9.271e-08, 1.135e-07, 1.173e-07, 1.254e-07, 1.581e-07, 1.637e-07,
          1.822e-07]
        spread: [3.2e-05, 1.6e-05, 0.00012, 1.8e-05, 0.00027, 0.00016, 0.046, 0.021, 0.072,
          0.051, 0.075, 0.006, 0.049, 0.073, 0.063, 0.011]
      random_reads_per_s_by_bytes:
      - threads: 1
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 134217728, 268435456, 536870912]
        measured: [1.3e+09, 1.3e+09, 1.297e+09, 1.297e+09, 1.293e+09, 1.071e+09, 1.011e+09,
          6.014e+08, 4.516e+08, 3.195e+08, 1.764e+08, 1.408e+08, 1.143e+08, 9.393e+07, 8.801e+07,
          7.633e+07]
        spread: [0.00012, 7.6e-05, 5.4e-05, 0.0003, 0.0017, 0.0063, 0.0077, 0.008, 0.017,
          0.017, 0.00065, 0.0065, 0.04, 0.0091, 0.02, 0.02]
      - threads: 16
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 134217728, 268435456, 536870912]
        measured: [1.011e+10, 8.724e+09, 9.226e+09, 8.405e+09, 9.22e+09, 7.958e+09, 6.885e+09,
          5.125e+09, 2.596e+09, 2.969e+09, 2.587e+09, 2.528e+09, 2.026e+09, 1.144e+09, 9.209e+08,
          9.307e+08]
        spread: [0.012, 0.065, 0.017, 0.079, 0.089, 0.0049, 0.11, 0.019, 0.49, 0.1, 0.21,
          0.11, 0.04, 0.14, 0.21, 0.0063]
      random_updates_per_s_by_bytes:
      - threads: 1
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 134217728, 268435456, 536870912]
        measured: [8.075e+08, 8.241e+08, 7.839e+08, 7.494e+08, 7.268e+08, 6.977e+08, 6.75e+08,
          4.326e+08, 3.328e+08, 2.92e+08, 1.634e+08, 1.075e+08, 9.244e+07, 7.536e+07, 6.792e+07,
          6.701e+07]
        spread: [0.0012, 0.021, 0.039, 0.019, 0.033, 0.021, 0.00013, 0.016, 0.017, 0.031,
          0.021, 0.0071, 0.075, 0.081, 0.089, 0.043]
      column_reads_per_s_by_bytes:
      - threads: 1
        at: [2048, 4096, 8192, 16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152,
          4194304]
        measured: [4.22e+09, 4.217e+09, 3.348e+09, 2.524e+09, 2.504e+09, 1.711e+09, 5.876e+08,
          1.289e+08, 1.243e+08, 1.203e+08, 1.1e+08, 1.0e+08]
        spread: [3.0e-05, 0.0011, 0.00047, 0.0012, 8.1e-05, 0.00014, 0.06, 0.0026, 0.00011,
          0.00073, 0.0077, 0.00078]
    pages:
      tlb_reach_bytes: {measured: 7317176}
      tlb_miss_s: {measured: 1.316e-08, spread: 0.023}
      tlb_extra_s_by_bytes:
        at: [65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608, 16777216,
          33554432, 67108864, 134217728]
        measured: [5.608e-15, 0, 2.2e-13, 2.8e-09, 2.8e-09, 2.8e-09, 2.811e-09, 6.311e-09,
          1.298e-08, 1.316e-08, 1.313e-08, 2.146e-08]
        spread: [6.5e-06, 4.1e-06, 4.0e-05, 3.0e-05, 6.0e-06, 8.8e-05, 5.9e-05, 0.092, 0.013,
          0.028, 0.023, 0.0052]
      thread_first_touch_bytes_per_s: {measured: 2.075e+09, spread: 0.0026}
      first_touch_bytes_per_s: {measured: 2.18e+10, spread: 0.027}
    atomics:
      i32_per_s_by_addresses:
        at: [1, 8, 64, 512, 4096, 32768, 262144, 2097152]
        measured: [5.079e+07, 5.255e+07, 4.699e+07, 8.707e+07, 1.292e+08, 3.3e+08, 5.818e+08,
          5.156e+08]
        spread: [0.19, 0.19, 0.18, 0.33, 0.19, 0.26, 0.26, 0.48]
      f64_per_s_by_addresses:
        at: [1, 8, 64, 512, 4096, 32768, 262144, 2097152]
        measured: [2.088e+07, 3.241e+07, 2.764e+07, 8.625e+07, 2.763e+08, 4.979e+08, 7.476e+08,
          6.68e+08]
        spread: [0.26, 0.26, 0.098, 0.037, 0.071, 0.041, 0.022, 0.006]
      thread_i32_per_s: {measured: 1.398e+08, spread: 0.01}
      thread_f64_per_s: {measured: 6.5e+07, spread: 0.02}
    openmp:
      fork_join_s_by_threads:
        at: [1, 2, 4, 8, 16]
        measured: [2.743e-07, 1.017e-06, 1.807e-06, 2.368e-06, 3.66e-06]
        spread: [0.029, 0.02, 0.064, 0.049, 0.062]
      barrier_s_by_threads:
        at: [1, 2, 4, 8, 16]
        measured: [1.524e-07, 4.104e-07, 6.916e-07, 9.94e-07, 1.509e-06]
        spread: [0.05, 0.09, 0.1, 0.13, 0.11]
      reduction_s_by_threads:
        at: [1, 16]
        measured: [2.834e-07, 4.64e-06]
        spread: [0.025, 0.0088]
      dynamic_chunk_s_by_threads:
        at: [1, 16]
        measured: [9.682e-09, 2.114e-08]
        spread: [0.0036, 0.089]
      critical_s_by_threads:
        at: [1, 16]
        measured: [2.12e-08, 2.737e-07]
        spread: [0.00036, 0.025]
    core:
      branch_miss_s: {measured: 1.23e-08, spread: 0.022}
      branch_s_by_percent_taken:
        at: [0, 25, 50]
        measured: [9.601e-10, 4.346e-09, 6.753e-09]
        spread: [0.021, 0.022, 0.026]
      issues_per_s_by_threads:
        at: [1, 16]
        measured: [1.491e+10, 1.212e+11]
        spread: [0.00038, 0.019]
      loads_per_s_by_threads:
        at: [1, 16]
        measured: [7.682e+09, 7.14e+10]
        spread: [0.0038, 0.13]
      stores_per_s_by_threads:
        at: [1, 16]
        measured: [5.193e+09, 6.672e+10]
        spread: [0.00046, 0.091]
      store_forward_s: {measured: 2.363e-09, spread: 0.017}
      step_s_by_chain_length:
        at: [8, 16, 32, 64, 128, 256, 512, 1024]
        measured: [5.487e-10, 6.697e-10, 4.352e-10, 4.17e-10, 5.107e-10, 5.922e-10, 6.867e-10,
          7.254e-10]
        spread: [0.019, 0.02, 0.0014, 0.0003, 0.00049, 0.00043, 0.00076, 0.0007]
    fma_per_s_by_threads:
      at: [1, 2, 4, 8, 16]
      measured: [4.319e+10, 8.636e+10, 1.716e+11, 3.44e+11, 5.309e+11]
      spread: [0.049, 0.025, 0.025, 0.18, 0.36]
    vector_128:
      f32:
        fma:
          rate_per_s: {measured: 2.912e+11, spread: 0.27}
          thread_rate_per_s: {measured: 2.079e+10, spread: 1.1e-05}
        add:
          rate_per_s: {measured: 3.004e+11, spread: 0.075}
          thread_rate_per_s: {measured: 2.08e+10, spread: 1.1e-05}
        divide:
          rate_per_s: {measured: 5.011e+10, spread: 0.084}
          thread_rate_per_s: {measured: 3.467e+09, spread: 1.2e-05}
        sqrt:
          rate_per_s: {measured: 3.968e+10, spread: 0.31}
          thread_rate_per_s: {measured: 3.467e+09, spread: 3.9e-06}
      f64:
        fma:
          rate_per_s: {measured: 1.487e+11, spread: 0.082}
          thread_rate_per_s: {measured: 1.04e+10, spread: 7.4e-05}
        add:
          rate_per_s: {measured: 1.203e+11, spread: 0.33}
          thread_rate_per_s: {measured: 1.02e+10, spread: 0.02}
        divide:
          rate_per_s: {measured: 1.828e+10, spread: 0.059}
          thread_rate_per_s: {measured: 1.3e+09, spread: 2.2e-06}
        sqrt:
          rate_per_s: {measured: 9.735e+09, spread: 0.29}
          thread_rate_per_s: {measured: 8.499e+08, spread: 0.02}
    vector_256:
      f32:
        fma:
          rate_per_s: {measured: 6.354e+11, spread: 0.33}
          thread_rate_per_s: {measured: 4.158e+10, spread: 0.0067}
        add:
          rate_per_s: {measured: 4.895e+11, spread: 0.33}
          thread_rate_per_s: {measured: 4.159e+10, spread: 6.4e-05}
        divide:
          rate_per_s: {measured: 4.86e+10, spread: 0.33}
          thread_rate_per_s: {measured: 4.16e+09, spread: 3.9e-05}
        sqrt:
          rate_per_s: {measured: 5.32e+10, spread: 0.029}
          thread_rate_per_s: {measured: 3.467e+09, spread: 3.9e-05}
      f64:
        fma:
          rate_per_s: {measured: 2.696e+11, spread: 0.082}
          thread_rate_per_s: {measured: 2.08e+10, spread: 0.027}
        add:
          rate_per_s: {measured: 2.656e+11, spread: 0.073}
          thread_rate_per_s: {measured: 2.039e+10, spread: 0.02}
        divide:
          rate_per_s: {measured: 1.506e+10, spread: 0.34}
          thread_rate_per_s: {measured: 1.275e+09, spread: 0.02}
        sqrt:
          rate_per_s: {measured: 1.238e+10, spread: 0.00045}
          thread_rate_per_s: {measured: 8.5e+08, spread: 0.02}
    vector_512:
      f32:
        fma:
          rate_per_s: {measured: 9.892e+11, spread: 0.12}
          thread_rate_per_s: {measured: 8.638e+10, spread: 0.01}
        add:
          rate_per_s: {measured: 9.6e+11, spread: 0.32}
          thread_rate_per_s: {measured: 8.316e+10, spread: 0.00013}
        divide:
          rate_per_s: {measured: 6.418e+10, spread: 0.026}
          thread_rate_per_s: {measured: 4.16e+09, spread: 4.6e-05}
        sqrt:
          rate_per_s: {measured: 4.32e+10, spread: 0.28}
          thread_rate_per_s: {measured: 3.466e+09, spread: 5.9e-05}
      f64:
        fma:
          rate_per_s: {measured: 5.309e+11, spread: 0.36}
          thread_rate_per_s: {measured: 4.319e+10, spread: 0.049}
        add:
          rate_per_s: {measured: 5.143e+11, spread: 0.044}
          thread_rate_per_s: {measured: 4.078e+10, spread: 0.02}
        divide:
          rate_per_s: {measured: 1.846e+10, spread: 0.024}
          thread_rate_per_s: {measured: 1.275e+09, spread: 0.02}
        sqrt:
          rate_per_s: {measured: 1.261e+10, spread: 0.02}
          thread_rate_per_s: {measured: 8.333e+08, spread: 2.2e-05}
    f32:
      add:
        rate_per_s: {measured: 6.18e+10, spread: 0.073}
        thread_rate_per_s: {measured: 5.099e+09, spread: 0.02}
        latency_s: {measured: 7.809e-10, spread: 0.02}
      fma:
        rate_per_s: {measured: 7.559e+10, spread: 0.11}
        thread_rate_per_s: {measured: 4.999e+09, spread: 0.00024}
        latency_s: {measured: 1.591e-09, spread: 0.00012}
      min:
        rate_per_s: {specified: 6.834e+10, note: default}
        thread_rate_per_s: {specified: 5.099e+09, note: default}
        latency_s: {specified: 7.809e-10, note: default}
      convert:
        rate_per_s: {measured: 2.304e+10, spread: 0.0026}
        thread_rate_per_s: {measured: 2.248e+09, spread: 0.0061}
        latency_s: {measured: 2.552e-09, spread: 0.02}
      divide:
        rate_per_s: {measured: 1.276e+10, spread: 0.068}
        thread_rate_per_s: {measured: 8.611e+08, spread: 0.0064}
        latency_s: {measured: 4.59e-09, spread: 0.02}
      reciprocal:
        rate_per_s: {specified: 1.154e+10, note: default}
        thread_rate_per_s: {specified: 8.611e+08, note: default}
        latency_s: {specified: 4.59e-09, note: default}
      sqrt:
        rate_per_s: {measured: 1.25e+10, spread: 0.089}
        thread_rate_per_s: {measured: 8.671e+08, spread: 3.9e-06}
        latency_s: {measured: 4.858e-09, spread: 0.00017}
      exp:
        rate_per_s: {measured: 3.423e+09, spread: 0.2}
        thread_rate_per_s: {measured: 2.702e+08, spread: 4.5e-05}
        latency_s: {measured: 1.39e-08, spread: 0.0047}
      log:
        rate_per_s: {measured: 3.415e+09, spread: 0.21}
        thread_rate_per_s: {measured: 2.701e+08, spread: 0.0001}
        latency_s: {measured: 1.459e-08, spread: 0.00014}
      sin:
        rate_per_s: {measured: 2.719e+09, spread: 0.19}
        thread_rate_per_s: {measured: 2.253e+08, spread: 0.018}
        latency_s: {measured: 1.963e-08, spread: 6.2e-05}
      cos:
        rate_per_s: {measured: 2.105e+09, spread: 0.011}
        thread_rate_per_s: {measured: 2.299e+08, spread: 0.0054}
        latency_s: {measured: 1.97e-08, spread: 0.00016}
      pow:
        rate_per_s: {measured: 1.346e+09, spread: 0.088}
        thread_rate_per_s: {measured: 1.47e+08, spread: 0.02}
        latency_s: {measured: 2.443e-08, spread: 0.02}
      tanh:
        rate_per_s: {measured: 6.181e+08, spread: 0.026}
        thread_rate_per_s: {measured: 6.756e+07, spread: 0.019}
        latency_s: {measured: 5.652e-08, spread: 0.02}
      erfc:
        rate_per_s: {measured: 1.918e+09, spread: 0.045}
        thread_rate_per_s: {measured: 2.17e+08, spread: 0.02}
        latency_s: {measured: 2.383e-08, spread: 0.02}
    f64:
      add:
        rate_per_s: {measured: 5.173e+10, spread: 0.2}
        thread_rate_per_s: {measured: 5.199e+09, spread: 5.7e-06}
        latency_s: {measured: 7.652e-10, spread: 0.00017}
      fma:
        rate_per_s: {measured: 6.969e+10, spread: 0.19}
        thread_rate_per_s: {measured: 5.2e+09, spread: 0.00029}
        latency_s: {measured: 1.53e-09, spread: 0.00041}
      min:
        rate_per_s: {specified: 6.968e+10, note: default}
        thread_rate_per_s: {specified: 5.199e+09, note: default}
        latency_s: {specified: 7.652e-10, note: default}
      convert:
        rate_per_s: {measured: 2.348e+10, spread: 0.042}
        thread_rate_per_s: {measured: 2.193e+09, spread: 0.00068}
        latency_s: {measured: 2.502e-09, spread: 7.7e-06}
      divide:
        rate_per_s: {measured: 9.528e+09, spread: 0.085}
        thread_rate_per_s: {measured: 6.5e+08, spread: 2.8e-05}
        latency_s: {measured: 5.625e-09, spread: 1.2e-05}
      reciprocal:
        rate_per_s: {specified: 8.711e+09, note: default}
        thread_rate_per_s: {specified: 6.5e+08, note: default}
        latency_s: {specified: 5.625e-09, note: default}
      sqrt:
        rate_per_s: {measured: 4.357e+09, spread: 0.21}
        thread_rate_per_s: {measured: 4.336e+08, spread: 1.9e-05}
        latency_s: {measured: 7.285e-09, spread: 0.02}
      exp:
        rate_per_s: {measured: 1.695e+09, spread: 0.039}
        thread_rate_per_s: {measured: 1.619e+08, spread: 0.02}
        latency_s: {measured: 1.469e-08, spread: 0.019}
      log:
        rate_per_s: {measured: 1.752e+09, spread: 0.02}
        thread_rate_per_s: {measured: 1.632e+08, spread: 0.02}
        latency_s: {measured: 1.736e-08, spread: 0.019}
      sin:
        rate_per_s: {measured: 1.685e+09, spread: 0.048}
        thread_rate_per_s: {measured: 1.492e+08, spread: 0.022}
        latency_s: {measured: 1.829e-08, spread: 3.0e-05}
      cos:
        rate_per_s: {measured: 1.642e+09, spread: 0.28}
        thread_rate_per_s: {measured: 1.409e+08, spread: 0.019}
        latency_s: {measured: 2.079e-08, spread: 0.02}
      pow:
        rate_per_s: {measured: 5.283e+08, spread: 0.15}
        thread_rate_per_s: {measured: 6.687e+07, spread: 0.00051}
        latency_s: {measured: 3.659e-08, spread: 0.0001}
      tanh:
        rate_per_s: {measured: 6.58e+08, spread: 0.015}
        thread_rate_per_s: {measured: 7.526e+07, spread: 2.3e-05}
        latency_s: {measured: 4.852e-08, spread: 0.0002}
      erfc:
        rate_per_s: {measured: 1.904e+09, spread: 0.03}
        thread_rate_per_s: {measured: 2.039e+08, spread: 6.2e-05}
        latency_s: {measured: 1.795e-08, spread: 0.00012}
    integer:
      simple:
        rate_per_s: {measured: 5.848e+10, spread: 0.06}
        thread_rate_per_s: {measured: 7.046e+09, spread: 0.0002}
        latency_s: {measured: 4.004e-10, spread: 0.0044}
      multiply:
        rate_per_s: {measured: 2.43e+10, spread: 0.19}
        thread_rate_per_s: {measured: 2.449e+09, spread: 0.021}
        latency_s: {measured: 2.036e-09, spread: 0.02}
      divide:
        rate_per_s: {measured: 4.945e+09, spread: 0.33}
        thread_rate_per_s: {measured: 4.166e+08, spread: 9.5e-06}
        latency_s: {measured: 5.193e-09, spread: 1.1e-05}
      multiply_64:
        rate_per_s: {measured: 3.195e+10, spread: 0.14}
        thread_rate_per_s: {measured: 2.499e+09, spread: 0.00016}
        latency_s: {measured: 1.592e-09, spread: 3.6e-05}
      divide_64:
        rate_per_s: {measured: 3.869e+09, spread: 0.02}
        thread_rate_per_s: {measured: 2.5e+08, spread: 5.3e-05}
        latency_s: {measured: 5.993e-09, spread: 6.5e-05}
    power:
      idle_w: {unmeasured: '/sys/class/powercap has no RAPL package, as is usual in virtual
          machines and on Arm'}
      waiting_w: {unmeasured: '/sys/class/powercap has no RAPL package, as is usual in virtual
          machines and on Arm'}
      memory_w: {unmeasured: '/sys/class/powercap has no RAPL package, as is usual in virtual
          machines and on Arm'}
      l2_w: {unmeasured: '/sys/class/powercap has no RAPL package, as is usual in virtual
          machines and on Arm'}
      l1_w: {unmeasured: '/sys/class/powercap has no RAPL package, as is usual in virtual
          machines and on Arm'}
      f32_w: {unmeasured: '/sys/class/powercap has no RAPL package, as is usual in virtual
          machines and on Arm'}
      f64_w: {unmeasured: '/sys/class/powercap has no RAPL package, as is usual in virtual
          machines and on Arm'}
  cuda:0:
    model: NVIDIA H100 80GB HBM3
    fingerprint:
      driver: CUDA 13.0, compute capability 9.0
    peak_flops_f32: {measured: 6.616e+13, spread: 0.00025}
    peak_flops_f64: {measured: 3.084e+13, spread: 0.00012}
    memory_read_bytes_per_s: {measured: 3.33e+12, spread: 0.0092}
    clock_hz: 1.98e+09
    multiprocessors: 132
    warp_threads: 32
    threads_per_multiprocessor: 2048
    blocks_per_multiprocessor: 32
    registers_per_multiprocessor: 65536
    shared_bytes_per_multiprocessor: 233472
    launch:
      alone_s: {measured: 9.297e-06, spread: 0.0086}
      queued_s: {measured: 3.669e-06, spread: 0.017}
      read_back_s: {measured: 1.364e-05, spread: 0.013}
      fixed_s: {measured: 2.111e-06, spread: 0.00087}
      block_s: {measured: 6.033e-10, spread: 0.00022}
      block_s_by_threads:
        at: [32, 256, 1024]
        measured: [6.039e-10, 6.033e-10, 6.811e-10]
    l1:
      usable_bytes: {measured: 209152}
      latency_s: {measured: 1.62e-08, spread: 0.00012}
      read_bytes_per_s: {measured: 3.32e+13, spread: 8.8e-05}
      wavefronts_per_s: {measured: 2.591e+11, spread: 0.00022}
    shared:
      wavefronts_per_s: {measured: 2.603e+11, spread: 0.00038}
      latency_s: {measured: 1.162e-08, spread: 7.2e-05}
      shuffles_per_s: {measured: 2.608e+11, spread: 0.00017}
    l2:
      capacity_bytes: 52428800
      usable_bytes: {measured: 29817705}
      latency_s: {measured: 1.381e-07, spread: 0.00027}
      read_bytes_per_s: {measured: 9.833e+12, spread: 0.013}
      copy_bytes_per_s: {measured: 6.826e+12, spread: 0.00087}
      hit_fraction_by_bytes:
        at: [65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608, 10485760,
          12582912, 14680064, 16777216, 18874368, 20971520, 23068672, 25165824, 27262976,
          29360128, 31457280, 33554432, 37748736, 41943040, 46137344, 50331648, 54525952,
          58720256, 62914560, 67108864, 83886080, 100663296, 117440512, 134217728, 268435456,
          536870912, 1073741824]
        measured: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0.9684, 0.9356, 0.7869,
          0.669, 0.4423, 0.2175, 0.08623, 0.05721, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
      read_bytes_per_s_by_blocks:
        at: [1, 8, 33, 66, 132, 264, 528, 1056]
        measured: [8.843e+10, 6.722e+11, 2.669e+12, 5.235e+12, 8.971e+12, 1.058e+13, 9.833e+12,
          8.139e+12]
        spread: [0.00065, 0.00043, 0.00079, 0.0016, 0.0081, 0.024, 0.013, 0.006]
    memory:
      capacity_bytes: 85017493504
      max_allocation_bytes: 85017493504
      latency_s: {measured: 3.446e-07, spread: 0.001}
      write_bytes_per_s: {measured: 3.303e+12, spread: 0.00038}
      copy_bytes_per_s: {measured: 3.051e+12, spread: 0.00057}
      read_bytes_per_s_by_blocks:
        at: [1, 8, 33, 66, 132, 264, 528, 1056]
        measured: [3.529e+10, 2.772e+11, 1.091e+12, 1.992e+12, 2.969e+12, 3.33e+12, 3.482e+12,
          3.298e+12]
        spread: [0.00072, 0.0013, 0.0009, 0.0029, 0.02, 0.0092, 0.013, 0.0014]
      reads_per_s_by_stride:
        at: [1, 2, 4, 8, 16, 32, 64, 128]
        measured: [4.22e+11, 3.795e+11, 2.008e+11, 1.006e+11, 5.04e+10, 4.712e+10, 3.706e+10,
          3.418e+10]
        spread: [0.00021, 0.00023, 7.5e-05, 0.00019, 0.00045, 0.001, 0.0011, 0.00064]
      writes_per_s_by_stride:
        at: [1, 2, 4, 8, 16, 32, 64, 128]
        measured: [4.239e+11, 1.895e+11, 9.477e+10, 4.738e+10, 4.093e+10, 2.09e+10, 1.529e+10,
          1.437e+10]
        spread: [0.00011, 0.00054, 0.0009, 0.00025, 0.0012, 0.0027, 0.0029, 0.0022]
    access:
      read_bytes_per_s_by_bytes:
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          10485760, 12582912, 14680064, 16777216, 18874368, 20971520, 23068672, 25165824,
          27262976, 29360128, 31457280, 33554432, 37748736, 41943040, 46137344, 50331648,
          54525952, 58720256, 62914560, 67108864, 83886080, 100663296, 117440512, 134217728,
          268435456, 536870912, 1073741824, 2147483648]
        measured: [3.32e+13, 3.322e+13, 3.322e+13, 3.323e+13, 3.126e+13, 2.834e+13, 3.214e+13,
          2.221e+13, 1.003e+13, 8.544e+12, 8.396e+12, 8.226e+12, 8.209e+12, 8.106e+12, 8.025e+12,
          8.046e+12, 7.989e+12, 7.946e+12, 8.042e+12, 8.046e+12, 8.001e+12, 8.017e+12, 7.993e+12,
          8.017e+12, 8.034e+12, 8.031e+12, 8.085e+12, 8.027e+12, 8.042e+12, 7.928e+12, 7.296e+12,
          6.7e+12, 6.36e+12, 6.181e+12, 4.387e+12, 3.655e+12, 3.405e+12, 3.318e+12]
        spread: [8.8e-05, 0.0007, 0.00011, 0.00083, 0.011, 0.0014, 0.0091, 0.045, 0.039, 0.0026,
          0.0038, 0.00088, 0.0035, 0.0045, 0.0054, 0.0076, 0.0088, 0.0091, 0.0035, 0.0036,
          0.0024, 0.006, 0.0021, 0.0067, 0.0058, 0.0035, 0.0049, 0.0083, 0.0079, 0.0073, 0.01,
          0.027, 0.024, 0.0035, 0.034, 0.0099, 0.0061, 0.006]
      latency_s_by_bytes:
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          10485760, 12582912, 14680064, 16777216, 18874368, 20971520, 23068672, 25165824,
          27262976, 29360128, 31457280, 33554432, 37748736, 41943040, 46137344, 50331648,
          54525952, 58720256, 62914560, 67108864, 83886080, 100663296, 117440512, 134217728,
          268435456, 536870912, 1073741824]
        measured: [1.62e-08, 1.623e-08, 1.63e-08, 1.648e-08, 7.873e-08, 1.377e-07, 1.382e-07,
          1.381e-07, 1.381e-07, 1.381e-07, 1.381e-07, 1.381e-07, 1.381e-07, 1.381e-07, 1.381e-07,
          1.381e-07, 1.385e-07, 1.457e-07, 1.873e-07, 2.374e-07, 2.54e-07, 2.609e-07, 2.622e-07,
          2.622e-07, 2.622e-07, 2.635e-07, 2.925e-07, 3.25e-07, 3.388e-07, 3.419e-07, 3.422e-07,
          3.423e-07, 3.423e-07, 3.419e-07, 3.422e-07, 3.446e-07, 3.458e-07]
        spread: [0.00012, 5.1e-05, 0.0001, 0.00011, 0.00065, 0.00027, 0.00029, 6.8e-05, 5.2e-05,
          0.0002, 0.00026, 0.00016, 0.00028, 0.00029, 0.00022, 0.0003, 0.0023, 0.019, 0.011,
          0.058, 0.014, 0.0026, 0.00068, 0.00067, 0.00037, 0.0045, 0.0021, 0.001, 0.0027,
          0.00074, 0.00084, 0.0015, 0.00062, 0.0031, 0.00054, 0.001, 0.0022]
      random_reads_per_s_by_bytes:
        at: [4096, 8192, 16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304,
          8388608, 16777216, 33554432, 67108864, 134217728, 268435456, 536870912, 1073741824,
          2147483648, 4294967296]
        measured: [1.293e+12, 9.987e+11, 8.731e+11, 8.149e+11, 7.868e+11, 7.728e+11, 2.73e+11,
          1.533e+11, 1.481e+11, 1.414e+11, 1.38e+11, 1.374e+11, 1.37e+11, 1.0e+11, 5.39e+10,
          4.022e+10, 3.551e+10, 3.349e+10, 3.257e+10, 3.213e+10, 3.191e+10]
        spread: [0.00039, 0.00051, 0.00019, 8.0e-05, 0.0001, 0.0002, 0.0002, 0.0004, 0.0004,
          0.00014, 0.00012, 0.00021, 0.00029, 0.0005, 0.00064, 0.00029, 0.0003, 0.0011, 0.00062,
          0.00055, 0.001]
      random_writes_per_s_by_bytes:
        at: [4096, 8192, 16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304,
          8388608, 16777216, 33554432, 67108864, 134217728, 268435456, 536870912, 1073741824,
          2147483648, 4294967296]
        measured: [1.758e+10, 1.004e+10, 1.555e+10, 2.722e+10, 2.978e+10, 3.605e+10, 4.32e+10,
          5.537e+10, 6.483e+10, 6.521e+10, 6.536e+10, 6.582e+10, 6.604e+10, 6.609e+10, 1.853e+10,
          1.517e+10, 1.431e+10, 1.389e+10, 1.364e+10, 1.348e+10, 1.34e+10]
        spread: [0.0011, 0.0017, 0.0011, 0.0011, 0.00039, 0.00071, 0.00028, 0.00028, 0.00057,
          0.00066, 0.00034, 0.00096, 0.00068, 0.00043, 0.00045, 0.00054, 0.00062, 0.00085,
          0.00093, 0.00053, 0.00071]
    atomics:
      i32_per_s_by_addresses:
        at: [1, 4, 16, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576, 4194304, 16777216,
          67108864, 268435456]
        measured: [1.365e+09, 3.971e+09, 5.417e+09, 3.461e+09, 3.886e+09, 1.189e+10, 3.682e+10,
          6.989e+10, 7.194e+10, 8.91e+10, 8.936e+10, 9.064e+10, 2.408e+10, 1.52e+10, 1.373e+10]
        spread: [0.00029, 0.00033, 0.00086, 0.00064, 9.5e-05, 0.00035, 0.00034, 0.00047, 0.00056,
          0.00041, 0.00021, 0.00032, 0.0027, 0.00057, 0.00078]
      f32_per_s_by_addresses:
        at: [1, 4, 16, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576, 4194304, 16777216,
          67108864, 268435456]
        measured: [5.686e+08, 1.654e+09, 3.901e+09, 3.456e+09, 3.884e+09, 1.184e+10, 3.683e+10,
          6.989e+10, 7.198e+10, 8.908e+10, 8.938e+10, 9.064e+10, 2.415e+10, 1.519e+10, 1.372e+10]
        spread: [0.00014, 0.00049, 0.001, 0.00086, 0.00034, 0.00018, 0.00071, 0.00052, 0.00042,
          0.00034, 0.00035, 0.00046, 0.0027, 0.00085, 0.00052]
      f64_per_s_by_addresses:
        at: [1, 4, 16, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576, 4194304, 16777216,
          67108864, 268435456]
        measured: [5.687e+08, 1.325e+09, 2.295e+09, 3.793e+09, 6.174e+09, 1.984e+10, 6.942e+10,
          7.113e+10, 8.252e+10, 8.918e+10, 9.022e+10, 8.132e+10, 1.725e+10, 1.424e+10, 1.34e+10]
        spread: [8.2e-05, 0.00023, 0.0002, 0.00036, 0.0004, 0.00018, 9.6e-05, 0.00044, 0.00026,
          0.00021, 0.00038, 0.0041, 0.00042, 0.00021, 0.0011]
      one_per_block_per_s: {measured: 5.687e+08, spread: 0.00012}
    f32:
      add:
        rate_per_s: {measured: 3.293e+13, spread: 0.0034}
        latency_s: {measured: 2.048e-09, spread: 9.7e-05}
      fma:
        latency_s: {measured: 2.076e-09, spread: 0.0015}
      min:
        rate_per_s: {measured: 3.281e+13, spread: 0.00018}
        latency_s: {measured: 3.061e-09, spread: 0.00012}
      convert:
        rate_per_s: {measured: 9.478e+12, spread: 0.00011}
        latency_s: {measured: 6.067e-09, spread: 5.6e-05}
      divide:
        rate_per_s: {measured: 1.974e+12, spread: 5.6e-05}
        latency_s: {measured: 2.75e-08, spread: 0.00017}
      reciprocal:
        rate_per_s: {measured: 2.697e+12, spread: 5.6e-05}
        latency_s: {measured: 3.925e-08, spread: 0.00041}
      sqrt:
        rate_per_s: {measured: 2.856e+12, spread: 0.0003}
        latency_s: {measured: 2.902e-08, spread: 0.00021}
      exp:
        rate_per_s: {measured: 3.338e+12, spread: 0.00027}
        latency_s: {measured: 2.265e-08, spread: 4.8e-05}
      log:
        rate_per_s: {measured: 1.265e+12, spread: 0.00011}
        latency_s: {measured: 4.556e-08, spread: 0.00011}
      sin:
        rate_per_s: {measured: 1.235e+12, spread: 0.00022}
        latency_s: {measured: 5.149e-08, spread: 0.00016}
      cos:
        rate_per_s: {measured: 1.178e+12, spread: 0.00025}
        latency_s: {measured: 5.402e-08, spread: 5.2e-05}
      pow:
        rate_per_s: {measured: 3.802e+11, spread: 0.0004}
        latency_s: {measured: 1.295e-07, spread: 9.6e-05}
      tanh:
        rate_per_s: {measured: 1.835e+12, spread: 0.0001}
        latency_s: {measured: 3.293e-08, spread: 0.00018}
      erfc:
        rate_per_s: {measured: 6.548e+11, spread: 0.00015}
        latency_s: {measured: 6.438e-08, spread: 0.00018}
    f64:
      add:
        rate_per_s: {measured: 1.672e+13, spread: 0.00018}
        latency_s: {measured: 4.053e-09, spread: 0.00027}
      fma:
        latency_s: {measured: 4.073e-09, spread: 0.0047}
      min:
        rate_per_s: {measured: 4.276e+12, spread: 4.8e-05}
        latency_s: {measured: 1.311e-08, spread: 6.4e-05}
      convert:
        rate_per_s: {measured: 4.443e+12, spread: 8.8e-05}
        latency_s: {measured: 9.594e-09, spread: 8.8e-05}
      divide:
        rate_per_s: {measured: 1.2e+12, spread: 0.00019}
        latency_s: {measured: 5.927e-08, spread: 6.4e-05}
      reciprocal:
        rate_per_s: {measured: 2.044e+12, spread: 0.00045}
        latency_s: {measured: 3.623e-08, spread: 0.0002}
      sqrt:
        rate_per_s: {measured: 1.211e+12, spread: 0.00029}
        latency_s: {measured: 4.627e-08, spread: 0.00015}
      exp:
        rate_per_s: {measured: 8.209e+11, spread: 0.00045}
        latency_s: {measured: 7.12e-08, spread: 0.00012}
      log:
        rate_per_s: {measured: 3.314e+11, spread: 4.0e-05}
        latency_s: {measured: 1.308e-07, spread: 0.00014}
      sin:
        rate_per_s: {measured: 5.461e+11, spread: 0.00028}
        latency_s: {measured: 1.155e-07, spread: 0.007}
      cos:
        rate_per_s: {measured: 5.41e+11, spread: 0.00015}
        latency_s: {measured: 1.169e-07, spread: 0.00018}
      pow:
        rate_per_s: {measured: 1.288e+11, spread: 5.6e-05}
        latency_s: {measured: 4.192e-07, spread: 0.0003}
      tanh:
        rate_per_s: {measured: 4.324e+11, spread: 0.00013}
        latency_s: {measured: 1.386e-07, spread: 4.0e-05}
      erfc:
        rate_per_s: {measured: 1.657e+11, spread: 0.01}
        latency_s: {measured: 1.957e-07, spread: 0.00015}
    integer:
      simple:
        rate_per_s: {measured: 1.664e+13, spread: 0.00011}
        latency_s: {measured: 2.048e-09, spread: 0.00026}
      multiply:
        rate_per_s: {measured: 1.671e+13, spread: 0.00049}
        latency_s: {measured: 2.076e-09, spread: 0.00014}
      divide:
        rate_per_s: {measured: 2.001e+12, spread: 0.00022}
        latency_s: {measured: 3.565e-08, spread: 0.00023}
      multiply_64:
        rate_per_s: {measured: 5.34e+12, spread: 0.00057}
        latency_s: {measured: 6.676e-09, spread: 0.0003}
      divide_64:
        rate_per_s: {specified: 6.67e+11, note: default}
        latency_s: {specified: 1.069e-07, note: default}
    change_precision:
      rate_per_s: {measured: 4.449e+12, spread: 0.00018}
      latency_s: {measured: 9.573e-09, spread: 2.4e-05}
    link:
      to_device_pageable:
        latency_s: {measured: 6.585e-06, spread: 0.0058}
        bytes_per_s: {measured: 8.0e+09, spread: 0.0081}
        time_s_by_bytes:
          at: [4, 16, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576, 4194304, 16777216,
            67108864, 268435456, 1073741824]
          measured: [5.827e-06, 5.787e-06, 6.585e-06, 6.684e-06, 6.799e-06, 7.175e-06, 8.791e-06,
            1.696e-05, 2.907e-05, 9.04e-05, 0.0003565, 0.001351, 0.008331, 0.03353, 0.1352]
          spread: [0.0019, 0.0058, 0.016, 0.0044, 0.012, 0.0032, 0.018, 0.0087, 0.0012, 0.0026,
            0.019, 0.015, 0.067, 0.005, 0.0081]
      to_host_pageable:
        latency_s: {measured: 7.47e-06, spread: 0.0082}
        bytes_per_s: {measured: 1.361e+10, spread: 0.014}
        time_s_by_bytes:
          at: [4, 16, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576, 4194304, 16777216,
            67108864, 268435456, 1073741824]
          measured: [7.217e-06, 7.438e-06, 7.47e-06, 7.527e-06, 7.521e-06, 7.87e-06, 9.04e-06,
            1.597e-05, 3.646e-05, 0.0001203, 0.0003475, 0.001287, 0.004729, 0.02007, 0.08123]
          spread: [0.0092, 0.012, 0.0082, 0.0037, 0.0079, 0.014, 0.02, 0.026, 0.0075, 0.024,
            0.032, 0.062, 0.016, 0.014, 0.0036]
      to_device_pinned:
        latency_s: {measured: 6.596e-06, spread: 0.0063}
        bytes_per_s: {measured: 5.543e+10, spread: 0.00052}
        time_s_by_bytes:
          at: [4, 16, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576, 4194304, 16777216,
            67108864, 268435456, 1073741824]
          measured: [5.844e-06, 5.86e-06, 6.596e-06, 6.685e-06, 6.915e-06, 7.226e-06, 8.901e-06,
            9.466e-06, 1.302e-05, 2.737e-05, 8.424e-05, 0.0003116, 0.001219, 0.004851, 0.01938]
          spread: [0.0063, 0.0076, 0.0066, 0.0057, 0.0013, 0.016, 0.0022, 0.0099, 0.003, 0.00067,
            0.0026, 0.00036, 0.00052, 0.0015, 8.9e-05]
      to_host_pinned:
        latency_s: {measured: 6.629e-06, spread: 0.0042}
        bytes_per_s: {measured: 5.532e+10, spread: 0.0023}
        time_s_by_bytes:
          at: [4, 16, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576, 4194304, 16777216,
            67108864, 268435456, 1073741824]
          measured: [6.627e-06, 6.629e-06, 6.615e-06, 6.645e-06, 6.683e-06, 6.76e-06, 6.857e-06,
            7.893e-06, 1.152e-05, 2.572e-05, 8.26e-05, 0.0003107, 0.001222, 0.004865, 0.01941]
          spread: [0.003, 0.0092, 0.0052, 0.0042, 0.0025, 0.0061, 0.018, 0.0082, 0.0077, 0.0024,
            0.00026, 0.00022, 0.0023, 0.003, 0.00058]
      both_ways_bytes_per_s: {measured: 8.939e+10, spread: 0.043}
    startup:
      context_s: {measured: 0.2172}
      compile_s: {measured: 0.06021}
      allocate_s_by_bytes:
        at: [1048576, 33554432, 1073741824]
        measured: [6.572e-05, 8.398e-05, 0.0004671]
        spread: [0.02, 0.0034, 0.033]
      pin_bytes_per_s: {measured: 2.471e+09}
    power:
      idle_w: {measured: 115.5}
      memory_w: {measured: 447.1}
      l2_w: {measured: 388.8}
      l1_w: {measured: 353.8}
      f32_w: {measured: 275.8}
      f64_w: {measured: 386.7}
