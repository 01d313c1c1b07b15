# A batch of complex FFTs, described by its counts: the code may be in any language, or unwritten.
sizes: [n, batch = 64]
steps:
- to_device: 16 * n * batch
- kernel: butterflies
  launches: log2(n)
  items: n * batch / 2
  flops: 5 * n * batch
  bytes_read: 16 * n * batch
  bytes_written: 16 * n * batch
- to_host: 16 * n * batch
