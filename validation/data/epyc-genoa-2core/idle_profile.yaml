# A roofcast machine profile, in seconds, bytes, hertz and watts. A bare number is specified.
# A spread is the interquartile range over the median of the repeats.
# CPU bandwidths count the bytes that code names, without write-allocate traffic.
schema: 1
name: epyc-genoa-2core-idle
devices:
  cpu:
    model: AMD EPYC
    fingerprint:
      vendor: AuthenticAMD
      architecture: x86_64
      isa: avx512
      compiler: gcc 12.2.0
      libm: glibc 2.36
    peak_flops_f32: {measured: 2.363e+11, spread: 0.016}
    peak_flops_f64: {measured: 1.182e+11, spread: 0.018}
    memory_read_bytes_per_s: {measured: 4.146e+10, spread: 0.27}
    topology:
      threads: 2
      cores: 2
      sockets: 1
      numa_nodes: 1
      vector_bits: 512
      line_bytes: 64
      page_bytes: 4096
    clock_hz: {measured: 3.639e+09, spread: 0.029}
    all_threads_clock_hz: {measured: 3.605e+09, spread: 0.014}
    l1:
      capacity_bytes: 32768
      usable_bytes: {measured: 32768}
      total_capacity_bytes: 65536
      total_usable_bytes: {measured: 65536}
      ways: 8
      latency_s: {measured: 1.167e-09, spread: 0.08}
      thread_bytes_per_s:
        read: {measured: 2.364e+11, spread: 0.11}
        write: {measured: 1.176e+11, spread: 0.13}
        copy: {measured: 2.241e+11, spread: 0.058}
        triad: {measured: 3.324e+11, spread: 0.17}
        update: {measured: 2.153e+11, spread: 0.073}
      bytes_per_s:
        read: {measured: 3.941e+11, spread: 0.02}
        write: {measured: 2.039e+11, spread: 0.053}
        copy: {measured: 4.116e+11, spread: 0.025}
        triad: {measured: 5.038e+11, spread: 0.031}
        update: {measured: 4.043e+11, spread: 0.015}
    l2:
      capacity_bytes: 1048576
      usable_bytes: {measured: 581542}
      total_capacity_bytes: 2097152
      total_usable_bytes: {measured: 1518568}
      ways: 8
      latency_s: {measured: 4.044e-09, spread: 0.022}
      thread_bytes_per_s:
        read: {measured: 1.182e+11, spread: 0.052}
        write: {measured: 1.162e+11, spread: 0.16}
        copy: {measured: 1.138e+11, spread: 0.15}
        triad: {measured: 1.173e+11, spread: 0.16}
        update: {measured: 1.586e+11, spread: 0.013}
      bytes_per_s:
        read: {measured: 2.091e+11, spread: 0.019}
        write: {measured: 1.804e+11, spread: 0.033}
        copy: {measured: 2.045e+11, spread: 0.042}
        triad: {measured: 2.003e+11, spread: 0.019}
        update: {measured: 3.352e+11, spread: 0.041}
    l3:
      capacity_bytes: 33554432
      usable_bytes: {measured: 23341505}
      total_capacity_bytes: 33554432
      total_usable_bytes: {measured: 33554432}
      ways: 16
      latency_s: {measured: 6.109e-08, spread: 0.24}
      thread_bytes_per_s:
        read: {measured: 1.004e+11, spread: 0.13}
        write: {measured: 7.771e+10, spread: 0.16}
        copy: {measured: 7.262e+10, spread: 0.25}
        triad: {measured: 9.732e+10, spread: 0.16}
        update: {measured: 1.076e+11, spread: 0.17}
      bytes_per_s:
        read: {measured: 1.753e+11, spread: 0.013}
        write: {measured: 1.698e+11, spread: 0.17}
        copy: {measured: 1.763e+11, spread: 0.21}
        triad: {measured: 1.696e+11, spread: 0.044}
        update: {measured: 3.066e+11, spread: 0.077}
    memory:
      capacity_bytes: 25273536512
      latency_s: {measured: 2.09e-07, spread: 0.092}
      thread_bytes_per_s:
        read: {measured: 2.254e+10, spread: 0.1}
        write: {measured: 1.84e+10, spread: 0.11}
        copy: {measured: 2.132e+10, spread: 0.22}
        triad: {measured: 1.658e+10, spread: 0.048}
        update: {measured: 3.206e+10, spread: 0.19}
        write_nt: {measured: 2.302e+10, spread: 0.093}
        copy_nt: {measured: 2.48e+10, spread: 0.13}
        triad_nt: {measured: 2.405e+10, spread: 0.18}
      bytes_per_s:
        write: {measured: 2.886e+10, spread: 0.2}
        copy: {measured: 3.619e+10, spread: 0.22}
        triad: {measured: 3.108e+10, spread: 0.099}
        update: {measured: 7.331e+10, spread: 0.4}
        write_nt: {measured: 4.622e+10, spread: 0.4}
        copy_nt: {measured: 4.23e+10, spread: 0.16}
        triad_nt: {measured: 3.839e+10, spread: 0.051}
    bytes_per_s_by_bytes:
      read:
      - threads: 1
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 268435456]
        measured: [2.364e+11, 2.226e+11, 1.183e+11, 1.182e+11, 1.182e+11, 1.116e+11, 9.494e+10,
          1.006e+11, 1.003e+11, 1.005e+11, 7.029e+10, 3.098e+10, 2.352e+10, 2.254e+10]
        spread: [0.11, 0.13, 0.038, 0.07, 0.052, 0.037, 0.017, 0.059, 0.12, 0.14, 0.29, 0.17,
          0.098, 0.1]
      - threads: 2
        at: [32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608, 16777216,
          33554432, 67108864, 268435456]
        measured: [3.941e+11, 3.766e+11, 2.171e+11, 2.101e+11, 2.042e+11, 2.081e+11, 1.78e+11,
          1.757e+11, 1.753e+11, 1.716e+11, 8.678e+10, 4.597e+10, 4.146e+10]
        spread: [0.02, 0.038, 0.039, 0.025, 0.0021, 0.013, 0.023, 0.011, 0.013, 0.11, 0.53,
          0.5, 0.27]
      write:
      - threads: 1
        at: [16384, 65536, 262144, 1048576, 4194304, 16777216, 67108864, 268435456]
        measured: [1.176e+11, 1.166e+11, 1.158e+11, 9.862e+10, 1.009e+11, 5.448e+10, 1.936e+10,
          1.84e+10]
        spread: [0.13, 0.17, 0.16, 0.18, 0.15, 0.17, 0.3, 0.11]
      - threads: 2
        at: [32768, 131072, 524288, 2097152, 8388608, 33554432, 134217728, 268435456]
        measured: [2.039e+11, 1.745e+11, 1.863e+11, 1.46e+11, 1.698e+11, 7.801e+10, 2.64e+10,
          3.132e+10]
        spread: [0.053, 0.031, 0.034, 0.014, 0.17, 0.43, 0.15, 0.25]
      copy:
      - threads: 1
        at: [16384, 65536, 262144, 1048576, 4194304, 16777216, 67108864, 268435456]
        measured: [2.241e+11, 1.172e+11, 1.103e+11, 9.778e+10, 9.023e+10, 5.501e+10, 2.533e+10,
          2.132e+10]
        spread: [0.058, 0.21, 0.084, 0.11, 0.096, 0.41, 0.43, 0.22]
      - threads: 2
        at: [32768, 131072, 524288, 2097152, 8388608, 33554432, 134217728, 268435456]
        measured: [4.116e+11, 2.097e+11, 1.993e+11, 1.618e+11, 1.763e+11, 7.549e+10, 4.032e+10,
          3.206e+10]
        spread: [0.025, 0.047, 0.038, 0.015, 0.21, 0.69, 0.36, 0.076]
      triad:
      - threads: 1
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 268435456]
        measured: [3.324e+11, 2.761e+11, 1.144e+11, 1.174e+11, 1.173e+11, 1.151e+11, 1.014e+11,
          1.0e+11, 9.514e+10, 9.949e+10, 4.654e+10, 2.878e+10, 2.091e+10, 1.658e+10]
        spread: [0.17, 0.42, 0.12, 0.16, 0.18, 0.14, 0.13, 0.12, 0.088, 0.19, 0.22, 0.4, 0.14,
          0.048]
      - threads: 2
        at: [32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608, 16777216,
          33554432, 67108864, 268435456]
        measured: [5.038e+11, 3.477e+11, 2.023e+11, 1.984e+11, 2.062e+11, 1.977e+11, 1.687e+11,
          1.716e+11, 1.696e+11, 1.583e+11, 8.357e+10, 4.131e+10, 3.108e+10]
        spread: [0.031, 0.057, 0.017, 0.021, 0.027, 0.014, 0.029, 0.044, 0.03, 0.1, 0.34,
          0.18, 0.099]
      update:
      - threads: 1
        at: [16384, 65536, 262144, 1048576, 4194304, 16777216, 67108864, 268435456]
        measured: [2.153e+11, 1.618e+11, 1.555e+11, 1.419e+11, 1.505e+11, 6.475e+10, 2.804e+10,
          3.206e+10]
        spread: [0.073, 0.019, 0.0064, 0.044, 0.028, 0.32, 0.06, 0.19]
      - threads: 2
        at: [32768, 131072, 524288, 2097152, 8388608, 33554432, 134217728, 268435456]
        measured: [4.043e+11, 3.426e+11, 3.277e+11, 2.746e+11, 3.066e+11, 1.807e+11, 7.178e+10,
          7.484e+10]
        spread: [0.015, 0.064, 0.017, 0.012, 0.077, 0.96, 0.4, 0.41]
      write_nt:
      - threads: 1
        at: [268435456]
        measured: [2.302e+10]
        spread: [0.093]
      - threads: 2
        at: [268435456]
        measured: [4.622e+10]
        spread: [0.4]
      copy_nt:
      - threads: 1
        at: [268435456]
        measured: [2.48e+10]
        spread: [0.13]
      - threads: 2
        at: [268435456]
        measured: [4.23e+10]
        spread: [0.16]
      triad_nt:
      - threads: 1
        at: [268435456]
        measured: [2.405e+10]
        spread: [0.18]
      - threads: 2
        at: [268435456]
        measured: [3.839e+10]
        spread: [0.051]
    typical:
      cache_share_by_threads:
        at: [1, 2]
        measured: [0.9277, 0.9764]
        spread: [0.22, 0.052]
      memory_share_by_threads:
        at: [1, 2]
        measured: [0.8935, 0.8307]
        spread: [0.16, 0.36]
    access:
      latency_s_by_bytes:
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 268435456]
        measured: [1.167e-09, 3.453e-09, 3.879e-09, 4.044e-09, 4.839e-09, 6.441e-09, 1.433e-08,
          3.162e-08, 6.109e-08, 1.205e-07, 1.473e-07, 1.641e-07, 1.948e-07, 2.232e-07]
        spread: [0.08, 0.056, 0.008, 0.022, 0.063, 0.094, 0.11, 0.19, 0.44, 0.24, 0.11, 0.078,
          0.11, 0.071]
      random_reads_per_s_by_bytes:
      - threads: 1
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 268435456]
        measured: [9.383e+08, 9.326e+08, 9.281e+08, 9.253e+08, 9.14e+08, 8.477e+08, 6.563e+08,
          5.313e+08, 4.855e+08, 2.572e+08, 1.026e+08, 9.735e+07, 9.155e+07, 8.523e+07]
        spread: [0.071, 0.053, 0.051, 0.04, 0.07, 0.16, 0.19, 0.16, 0.16, 0.68, 0.12, 0.13,
          0.13, 0.16]
      - threads: 2
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 268435456]
        measured: [1.864e+09, 1.828e+09, 1.81e+09, 1.816e+09, 1.778e+09, 1.509e+09, 1.169e+09,
          1.007e+09, 8.765e+08, 6.636e+08, 1.845e+08, 1.364e+08, 1.257e+08, 1.086e+08]
        spread: [0.016, 0.05, 0.08, 0.064, 0.087, 0.15, 0.022, 0.026, 0.14, 0.23, 0.045, 0.055,
          0.033, 0.054]
      random_updates_per_s_by_bytes:
      - threads: 1
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 268435456]
        measured: [7.161e+08, 7.144e+08, 7.092e+08, 6.832e+08, 6.595e+08, 5.52e+08, 4.155e+08,
          3.167e+08, 2.921e+08, 1.29e+08, 6.244e+07, 5.121e+07, 4.604e+07, 4.192e+07]
        spread: [0.03, 0.092, 0.07, 0.05, 0.079, 0.046, 0.07, 0.16, 0.39, 0.22, 0.14, 0.23,
          0.29, 0.32]
      column_reads_per_s_by_bytes:
      - threads: 1
        at: [2048, 4096, 8192, 16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152]
        measured: [4.926e+09, 4.925e+09, 2.312e+09, 2.312e+09, 2.29e+09, 1.669e+09, 1.834e+09,
          2.118e+08, 1.895e+08, 1.647e+08, 1.707e+08]
        spread: [0.0081, 0.013, 0.007, 0.017, 0.012, 0.061, 0.064, 0.1, 0.12, 0.095, 0.076]
    pages:
      tlb_reach_bytes: {measured: 9942755}
      tlb_miss_s: {measured: 5.005e-08, spread: 0.51}
      tlb_extra_s_by_bytes:
        at: [65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608, 16777216,
          33554432, 67108864, 134217728]
        measured: [0, 3.632e-12, 3.992e-10, 1.957e-09, 2.08e-09, 2.321e-09, 2.214e-09, 2.307e-09,
          1.858e-08, 3.439e-08, 3.132e-08, 6.877e-08]
        spread: [0.047, 0.036, 0.35, 0.031, 0.043, 0.26, 0.018, 0.071, 0.4, 0.099, 0.093,
          0.94]
      thread_first_touch_bytes_per_s: {measured: 1.477e+09, spread: 0.11}
      first_touch_bytes_per_s: {measured: 2.494e+09, spread: 0.2}
    atomics:
      i32_per_s_by_addresses:
        at: [1, 8, 64, 512, 4096, 32768, 262144, 2097152]
        measured: [2.178e+08, 1.578e+08, 1.029e+08, 1.676e+08, 2.279e+08, 2.561e+08, 4.242e+08,
          2.347e+08]
        spread: [0.075, 0.17, 0.18, 0.35, 0.34, 0.32, 0.27, 0.13]
      f64_per_s_by_addresses:
        at: [1, 8, 64, 512, 4096, 32768, 262144, 2097152]
        measured: [5.625e+07, 8.364e+07, 8.275e+07, 1.838e+08, 1.722e+08, 2.089e+08, 2.054e+08,
          8.558e+07]
        spread: [0.042, 0.12, 0.2, 0.19, 0.065, 0.051, 0.063, 0.22]
      thread_i32_per_s: {measured: 4.461e+08, spread: 0.059}
      thread_f64_per_s: {measured: 2.154e+08, spread: 0.0076}
    openmp:
      fork_join_s_by_threads:
        at: [1, 2]
        measured: [3.862e-07, 5.415e-07]
        spread: [0.11, 0.13]
      barrier_s_by_threads:
        at: [1, 2]
        measured: [2.65e-07, 2.833e-07]
        spread: [0.12, 0.015]
      reduction_s_by_threads:
        at: [1, 2]
        measured: [3.756e-07, 6.506e-07]
        spread: [0.17, 0.11]
      dynamic_chunk_s_by_threads:
        at: [1, 2]
        measured: [2.816e-09, 6.598e-09]
        spread: [0.19, 0.082]
      critical_s_by_threads:
        at: [1, 2]
        measured: [4.873e-09, 1.801e-08]
        spread: [0.067, 0.15]
    core:
      branch_miss_s: {measured: 6.562e-09, spread: 0.063}
      branch_s_by_percent_taken:
        at: [0, 25, 50]
        measured: [1.001e-09, 2.592e-09, 4.344e-09]
        spread: [0.11, 0.063, 0.063]
      issues_per_s_by_threads:
        at: [1, 2]
        measured: [2.123e+10, 2.124e+10]
        spread: [0.056, 0.18]
      loads_per_s_by_threads:
        at: [1, 2]
        measured: [7.388e+09, 7.388e+09]
        spread: [0.076, 0.33]
      stores_per_s_by_threads:
        at: [1, 2]
        measured: [3.694e+09, 3.694e+09]
        spread: [0.0092, 0.47]
      store_forward_s: {measured: 2.436e-09, spread: 0.0027}
      multiply_latency_s: {measured: 8.122e-10, spread: 0.0017}
      step_s_by_chain_length:
        at: [8, 16, 32, 64, 128, 256, 512, 1024]
        measured: [3.437e-10, 3.096e-10, 3.75e-10, 4.872e-10, 5.354e-10, 6.889e-10, 7.56e-10,
          7.825e-10]
        spread: [0.25, 0.26, 0.21, 0.087, 0.14, 0.053, 0.027, 0.014]
    fma_per_s_by_threads:
      at: [1, 2]
      measured: [2.955e+10, 5.909e+10]
      spread: [0.0069, 0.018]
    vector_128:
      f32:
        fma:
          rate_per_s: {measured: 5.902e+10, spread: 0.6}
          thread_rate_per_s: {measured: 2.935e+10, spread: 0.29}
        add:
          rate_per_s: {measured: 4.226e+10, spread: 0.35}
          thread_rate_per_s: {measured: 2.955e+10, spread: 0.14}
        divide:
          rate_per_s: {measured: 8.775e+09, spread: 0.27}
          thread_rate_per_s: {measured: 4.732e+09, spread: 0.045}
        sqrt:
          rate_per_s: {measured: 5.666e+09, spread: 0.29}
          thread_rate_per_s: {measured: 2.95e+09, spread: 0.021}
      f64:
        fma:
          rate_per_s: {measured: 2.937e+10, spread: 0.031}
          thread_rate_per_s: {measured: 1.478e+10, spread: 0.009}
        add:
          rate_per_s: {measured: 2.932e+10, spread: 0.031}
          thread_rate_per_s: {measured: 1.458e+10, spread: 0.0065}
        divide:
          rate_per_s: {measured: 2.955e+09, spread: 0.049}
          thread_rate_per_s: {measured: 1.626e+09, spread: 0.0028}
        sqrt:
          rate_per_s: {measured: 1.631e+09, spread: 0.014}
          thread_rate_per_s: {measured: 8.222e+08, spread: 0.038}
    vector_256:
      f32:
        fma:
          rate_per_s: {measured: 1.176e+11, spread: 0.6}
          thread_rate_per_s: {measured: 5.911e+10, spread: 0.3}
        add:
          rate_per_s: {measured: 1.155e+11, spread: 0.14}
          thread_rate_per_s: {measured: 5.814e+10, spread: 0.14}
        divide:
          rate_per_s: {measured: 1.905e+10, spread: 0.045}
          thread_rate_per_s: {measured: 9.594e+09, spread: 0.047}
        sqrt:
          rate_per_s: {measured: 1.152e+10, spread: 0.021}
          thread_rate_per_s: {measured: 5.847e+09, spread: 0.021}
      f64:
        fma:
          rate_per_s: {measured: 5.838e+10, spread: 0.028}
          thread_rate_per_s: {measured: 2.955e+10, spread: 0.0026}
        add:
          rate_per_s: {measured: 5.493e+10, spread: 0.25}
          thread_rate_per_s: {measured: 2.926e+10, spread: 0.0054}
        divide:
          rate_per_s: {measured: 5.883e+09, spread: 0.25}
          thread_rate_per_s: {measured: 3.28e+09, spread: 0.025}
        sqrt:
          rate_per_s: {measured: 3.28e+09, spread: 0.23}
          thread_rate_per_s: {measured: 1.645e+09, spread: 0.036}
    vector_512:
      f32:
        fma:
          rate_per_s: {measured: 1.182e+11, spread: 0.016}
          thread_rate_per_s: {measured: 5.91e+10, spread: 0.0097}
        add:
          rate_per_s: {measured: 1.141e+11, spread: 0.017}
          thread_rate_per_s: {measured: 5.909e+10, spread: 0.02}
        divide:
          rate_per_s: {measured: 1.956e+10, spread: 0.0047}
          thread_rate_per_s: {measured: 9.785e+09, spread: 0.0036}
        sqrt:
          rate_per_s: {measured: 1.181e+10, spread: 0.0013}
          thread_rate_per_s: {measured: 5.876e+09, spread: 0.0016}
      f64:
        fma:
          rate_per_s: {measured: 5.909e+10, spread: 0.018}
          thread_rate_per_s: {measured: 2.955e+10, spread: 0.0069}
        add:
          rate_per_s: {measured: 5.699e+10, spread: 0.25}
          thread_rate_per_s: {measured: 2.94e+10, spread: 0.013}
        divide:
          rate_per_s: {measured: 6.564e+09, spread: 0.25}
          thread_rate_per_s: {measured: 3.282e+09, spread: 0.0012}
        sqrt:
          rate_per_s: {measured: 3.589e+09, spread: 0.26}
          thread_rate_per_s: {measured: 1.847e+09, spread: 0.0044}
    f32:
      add:
        rate_per_s: {measured: 1.064e+10, spread: 0.34}
        thread_rate_per_s: {measured: 7.098e+09, spread: 0.13}
        latency_s: {measured: 8.255e-10, spread: 0.0041}
      fma:
        rate_per_s: {measured: 1.444e+10, spread: 0.56}
        thread_rate_per_s: {measured: 7.388e+09, spread: 0.0099}
        latency_s: {measured: 1.077e-09, spread: 2.2e-05}
      min:
        rate_per_s: {specified: 1.415e+10, note: default}
        thread_rate_per_s: {specified: 7.098e+09, note: default}
        latency_s: {specified: 8.255e-10, note: default}
      convert:
        rate_per_s: {measured: 5.378e+09, spread: 0.032}
        thread_rate_per_s: {measured: 2.744e+09, spread: 0.02}
        latency_s: {measured: 1.618e-09, spread: 0.0037}
      divide:
        rate_per_s: {measured: 2.191e+09, spread: 0.27}
        thread_rate_per_s: {measured: 1.175e+09, spread: 0.036}
        latency_s: {measured: 2.91e-09, spread: 0.031}
      reciprocal:
        rate_per_s: {specified: 2.343e+09, note: default}
        thread_rate_per_s: {specified: 1.175e+09, note: default}
        latency_s: {specified: 2.91e-09, note: default}
      sqrt:
        rate_per_s: {measured: 1.417e+09, spread: 0.24}
        thread_rate_per_s: {measured: 7.216e+08, spread: 0.017}
        latency_s: {measured: 4.004e-09, spread: 0.019}
      exp:
        rate_per_s: {measured: 5.725e+08, spread: 0.26}
        thread_rate_per_s: {measured: 3.119e+08, spread: 0.51}
        latency_s: {measured: 7.896e-09, spread: 0.076}
      log:
        rate_per_s: {measured: 4.906e+08, spread: 0.21}
        thread_rate_per_s: {measured: 2.816e+08, spread: 0.55}
        latency_s: {measured: 9.462e-09, spread: 0.05}
      sin:
        rate_per_s: {measured: 4.701e+08, spread: 0.26}
        thread_rate_per_s: {measured: 2.621e+08, spread: 0.57}
        latency_s: {measured: 1.155e-08, spread: 0.071}
      cos:
        rate_per_s: {measured: 5.172e+08, spread: 0.27}
        thread_rate_per_s: {measured: 3.178e+08, spread: 0.29}
        latency_s: {measured: 1.121e-08, spread: 0.012}
      pow:
        rate_per_s: {measured: 2.929e+08, spread: 0.23}
        thread_rate_per_s: {measured: 2.407e+08, spread: 0.17}
        latency_s: {measured: 1.623e-08, spread: 0.032}
      tanh:
        rate_per_s: {measured: 8.631e+07, spread: 0.11}
        thread_rate_per_s: {measured: 5.375e+07, spread: 0.33}
        latency_s: {measured: 3.646e-08, spread: 0.03}
      erfc:
        rate_per_s: {measured: 3.619e+08, spread: 0.12}
        thread_rate_per_s: {measured: 1.848e+08, spread: 0.29}
        latency_s: {measured: 1.416e-08, spread: 0.0044}
    f64:
      add:
        rate_per_s: {measured: 1.422e+10, spread: 0.034}
        thread_rate_per_s: {measured: 7.369e+09, spread: 0.0039}
        latency_s: {measured: 8.122e-10, spread: 0.035}
      fma:
        rate_per_s: {measured: 1.473e+10, spread: 0.026}
        thread_rate_per_s: {measured: 7.388e+09, spread: 0.032}
        latency_s: {measured: 1.082e-09, spread: 0.0055}
      min:
        rate_per_s: {specified: 1.469e+10, note: default}
        thread_rate_per_s: {specified: 7.369e+09, note: default}
        latency_s: {specified: 8.122e-10, note: default}
      convert:
        rate_per_s: {measured: 5.2e+09, spread: 0.25}
        thread_rate_per_s: {measured: 2.742e+09, spread: 0.039}
        latency_s: {measured: 1.638e-09, spread: 0.0043}
      divide:
        rate_per_s: {measured: 1.486e+09, spread: 0.034}
        thread_rate_per_s: {measured: 8.159e+08, spread: 0.0062}
        latency_s: {measured: 3.526e-09, spread: 0.0085}
      reciprocal:
        rate_per_s: {specified: 1.627e+09, note: default}
        thread_rate_per_s: {specified: 8.159e+08, note: default}
        latency_s: {specified: 3.526e-09, note: default}
      sqrt:
        rate_per_s: {measured: 8.302e+08, spread: 0.011}
        thread_rate_per_s: {measured: 4.116e+08, spread: 0.036}
        latency_s: {measured: 5.564e-09, spread: 0.022}
      exp:
        rate_per_s: {measured: 3.149e+08, spread: 0.095}
        thread_rate_per_s: {measured: 1.857e+08, spread: 0.22}
        latency_s: {measured: 9.0e-09, spread: 0.012}
      log:
        rate_per_s: {measured: 3.461e+08, spread: 0.058}
        thread_rate_per_s: {measured: 2.327e+08, spread: 0.27}
        latency_s: {measured: 1.228e-08, spread: 0.014}
      sin:
        rate_per_s: {measured: 2.171e+08, spread: 0.039}
        thread_rate_per_s: {measured: 1.143e+08, spread: 0.051}
        latency_s: {measured: 1.237e-08, spread: 0.017}
      cos:
        rate_per_s: {measured: 1.756e+08, spread: 0.054}
        thread_rate_per_s: {measured: 1.085e+08, spread: 0.11}
        latency_s: {measured: 1.367e-08, spread: 0.0044}
      pow:
        rate_per_s: {measured: 1.228e+08, spread: 0.079}
        thread_rate_per_s: {measured: 6.338e+07, spread: 0.28}
        latency_s: {measured: 2.449e-08, spread: 0.002}
      tanh:
        rate_per_s: {measured: 1.175e+08, spread: 0.027}
        thread_rate_per_s: {measured: 8.618e+07, spread: 0.25}
        latency_s: {measured: 3.271e-08, spread: 0.0037}
      erfc:
        rate_per_s: {measured: 3.607e+08, spread: 0.15}
        thread_rate_per_s: {measured: 2.505e+08, spread: 0.23}
        latency_s: {measured: 1.138e-08, spread: 0.0032}
    integer:
      simple:
        rate_per_s: {measured: 1.075e+10, spread: 0.08}
        thread_rate_per_s: {measured: 1.042e+10, spread: 0.21}
        latency_s: {measured: 2.736e-10, spread: 0.018}
      multiply:
        rate_per_s: {measured: 5.863e+09, spread: 0.24}
        thread_rate_per_s: {measured: 3.693e+09, spread: 0.049}
        latency_s: {measured: 1.081e-09, spread: 0.0023}
      divide:
        rate_per_s: {measured: 1.227e+09, spread: 0.25}
        thread_rate_per_s: {measured: 6.157e+08, spread: 1.7e-05}
        latency_s: {measured: 2.967e-09, spread: 0.0057}
      multiply_64:
        rate_per_s: {measured: 6.932e+09, spread: 0.26}
        thread_rate_per_s: {measured: 3.693e+09, spread: 5.8e-05}
        latency_s: {measured: 1.081e-09, spread: 0.0034}
      divide_64:
        rate_per_s: {measured: 1.053e+09, spread: 0.25}
        thread_rate_per_s: {measured: 5.278e+08, spread: 1.3e-05}
        latency_s: {measured: 2.968e-09, spread: 5.8e-05}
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
