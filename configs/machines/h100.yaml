devices:
  cpu: {clock_hz: 2e9}
  cuda:0: {}
