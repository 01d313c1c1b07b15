# A roofcast machine profile, in seconds, bytes, hertz and watts. A bare number is specified.
# A spread is the interquartile range over the median of the repeats.
# CPU bandwidths count the bytes that code names, without write-allocate traffic.
schema: 1
name: epyc-genoa-2core
description: Two virtual Zen 4 cores of a shared AMD EPYC server; measured
devices:
  cpu:
    model: AMD EPYC
    fingerprint:
      vendor: AuthenticAMD
      architecture: x86_64
      isa: avx512
      compiler: gcc 12.2.0
      libm: glibc 2.36
    peak_flops_f32: {measured: 2.355e+11, spread: 0.18}
    peak_flops_f64: {measured: 1.182e+11, spread: 0.16}
    memory_read_bytes_per_s: {measured: 4.148e+10, spread: 0.31}
    topology:
      threads: 2
      cores: 2
      sockets: 1
      numa_nodes: 1
      vector_bits: 512
      line_bytes: 64
      page_bytes: 4096
    clock_hz: {measured: 3.672e+09, spread: 0.0068}
    all_threads_clock_hz: {measured: 3.622e+09, spread: 0.028}
    l1:
      capacity_bytes: 32768
      usable_bytes: {measured: 32768}
      total_capacity_bytes: 65536
      total_usable_bytes: {measured: 65536}
      ways: 8
      latency_s: {measured: 1.186e-09, spread: 0.14}
      thread_bytes_per_s:
        read: {measured: 2.289e+11, spread: 0.28}
        write: {measured: 1.174e+11, spread: 0.17}
        copy: {measured: 2.364e+11, spread: 0.18}
        triad: {measured: 3.32e+11, spread: 0.36}
        update: {measured: 2.363e+11, spread: 0.23}
      bytes_per_s:
        read: {measured: 3.931e+11, spread: 0.064}
        write: {measured: 2.147e+11, spread: 0.1}
        copy: {measured: 4.463e+11, spread: 0.16}
        triad: {measured: 5.062e+11, spread: 0.18}
        update: {measured: 3.904e+11, spread: 0.12}
    l2:
      capacity_bytes: 1048576
      usable_bytes: {measured: 473585}
      total_capacity_bytes: 2097152
      total_usable_bytes: {measured: 1302559}
      ways: 8
      latency_s: {measured: 3.978e-09, spread: 0.048}
      thread_bytes_per_s:
        read: {measured: 1.182e+11, spread: 0.096}
        write: {measured: 1.146e+11, spread: 0.11}
        copy: {measured: 1.162e+11, spread: 0.2}
        triad: {measured: 1.176e+11, spread: 0.19}
        update: {measured: 2.355e+11, spread: 0.32}
      bytes_per_s:
        read: {measured: 2.154e+11, spread: 0.1}
        write: {measured: 1.891e+11, spread: 0.13}
        copy: {measured: 2.247e+11, spread: 0.074}
        triad: {measured: 2.121e+11, spread: 0.16}
        update: {measured: 3.235e+11, spread: 0.18}
    l3:
      capacity_bytes: 33554432
      usable_bytes: {measured: 16976124}
      total_capacity_bytes: 33554432
      total_usable_bytes: {measured: 31988135}
      ways: 16
      latency_s: {measured: 1.214e-08, spread: 0.18}
      thread_bytes_per_s:
        read: {measured: 9.794e+10, spread: 0.11}
        write: {measured: 9.807e+10, spread: 0.16}
        copy: {measured: 9.822e+10, spread: 0.15}
        triad: {measured: 9.137e+10, spread: 0.11}
        update: {measured: 1.987e+11, spread: 0.34}
      bytes_per_s:
        read: {measured: 1.83e+11, spread: 0.12}
        write: {measured: 1.718e+11, spread: 0.15}
        copy: {measured: 1.726e+11, spread: 0.12}
        triad: {measured: 1.676e+11, spread: 0.16}
        update: {measured: 2.92e+11, spread: 0.16}
    memory:
      capacity_bytes: 25273536512
      latency_s: {measured: 1.814e-07, spread: 0.12}
      thread_bytes_per_s:
        read: {measured: 2.383e+10, spread: 0.11}
        write: {measured: 1.988e+10, spread: 0.18}
        copy: {measured: 2.219e+10, spread: 0.13}
        triad: {measured: 2.445e+10, spread: 0.31}
        update: {measured: 4.292e+10, spread: 0.16}
        write_nt: {measured: 2.652e+10, spread: 0.11}
        copy_nt: {measured: 3.081e+10, spread: 0.083}
        triad_nt: {measured: 3.077e+10, spread: 0.12}
      bytes_per_s:
        write: {measured: 3.075e+10, spread: 0.18}
        copy: {measured: 3.078e+10, spread: 0.35}
        triad: {measured: 3.011e+10, spread: 0.19}
        update: {measured: 6.573e+10, spread: 0.43}
        write_nt: {measured: 4.275e+10, spread: 0.7}
        copy_nt: {measured: 5.202e+10, spread: 0.27}
        triad_nt: {measured: 5.26e+10, spread: 0.34}
    bytes_per_s_by_bytes:
      read:
      - threads: 1
        at: [16384, 24576, 32768, 49152, 65536, 98304, 131072, 196608, 262144, 393216, 524288,
          786432, 1048576, 1572864, 2097152, 3145728, 4194304, 6291456, 8388608, 12582912,
          16777216, 25165824, 33554432, 50331648, 67108864, 268435456, 1073741824]
        measured: [2.364e+11, 2.213e+11, 2.089e+11, 1.218e+11, 1.183e+11, 1.181e+11, 1.182e+11,
          1.181e+11, 1.182e+11, 1.18e+11, 1.03e+11, 1.002e+11, 9.306e+10, 9.052e+10, 9.888e+10,
          9.917e+10, 1.001e+11, 9.701e+10, 9.956e+10, 7.488e+10, 4.953e+10, 2.48e+10, 1.941e+10,
          1.748e+10, 1.917e+10, 2.138e+10, 2.628e+10]
        spread: [0.3, 0.25, 0.089, 0.033, 0.096, 0.12, 0.026, 0.17, 0.04, 0.11, 0.11, 0.095,
          0.11, 0.035, 0.16, 0.083, 0.11, 0.12, 0.13, 0.16, 0.29, 0.2, 0.12, 0.11, 0.092,
          0.074, 0.15]
      - threads: 2
        at: [32768, 49152, 65536, 98304, 131072, 196608, 262144, 393216, 524288, 786432, 1048576,
          1572864, 2097152, 3145728, 4194304, 6291456, 8388608, 12582912, 16777216, 25165824,
          33554432, 50331648, 67108864, 268435456, 1073741824]
        measured: [3.887e+11, 3.975e+11, 3.916e+11, 2.242e+11, 2.192e+11, 2.063e+11, 2.131e+11,
          2.122e+11, 2.223e+11, 2.178e+11, 2.064e+11, 1.896e+11, 1.86e+11, 1.789e+11, 1.767e+11,
          1.901e+11, 1.838e+11, 1.821e+11, 1.874e+11, 1.2e+11, 8.173e+10, 3.946e+10, 3.553e+10,
          3.506e+10, 4.79e+10]
        spread: [0.08, 0.048, 0.23, 0.16, 0.21, 0.14, 0.08, 0.032, 0.11, 0.092, 0.2, 0.17,
          0.18, 0.13, 0.1, 0.14, 0.11, 0.078, 0.37, 0.47, 0.81, 0.16, 0.17, 0.31, 0.3]
      write:
      - threads: 1
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 268435456, 1073741824]
        measured: [1.174e+11, 1.182e+11, 1.152e+11, 1.146e+11, 1.144e+11, 1.075e+11, 9.646e+10,
          9.968e+10, 1.008e+11, 8.338e+10, 4.646e+10, 1.89e+10, 1.755e+10, 2.021e+10, 1.956e+10]
        spread: [0.17, 0.14, 0.039, 0.29, 0.11, 0.15, 0.25, 0.14, 0.17, 0.087, 0.78, 0.095,
          0.14, 0.21, 0.14]
      - threads: 2
        at: [32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608, 16777216,
          33554432, 67108864, 268435456, 1073741824]
        measured: [2.147e+11, 2.034e+11, 1.809e+11, 1.926e+11, 1.891e+11, 1.778e+11, 1.603e+11,
          1.718e+11, 1.722e+11, 1.369e+11, 4.173e+10, 2.847e+10, 2.846e+10, 3.303e+10]
        spread: [0.1, 0.11, 0.13, 0.075, 0.18, 0.15, 0.15, 0.15, 0.11, 0.36, 0.2, 0.33, 0.13,
          0.24]
      copy:
      - threads: 1
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 268435456, 1073741824]
        measured: [2.364e+11, 2.364e+11, 1.182e+11, 1.162e+11, 1.159e+11, 1.078e+11, 9.821e+10,
          9.822e+10, 9.794e+10, 9.906e+10, 6.759e+10, 2.154e+10, 2.374e+10, 2.277e+10, 2.161e+10]
        spread: [0.18, 0.5, 0.14, 0.2, 0.31, 0.14, 0.16, 0.14, 0.18, 0.15, 0.64, 0.24, 0.091,
          0.12, 0.14]
      - threads: 2
        at: [32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608, 16777216,
          33554432, 67108864, 268435456, 1073741824]
        measured: [4.463e+11, 4.716e+11, 2.239e+11, 2.252e+11, 2.247e+11, 2.178e+11, 1.881e+11,
          1.726e+11, 1.748e+11, 1.502e+11, 7.161e+10, 5.121e+10, 3.538e+10, 2.617e+10]
        spread: [0.16, 0.18, 0.14, 0.074, 0.072, 0.12, 0.094, 0.12, 0.092, 0.19, 0.38, 0.072,
          0.49, 0.22]
      triad:
      - threads: 1
        at: [16384, 24576, 32768, 49152, 65536, 98304, 131072, 196608, 262144, 393216, 524288,
          786432, 1048576, 1572864, 2097152, 3145728, 4194304, 6291456, 8388608, 12582912,
          16777216, 25165824, 33554432, 50331648, 67108864, 268435456, 1073741824]
        measured: [3.339e+11, 3.302e+11, 2.77e+11, 1.17e+11, 1.18e+11, 1.176e+11, 1.182e+11,
          1.082e+11, 1.111e+11, 1.073e+11, 1.033e+11, 1.026e+11, 9.324e+10, 9.909e+10, 9.286e+10,
          8.987e+10, 8.939e+10, 9.771e+10, 8.958e+10, 6.96e+10, 3.268e+10, 2.193e+10, 2.108e+10,
          2.034e+10, 2.415e+10, 2.449e+10, 2.44e+10]
        spread: [0.35, 0.36, 0.34, 0.13, 0.3, 0.13, 0.26, 0.056, 0.19, 0.11, 0.11, 0.075,
          0.11, 0.12, 0.12, 0.12, 0.046, 0.087, 0.077, 0.14, 0.53, 0.33, 0.25, 0.078, 0.17,
          0.42, 0.21]
      - threads: 2
        at: [32768, 49152, 65536, 98304, 131072, 196608, 262144, 393216, 524288, 786432, 1048576,
          1572864, 2097152, 3145728, 4194304, 6291456, 8388608, 12582912, 16777216, 25165824,
          33554432, 50331648, 67108864, 268435456, 1073741824]
        measured: [4.868e+11, 5.257e+11, 3.469e+11, 2.021e+11, 2.01e+11, 2.049e+11, 2.176e+11,
          2.125e+11, 2.117e+11, 2.134e+11, 1.902e+11, 1.777e+11, 1.688e+11, 1.682e+11, 1.8e+11,
          1.674e+11, 1.679e+11, 1.635e+11, 1.471e+11, 8.523e+10, 4.39e+10, 3.42e+10, 3.238e+10,
          2.836e+10, 3.186e+10]
        spread: [0.21, 0.14, 0.13, 0.087, 0.16, 0.16, 0.22, 0.15, 0.028, 0.22, 0.29, 0.3,
          0.35, 0.28, 0.22, 0.059, 0.09, 0.039, 0.41, 0.51, 0.29, 0.25, 0.13, 0.2, 0.18]
      update:
      - threads: 1
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 268435456, 1073741824]
        measured: [2.363e+11, 2.364e+11, 2.357e+11, 2.355e+11, 2.354e+11, 2.177e+11, 1.853e+11,
          1.982e+11, 1.991e+11, 1.992e+11, 8.922e+10, 4.356e+10, 4.013e+10, 4.272e+10, 4.313e+10]
        spread: [0.23, 0.19, 0.21, 0.32, 0.49, 0.28, 0.19, 0.43, 0.25, 0.53, 0.57, 0.15, 0.22,
          0.16, 0.16]
      - threads: 2
        at: [32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608, 16777216,
          33554432, 67108864, 268435456, 1073741824]
        measured: [3.904e+11, 3.365e+11, 3.265e+11, 3.235e+11, 3.194e+11, 2.951e+11, 2.736e+11,
          2.824e+11, 2.92e+11, 3.059e+11, 1.572e+11, 8.383e+10, 6.559e+10, 6.587e+10]
        spread: [0.12, 0.14, 0.18, 0.25, 0.18, 0.084, 0.22, 0.16, 0.12, 0.22, 0.26, 0.34,
          0.49, 0.36]
      write_nt:
      - threads: 1
        at: [1073741824]
        measured: [2.652e+10]
        spread: [0.11]
      - threads: 2
        at: [1073741824]
        measured: [4.275e+10]
        spread: [0.7]
      copy_nt:
      - threads: 1
        at: [1073741824]
        measured: [3.081e+10]
        spread: [0.083]
      - threads: 2
        at: [1073741824]
        measured: [5.202e+10]
        spread: [0.27]
      triad_nt:
      - threads: 1
        at: [1073741824]
        measured: [3.077e+10]
        spread: [0.12]
      - threads: 2
        at: [1073741824]
        measured: [5.26e+10]
        spread: [0.34]
    typical:
      cache_share_by_threads:
        at: [1, 2]
        measured: [0.8471, 0.8708]
        spread: [0.26, 0.21]
      memory_share_by_threads:
        at: [1, 2]
        measured: [0.8428, 0.6733]
        spread: [0.2, 0.38]
    access:
      latency_s_by_bytes:
        at: [16384, 24576, 32768, 49152, 65536, 98304, 131072, 196608, 262144, 393216, 524288,
          786432, 1048576, 1572864, 2097152, 3145728, 4194304, 6291456, 8388608, 12582912,
          16777216, 25165824, 33554432, 50331648, 67108864, 268435456, 1073741824]
        measured: [1.163e-09, 1.439e-09, 2.289e-09, 3.898e-09, 3.969e-09, 3.922e-09, 3.99e-09,
          4.07e-09, 4.249e-09, 5.246e-09, 6.543e-09, 9.487e-09, 1.23e-08, 1.544e-08, 1.512e-08,
          4.92e-08, 1.324e-07, 1.523e-07, 1.723e-07, 1.715e-07, 1.795e-07, 1.979e-07, 2.154e-07,
          2.347e-07, 2.51e-07, 3.025e-07, 4.229e-07]
        spread: [0.022, 0.23, 0.38, 0.045, 0.05, 0.045, 0.043, 0.052, 0.052, 0.11, 0.17, 0.22,
          0.26, 4.6, 0.1, 1.6, 0.74, 0.37, 0.16, 0.13, 0.094, 0.0092, 0.068, 0.15, 0.15, 0.12,
          0.076]
      huge_page_latency_s_by_bytes:
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 268435456]
        measured: [1.186e-09, 2.064e-09, 3.822e-09, 3.978e-09, 4.236e-09, 5.504e-09, 9.949e-09,
          1.434e-08, 1.353e-07, 1.479e-07, 1.522e-07, 1.569e-07, 1.673e-07, 1.955e-07]
        spread: [0.14, 0.74, 0.047, 0.048, 0.092, 0.052, 0.31, 0.06, 0.6, 0.073, 0.11, 0.051,
          0.041, 0.2]
      random_reads_per_s_by_bytes:
      - threads: 1
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 268435456, 1073741824]
        measured: [8.943e+08, 8.989e+08, 8.749e+08, 8.624e+08, 8.618e+08, 7.558e+08, 6.182e+08,
          5.219e+08, 4.333e+08, 9.62e+07, 7.17e+07, 6.964e+07, 5.954e+07, 5.062e+07, 3.882e+07]
        spread: [0.077, 0.044, 0.079, 0.1, 0.086, 0.19, 0.12, 0.054, 0.21, 0.23, 0.23, 0.13,
          0.18, 0.069, 0.38]
      - threads: 2
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 268435456, 1073741824]
        measured: [1.782e+09, 1.773e+09, 1.722e+09, 1.716e+09, 1.702e+09, 1.459e+09, 1.233e+09,
          9.613e+08, 9.104e+08, 3.0e+08, 1.379e+08, 1.198e+08, 1.106e+08, 9.185e+07, 3.598e+07]
        spread: [0.044, 0.079, 0.035, 0.047, 0.038, 0.06, 0.084, 0.065, 0.14, 0.47, 0.082,
          0.11, 0.15, 0.36, 1.5]
      random_updates_per_s_by_bytes:
      - threads: 1
        at: [16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608,
          16777216, 33554432, 67108864, 268435456, 1073741824]
        measured: [6.801e+08, 6.571e+08, 6.571e+08, 6.754e+08, 6.56e+08, 5.634e+08, 4.684e+08,
          3.9e+08, 2.891e+08, 6.849e+07, 4.836e+07, 4.623e+07, 4.491e+07, 3.573e+07, 2.205e+07]
        spread: [0.12, 0.12, 0.052, 0.065, 0.078, 0.14, 0.13, 0.064, 0.43, 0.24, 0.11, 0.13,
          0.1, 0.082, 0.73]
      column_reads_per_s_by_bytes:
      - threads: 1
        at: [2048, 4096, 8192, 16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152,
          4194304, 8388608]
        measured: [4.63e+09, 4.463e+09, 2.275e+09, 2.287e+09, 2.287e+09, 1.599e+09, 1.535e+09,
          2.145e+08, 1.437e+08, 1.437e+08, 1.573e+08, 1.413e+08, 1.004e+08]
        spread: [0.15, 0.15, 0.032, 0.029, 0.13, 0.11, 0.099, 0.031, 0.067, 0.027, 0.065,
          0.46, 0.68]
    pages:
      tlb_reach_bytes: {measured: 9452197}
      tlb_miss_s: {measured: 2.425e-07, spread: 0.41}
      tlb_extra_s_by_bytes:
        at: [65536, 131072, 262144, 524288, 1048576, 2097152, 4194304, 8388608, 16777216,
          33554432, 67108864, 134217728]
        measured: [0, 0, 6.513e-11, 2.007e-09, 2.315e-09, 2.529e-09, 2.234e-09, 2.497e-09,
          2.916e-08, 3.608e-08, 2.156e-07, 2.695e-07]
        spread: [0.022, 0.037, 0.059, 0.03, 0.057, 0.32, 0.039, 0.066, 0.15, 0.26, 0.62, 0.21]
      thread_first_touch_bytes_per_s: {measured: 1.381e+09, spread: 0.13}
      first_touch_bytes_per_s: {measured: 2.541e+09, spread: 0.042}
    atomics:
      i32_per_s_by_addresses:
        at: [1, 8, 64, 512, 4096, 32768, 262144, 2097152, 16777216]
        measured: [2.475e+08, 2.075e+08, 1.347e+08, 1.799e+08, 3.026e+08, 2.956e+08, 4.446e+08,
          1.519e+08, 9.922e+07]
        spread: [0.18, 0.26, 0.52, 0.51, 0.63, 0.7, 0.4, 0.25, 0.14]
      f64_per_s_by_addresses:
        at: [1, 8, 64, 512, 4096, 32768, 262144, 2097152, 16777216]
        measured: [6.564e+07, 1.372e+08, 8.181e+07, 1.367e+08, 1.646e+08, 2.199e+08, 2.451e+08,
          5.857e+07, 4.179e+07]
        spread: [0.46, 0.57, 0.51, 1.1, 1.1, 0.76, 0.83, 0.25, 0.26]
      thread_i32_per_s: {measured: 4.308e+08, spread: 0.043}
      thread_f64_per_s: {measured: 2.132e+08, spread: 0.014}
    openmp:
      fork_join_s_by_threads:
        at: [1, 2]
        measured: [3.755e-07, 6.365e-07]
        spread: [0.14, 1.5]
      barrier_s_by_threads:
        at: [1, 2]
        measured: [2.602e-07, 2.955e-07]
        spread: [0.067, 0.92]
      reduction_s_by_threads:
        at: [1, 2]
        measured: [3.801e-07, 6.827e-07]
        spread: [0.21, 1.4]
      dynamic_chunk_s_by_threads:
        at: [1, 2]
        measured: [3.55e-09, 6.388e-09]
        spread: [0.26, 0.15]
      critical_s_by_threads:
        at: [1, 2]
        measured: [4.84e-09, 2.069e-08]
        spread: [0.045, 0.21]
    core:
      branch_miss_s: {measured: 6.294e-09, spread: 0.056}
      branch_s_by_percent_taken:
        at: [0, 25, 50]
        measured: [9.168e-10, 2.488e-09, 4.067e-09]
        spread: [0.13, 0.056, 0.043]
      issues_per_s_by_threads:
        at: [1, 2]
        measured: [1.261e+10, 2.487e+10]
        spread: [0.24, 0.24]
      loads_per_s_by_threads:
        at: [1, 2]
        measured: [5.426e+09, 1.181e+10]
        spread: [0.14, 0.21]
      stores_per_s_by_threads:
        at: [1, 2]
        measured: [3.478e+09, 7.04e+09]
        spread: [0.12, 0.068]
      store_forward_s: {measured: 2.48e-09, spread: 0.009}
      multiply_latency_s: {measured: 8.121e-10, spread: 2.0e-06}
      step_s_by_chain_length:
        at: [8, 16, 32, 64, 128, 256, 512, 1024]
        measured: [6.304e-10, 5.598e-10, 5.606e-10, 5.945e-10, 6.938e-10, 7.594e-10, 8.221e-10,
          8.176e-10]
        spread: [0.13, 0.1, 0.22, 0.13, 0.11, 0.065, 0.047, 0.036]
    fma_per_s_by_threads:
      at: [1, 2]
      measured: [2.955e+10, 5.911e+10]
      spread: [0.15, 0.16]
    vector_128:
      f32:
        fma:
          rate_per_s: {measured: 5.876e+10, spread: 0.26}
          thread_rate_per_s: {measured: 2.944e+10, spread: 0.31}
        add:
          rate_per_s: {measured: 5.637e+10, spread: 0.12}
          thread_rate_per_s: {measured: 2.698e+10, spread: 0.15}
        divide:
          rate_per_s: {measured: 9.331e+09, spread: 0.023}
          thread_rate_per_s: {measured: 4.776e+09, spread: 0.039}
        sqrt:
          rate_per_s: {measured: 5.731e+09, spread: 0.034}
          thread_rate_per_s: {measured: 2.922e+09, spread: 0.025}
      f64:
        fma:
          rate_per_s: {measured: 2.852e+10, spread: 0.24}
          thread_rate_per_s: {measured: 1.468e+10, spread: 0.17}
        add:
          rate_per_s: {measured: 2.545e+10, spread: 0.28}
          thread_rate_per_s: {measured: 1.252e+10, spread: 0.2}
        divide:
          rate_per_s: {measured: 3.027e+09, spread: 0.022}
          thread_rate_per_s: {measured: 1.524e+09, spread: 0.023}
        sqrt:
          rate_per_s: {measured: 1.638e+09, spread: 0.0064}
          thread_rate_per_s: {measured: 8.219e+08, spread: 0.0072}
    vector_256:
      f32:
        fma:
          rate_per_s: {measured: 1.176e+11, spread: 0.27}
          thread_rate_per_s: {measured: 5.847e+10, spread: 0.38}
        add:
          rate_per_s: {measured: 1.01e+11, spread: 0.23}
          thread_rate_per_s: {measured: 5.449e+10, spread: 0.14}
        divide:
          rate_per_s: {measured: 1.88e+10, spread: 0.054}
          thread_rate_per_s: {measured: 9.581e+09, spread: 0.05}
        sqrt:
          rate_per_s: {measured: 1.149e+10, spread: 0.034}
          thread_rate_per_s: {measured: 5.82e+09, spread: 0.029}
      f64:
        fma:
          rate_per_s: {measured: 5.809e+10, spread: 0.24}
          thread_rate_per_s: {measured: 2.941e+10, spread: 0.31}
        add:
          rate_per_s: {measured: 4.296e+10, spread: 0.21}
          thread_rate_per_s: {measured: 2.319e+10, spread: 0.24}
        divide:
          rate_per_s: {measured: 6.043e+09, spread: 0.046}
          thread_rate_per_s: {measured: 3.043e+09, spread: 0.019}
        sqrt:
          rate_per_s: {measured: 3.269e+09, spread: 0.013}
          thread_rate_per_s: {measured: 1.638e+09, spread: 0.0095}
    vector_512:
      f32:
        fma:
          rate_per_s: {measured: 1.178e+11, spread: 0.18}
          thread_rate_per_s: {measured: 5.908e+10, spread: 0.14}
        add:
          rate_per_s: {measured: 1.123e+11, spread: 0.04}
          thread_rate_per_s: {measured: 5.673e+10, spread: 0.032}
        divide:
          rate_per_s: {measured: 1.917e+10, spread: 0.018}
          thread_rate_per_s: {measured: 9.781e+09, spread: 0.012}
        sqrt:
          rate_per_s: {measured: 1.178e+10, spread: 0.014}
          thread_rate_per_s: {measured: 5.835e+09, spread: 0.012}
      f64:
        fma:
          rate_per_s: {measured: 5.911e+10, spread: 0.16}
          thread_rate_per_s: {measured: 2.955e+10, spread: 0.15}
        add:
          rate_per_s: {measured: 5.297e+10, spread: 0.028}
          thread_rate_per_s: {measured: 2.694e+10, spread: 0.05}
        divide:
          rate_per_s: {measured: 6.463e+09, spread: 0.0063}
          thread_rate_per_s: {measured: 3.252e+09, spread: 0.015}
        sqrt:
          rate_per_s: {measured: 3.667e+09, spread: 0.0064}
          thread_rate_per_s: {measured: 1.839e+09, spread: 0.006}
    f32:
      add:
        rate_per_s: {measured: 1.275e+10, spread: 0.18}
        thread_rate_per_s: {measured: 7.266e+09, spread: 0.068}
        latency_s: {measured: 8.21e-10, spread: 0.017}
      fma:
        rate_per_s: {measured: 1.474e+10, spread: 0.31}
        thread_rate_per_s: {measured: 7.389e+09, spread: 0.077}
        latency_s: {measured: 1.081e-09, spread: 0.01}
      min:
        rate_per_s: {specified: 1.455e+10, note: default}
        thread_rate_per_s: {specified: 7.266e+09, note: default}
        latency_s: {specified: 8.21e-10, note: default}
      convert:
        rate_per_s: {measured: 4.027e+09, spread: 0.29}
        thread_rate_per_s: {measured: 2.259e+09, spread: 0.34}
        latency_s: {measured: 1.642e-09, spread: 0.0076}
      divide:
        rate_per_s: {measured: 2.345e+09, spread: 0.018}
        thread_rate_per_s: {measured: 1.201e+09, spread: 0.024}
        latency_s: {measured: 2.868e-09, spread: 0.0085}
      reciprocal:
        rate_per_s: {specified: 2.405e+09, note: default}
        thread_rate_per_s: {specified: 1.201e+09, note: default}
        latency_s: {specified: 2.868e-09, note: default}
      sqrt:
        rate_per_s: {measured: 1.456e+09, spread: 0.015}
        thread_rate_per_s: {measured: 7.302e+08, spread: 0.017}
        latency_s: {measured: 3.927e-09, spread: 0.0087}
      exp:
        rate_per_s: {measured: 5.414e+08, spread: 0.12}
        thread_rate_per_s: {measured: 3.003e+08, spread: 0.33}
        latency_s: {measured: 8.143e-09, spread: 0.041}
      log:
        rate_per_s: {measured: 4.609e+08, spread: 0.12}
        thread_rate_per_s: {measured: 2.212e+08, spread: 0.3}
        latency_s: {measured: 9.654e-09, spread: 0.023}
      sin:
        rate_per_s: {measured: 3.501e+08, spread: 0.21}
        thread_rate_per_s: {measured: 2.019e+08, spread: 0.26}
        latency_s: {measured: 1.182e-08, spread: 0.013}
      cos:
        rate_per_s: {measured: 4.073e+08, spread: 0.14}
        thread_rate_per_s: {measured: 2.014e+08, spread: 0.18}
        latency_s: {measured: 1.172e-08, spread: 0.038}
      pow:
        rate_per_s: {measured: 2.289e+08, spread: 0.33}
        thread_rate_per_s: {measured: 1.162e+08, spread: 0.37}
        latency_s: {measured: 1.702e-08, spread: 0.045}
      tanh:
        rate_per_s: {measured: 8.768e+07, spread: 0.19}
        thread_rate_per_s: {measured: 4.428e+07, spread: 0.14}
        latency_s: {measured: 3.727e-08, spread: 0.023}
      erfc:
        rate_per_s: {measured: 3.014e+08, spread: 0.19}
        thread_rate_per_s: {measured: 1.508e+08, spread: 0.34}
        latency_s: {measured: 1.481e-08, spread: 0.031}
    f64:
      add:
        rate_per_s: {measured: 1.217e+10, spread: 0.25}
        thread_rate_per_s: {measured: 6.255e+09, spread: 0.21}
        latency_s: {measured: 8.187e-10, spread: 0.014}
      fma:
        rate_per_s: {measured: 1.474e+10, spread: 0.33}
        thread_rate_per_s: {measured: 7.36e+09, spread: 0.22}
        latency_s: {measured: 1.098e-09, spread: 0.017}
      min:
        rate_per_s: {specified: 1.253e+10, note: default}
        thread_rate_per_s: {specified: 6.255e+09, note: default}
        latency_s: {specified: 8.187e-10, note: default}
      convert:
        rate_per_s: {measured: 4.728e+09, spread: 0.26}
        thread_rate_per_s: {measured: 2.613e+09, spread: 0.08}
        latency_s: {measured: 1.629e-09, spread: 0.0063}
      divide:
        rate_per_s: {measured: 1.531e+09, spread: 0.017}
        thread_rate_per_s: {measured: 7.662e+08, spread: 0.02}
        latency_s: {measured: 3.583e-09, spread: 0.0071}
      reciprocal:
        rate_per_s: {specified: 1.534e+09, note: default}
        thread_rate_per_s: {specified: 7.662e+08, note: default}
        latency_s: {specified: 3.583e-09, note: default}
      sqrt:
        rate_per_s: {measured: 8.193e+08, spread: 0.013}
        thread_rate_per_s: {measured: 4.107e+08, spread: 0.011}
        latency_s: {measured: 5.56e-09, spread: 0.0026}
      exp:
        rate_per_s: {measured: 2.981e+08, spread: 0.18}
        thread_rate_per_s: {measured: 1.546e+08, spread: 0.3}
        latency_s: {measured: 9.564e-09, spread: 0.089}
      log:
        rate_per_s: {measured: 3.144e+08, spread: 0.085}
        thread_rate_per_s: {measured: 1.775e+08, spread: 0.92}
        latency_s: {measured: 1.234e-08, spread: 0.029}
      sin:
        rate_per_s: {measured: 2.038e+08, spread: 0.24}
        thread_rate_per_s: {measured: 1.106e+08, spread: 0.14}
        latency_s: {measured: 1.239e-08, spread: 0.11}
      cos:
        rate_per_s: {measured: 1.755e+08, spread: 0.15}
        thread_rate_per_s: {measured: 9.7e+07, spread: 0.21}
        latency_s: {measured: 1.379e-08, spread: 0.12}
      pow:
        rate_per_s: {measured: 1.096e+08, spread: 0.2}
        thread_rate_per_s: {measured: 6.113e+07, spread: 0.38}
        latency_s: {measured: 2.461e-08, spread: 0.025}
      tanh:
        rate_per_s: {measured: 1.15e+08, spread: 0.18}
        thread_rate_per_s: {measured: 5.919e+07, spread: 0.34}
        latency_s: {measured: 3.279e-08, spread: 0.013}
      erfc:
        rate_per_s: {measured: 2.787e+08, spread: 0.38}
        thread_rate_per_s: {measured: 1.696e+08, spread: 0.21}
        latency_s: {measured: 1.15e-08, spread: 0.047}
    integer:
      simple:
        rate_per_s: {measured: 1.327e+10, spread: 0.053}
        thread_rate_per_s: {measured: 7.136e+09, spread: 0.15}
        latency_s: {measured: 2.709e-10, spread: 0.025}
      multiply:
        rate_per_s: {measured: 6.883e+09, spread: 0.054}
        thread_rate_per_s: {measured: 3.487e+09, spread: 0.042}
        latency_s: {measured: 1.084e-09, spread: 0.01}
      divide:
        rate_per_s: {measured: 1.219e+09, spread: 0.02}
        thread_rate_per_s: {measured: 6.152e+08, spread: 0.017}
        latency_s: {measured: 2.974e-09, spread: 0.00036}
      multiply_64:
        rate_per_s: {measured: 7.014e+09, spread: 0.085}
        thread_rate_per_s: {measured: 3.571e+09, spread: 0.027}
        latency_s: {measured: 1.083e-09, spread: 0.02}
      divide_64:
        rate_per_s: {measured: 1.053e+09, spread: 0.005}
        thread_rate_per_s: {measured: 5.274e+08, spread: 0.0022}
        latency_s: {measured: 2.976e-09, spread: 0.00062}
    mpi:
      library: Open MPI v4.1.4
      ranks: {measured: 2}
      nodes: {measured: 1}
      within_node:
        latency_s: {measured: 5.105e-07, spread: 0.147}
        bytes_per_s: {measured: 3.433e+09, spread: 0.088}
        eager_limit_bytes: {measured: 256}
        time_s_by_bytes:
          at: [8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048,
            3072, 4096, 6144, 8192, 12288, 16384, 24576, 32768, 49152, 65536, 98304, 131072,
            196608, 262144, 393216, 524288, 786432, 1048576, 1572864, 2097152, 3145728, 4194304]
          measured: [3.95500137529e-07, 5.105002856e-07, 5.25500581716e-07, 5.105002856e-07,
            5.105002856e-07, 5.05500793224e-07, 5.11000507686e-07, 5.25500581716e-07, 6.16000761511e-07,
            6.45999534754e-07, 6.36000550003e-07, 7.66000084695e-07, 7.6100059232e-07, 8.1100006355e-07,
            8.21499270387e-07, 1.06650077214e-06, 1.22649998957e-06, 1.74249998963e-06, 4.62150001113e-06,
            5.04249965161e-06, 5.89849969401e-06, 7.60100010666e-06, 9.00849954633e-06, 1.233850071e-05,
            1.4125999769e-05, 1.99494998014e-05, 2.45515002462e-05, 3.49619995177e-05, 4.54424998679e-05,
            7.06649998392e-05, 9.21664995985e-05, 0.000150632999976, 0.000193196499822, 0.000274351000371,
            0.000335962499776, 0.00047201399957, 0.000679110999954, 0.00107915300032, 0.00122165450011]
          spread: [0.291, 0.147, 0.134, 0.0793, 0.108, 0.119, 0.176, 0.0961, 0.138, 0.17,
            0.259, 0.105, 0.131, 0.0308, 0.0243, 0.118, 0.0901, 0.1, 0.091, 0.0953, 0.0629,
            0.0211, 0.0412, 0.171, 0.0145, 0.136, 0.0322, 0.0252, 0.174, 0.0862, 0.0966, 0.0697,
            0.071, 0.107, 0.0791, 0.135, 0.116, 0.102, 0.088]
        pieces:
          latency_s_by_bytes:
            at: [8, 4096]
            measured: [4.959e-07, 3.3e-06]
          bytes_per_s_by_bytes:
            at: [8, 4096]
            measured: [2.544e+09, 3.033e+09]
      operations:
        barrier:
          time_s_by_bytes:
          - threads: 2
            at: [0]
            measured: [4.60999217466e-07]
            spread: [0.523]
          nonblocking_time_s_by_bytes:
          - threads: 2
            at: [0]
            measured: [7.40999894333e-07]
            spread: [0.736]
          unpolled:
            hidden_fraction_by_bytes:
            - threads: 2
              at: [0]
              measured: [0]
            released_fraction_by_bytes:
            - threads: 2
              at: [0]
              measured: [1]
          polled:
            hidden_fraction_by_bytes:
            - threads: 2
              at: [0]
              measured: [0]
            released_fraction_by_bytes:
            - threads: 2
              at: [0]
              measured: [1]
        reduce:
          time_s_by_bytes:
          - threads: 2
            at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
              131072, 262144, 524288, 1048576, 2097152, 4194304]
            measured: [4.90999809699e-07, 6.10998540651e-07, 5.60999978916e-07, 5.41000190424e-07,
              5.20998582942e-07, 5.00000169268e-07, 1.00100078271e-06, 1.24199868878e-06,
              1.4020006347e-06, 4.4770004024e-06, 5.27799966221e-06, 6.86000021233e-06, 9.49400055106e-06,
              1.5772999177e-05, 2.79020005109e-05, 5.39599986951e-05, 0.000101731000541, 0.000229239998589,
              0.000473019999845, 0.000993001000097]
            spread: [1.71, 0.75, 1.5, 0.909, 1.5, 1.12, 0.379, 0.343, 0.294, 0.121, 0.106,
              0.0774, 0.0575, 0.06, 0.0388, 0.0399, 0.0914, 0.0691, 0.195, 0.174]
          nonblocking_time_s_by_bytes:
          - threads: 2
            at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
              131072, 262144, 524288, 1048576, 2097152, 4194304]
            measured: [8.1100006355e-07, 8.60998625285e-07, 8.60998625285e-07, 8.70999429026e-07,
              9.2099980975e-07, 9.2099980975e-07, 1.18199932331e-06, 1.43200122693e-06, 1.64199991559e-06,
              4.81700044475e-06, 5.86900023336e-06, 7.57099951443e-06, 1.00649995147e-05,
              4.28130006185e-05, 8.58269995661e-05, 0.000172906000444, 0.000319422999382,
              0.000711702999979, 0.00136572200063, 0.00283418700019]
            spread: [0.438, 0.363, 0.344, 0.361, 0.42, 0.365, 0.298, 0.279, 0.223, 0.0978,
              0.0869, 0.0805, 0.0509, 0.0643, 0.0316, 0.027, 0.0404, 0.036, 0.0382, 0.0467]
          unpolled:
            hidden_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [0, 0, 0, 0, 0, 0, 0.1, 0.15, 0.1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
            released_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0]
            sender_released_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
          polled:
            hidden_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [0, 0, 0, 0, 0, 0, 0, 0.05, 0, 0, 0, 0, 0, 0, 0, 0.1, 0, 0, 0, 0]
            released_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0.25, 0.1, 0.05, 0, 0, 0,
                0]
            sender_released_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [1, 1, 1, 1, 1, 1, 0.85, 0.85, 0.85, 0.85, 0.85, 0.85, 0.85, 0, 0,
                0, 0, 0, 0, 0]
        allreduce:
          time_s_by_bytes:
          - threads: 2
            at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
              131072, 262144, 524288, 1048576, 2097152, 4194304]
            measured: [5.30999386683e-07, 6.1100035964e-07, 6.09999915469e-07, 7.21000105841e-07,
              7.40999894333e-07, 8.50999640534e-07, 1.27200110001e-06, 1.2920008885e-06, 2.21299887926e-06,
              3.59499972546e-06, 1.3871000192e-05, 1.98399993678e-05, 3.12659994961e-05, 5.6073999076e-05,
              9.79249998636e-05, 0.000194848000319, 0.000352791999831, 0.000668669999868,
              0.00143173000106, 0.00296478999917]
            spread: [1.5, 0.28, 0.297, 0.61, 0.933, 0.33, 0.189, 0.152, 0.143, 0.134, 0.0445,
              0.0365, 0.0835, 0.0637, 0.0452, 0.0516, 0.0734, 0.0978, 0.0403, 0.0522]
          nonblocking_time_s_by_bytes:
          - threads: 2
            at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
              131072, 262144, 524288, 1048576, 2097152, 4194304]
            measured: [1.14199974632e-06, 1.20100048662e-06, 1.16199953482e-06, 1.24200050777e-06,
              1.27200110001e-06, 2.04299976758e-06, 2.18300010602e-06, 2.50400080404e-06,
              3.2750012906e-06, 1.05849994725e-05, 1.36199996632e-05, 2.03500003408e-05, 3.39310008712e-05,
              5.90770014242e-05, 0.000108791000457, 0.000199875999897, 0.000372211001377,
              0.000783040000897, 0.00151901900063, 0.0024699580008]
            spread: [0.231, 0.167, 0.172, 0.21, 0.16, 0.161, 0.192, 0.1, 0.118, 0.118, 0.041,
              0.0471, 0.0663, 0.0413, 0.0247, 0.0506, 0.0307, 0.225, 0.0226, 0.0441]
          unpolled:
            hidden_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [0, 0.05, 0.05, 0.05, 0, 0.25, 0.05, 0.05, 0.1, 0.05, 0, 0, 0, 0,
                0.1, 0.1, 0.2, 0.2, 0.2, 0]
            released_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0.05, 0.1, 0.2, 0.2, 0.2, 0.2, 0.15,
                0.15, 0.1]
          polled:
            hidden_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [0, 0, 0, 0, 0, 0.3, 0.05, 0.15, 0.25, 0.3, 0.2, 0.2, 0.2, 0.2, 0.35,
                0.2, 0.5, 0.55, 0.5, 0.45]
            released_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [1, 1, 1, 1, 1, 1, 0.9, 0.85, 0.9, 0.85, 0.9, 0.95, 1, 0.9, 0.95,
                0.95, 1, 1, 1, 0.85]
        broadcast:
          time_s_by_bytes:
          - threads: 2
            at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
              131072, 262144, 524288, 1048576, 2097152, 4194304]
            measured: [4.0100167098e-07, 4.51000232715e-07, 3.9099904825e-07, 5.60999978916e-07,
              5.91000571148e-07, 6.30998329143e-07, 1.08200038085e-06, 1.03200000012e-06,
              1.54199915414e-06, 4.02600016969e-06, 4.45599835075e-06, 5.63799949305e-06,
              8.44300120662e-06, 1.19480009744e-05, 2.07510001928e-05, 3.84070008295e-05,
              7.48710008338e-05, 0.000182810001206, 0.000401643999794, 0.000856718999785]
            spread: [1, 0.421, 0.54, 0.535, 0.525, 0.441, 0.711, 0.287, 0.348, 0.23, 0.109,
              0.0913, 0.0793, 0.138, 0.0184, 0.0274, 0.0399, 0.117, 0.14, 0.122]
          nonblocking_time_s_by_bytes:
          - threads: 2
            at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
              131072, 262144, 524288, 1048576, 2097152, 4194304]
            measured: [6.70999725116e-07, 7.31000909582e-07, 7.01000317349e-07, 7.109993021e-07,
              7.71999111748e-07, 6.10998540651e-07, 1.18199932331e-06, 1.21199991554e-06,
              1.71200008481e-06, 4.02600016969e-06, 4.6969998948e-06, 5.86900023336e-06, 7.80200025474e-06,
              1.19579999591e-05, 2.32940001297e-05, 3.88379994547e-05, 8.17909985926e-05,
              0.000147628999912, 0.000366431999282, 0.000712746001227]
            spread: [0.373, 0.287, 0.442, 0.534, 0.363, 0.54, 0.644, 0.269, 0.21, 0.143, 0.115,
              0.0936, 0.137, 0.0338, 0.136, 0.0364, 0.216, 0.0582, 0.0245, 0.0899]
          unpolled:
            hidden_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [0, 0, 0, 0.15, 0.05, 0.2, 0.25, 0.25, 0.25, 0.1, 0.05, 0.05, 0, 0.05,
                0.1, 0, 0.05, 0, 0, 0]
            released_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0.9, 0.9, 0.85]
            sender_released_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
          polled:
            hidden_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [0, 0, 0, 0, 0, 0, 0.1, 0.1, 0.15, 0.15, 0.1, 0.05, 0.05, 0, 0.1,
                0, 0.05, 0, 0, 0]
            released_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0.95, 0.9, 0.95,
                0.95]
            sender_released_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [1, 1, 1, 1, 1, 1, 0.9, 0.85, 0.9, 0.85, 0.85, 0.85, 0.85, 0.85, 0.9,
                0.9, 0.9, 0.8, 0.85, 0.85]
        halo:
          time_s_by_bytes:
          - threads: 2
            at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
              131072, 262144, 524288, 1048576, 2097152, 4194304]
            measured: [1.06199877337e-06, 1.0210005712e-06, 1.04100035969e-06, 1.25199949252e-06,
              1.06100014818e-06, 1.57300019055e-06, 2.21299887926e-06, 2.22400012717e-06,
              3.35499862558e-06, 9.92500099528e-06, 9.56400072027e-06, 1.46410002344e-05,
              1.67950001924e-05, 2.85619989882e-05, 5.19869990967e-05, 9.65629988059e-05,
              0.000173235999682, 0.000427052000305, 0.000794907000454, 0.00172116899921]
            spread: [0.197, 0.167, 0.125, 0.232, 0.396, 0.21, 0.127, 0.184, 0.0992, 0.171,
              0.155, 0.0828, 0.176, 0.173, 0.145, 0.439, 0.368, 0.448, 0.147, 0.387]
          nonblocking_time_s_by_bytes:
          - threads: 2
            at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
              131072, 262144, 524288, 1048576, 2097152, 4194304]
            measured: [8.1100006355e-07, 9.92000423139e-07, 1.04199898487e-06, 1.01099976746e-06,
              9.81000994216e-07, 1.21199991554e-06, 1.87299883692e-06, 1.84300006367e-06,
              3.11499934469e-06, 7.63100069889e-06, 8.703000276e-06, 1.39410003612e-05, 1.80070001079e-05,
              2.98049999401e-05, 4.86320004711e-05, 9.27069995669e-05, 0.000167578000401,
              0.000339682999766, 0.000708257999577, 0.00155492200065]
            spread: [0.443, 0.301, 0.347, 0.577, 0.48, 0.371, 0.19, 0.231, 0.244, 0.0774,
              0.0569, 0.106, 0.176, 0.0495, 0.131, 0.174, 0.179, 0.127, 0.0968, 0.044]
          unpolled:
            hidden_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [0.2, 0.15, 0.3, 0.2, 0.15, 0.25, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.1,
                0.05, 0, 0, 0]
            released_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.05, 0, 0, 0, 0]
          polled:
            hidden_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [0, 0, 0.05, 0, 0, 0.05, 0, 0, 0, 0, 0, 0, 0.15, 0, 0.05, 0.15, 0,
                0, 0, 0]
            released_fraction_by_bytes:
            - threads: 2
              at: [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536,
                131072, 262144, 524288, 1048576, 2097152, 4194304]
              measured: [1, 1, 1, 1, 1, 1, 0.85, 0.85, 0.85, 0.85, 0.8, 0.9, 0.9, 0.9, 0.9,
                0.9, 0.8, 0.85, 0.8, 0.8]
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
