# A budget for `trace-tool check`; `man trace-tool-budget` explains it.
# Each limit is about 1.5 times the worst of 6 runs, and applies to the
# median of the runs that are checked. Keep what matters, and tighten it.
rules:
  # The run as a whole.
  - trace:
    max:
      total: 2.300 s  # at most 1.531 s so far
      gc: 55.00 ms  # at most 36.32 ms so far
      gc_pause: 13.00 ms  # at most 8.571 ms so far

  # What takes the most time itself. A share, as in 40%, works too.
  - function: "computeTax"
    max:
      self: 920.0 ms  # at most 611.4 ms so far
  - function: "parseOrders"
    max:
      self: 640.0 ms  # at most 426.0 ms so far
  - function: "sortByPrice"
    max:
      self: 260.0 ms  # at most 169.7 ms so far
  - function: "formatReceipts"
    max:
      self: 320.0 ms  # at most 210.4 ms so far

  # With --baseline and 3 runs a side or more, these catch what grows.
  # - function: /.*/
  #   max_growth: {self: 10%}
  # - trace:
  #   max_growth: {total: 10%}
